name: TopSkills
description: The most common skills of a country's members, and how fast each grew in a year.

input:
  type: object
  required: [countryCode]
  properties:
    countryCode: {type: string, description: "A country in lower case: de, fr or us.", examples: [de]}
    year: {type: integer, default: 2024}
    top: {type: integer, minimum: 1, maximum: 20, default: 3, description: How many skills to show.}

nodes:
  mostCommon:
    type: PINOT
    source: careers
    sql: |
      SELECT skill, count(DISTINCT memberId) AS members
      FROM memberSkills
      WHERE snapshotYear = {{$QDAG_INPUT.year}} AND countryCode = {{$QDAG_INPUT.countryCode}}
      GROUP BY skill
      ORDER BY members DESC, skill
      LIMIT {{$QDAG_INPUT.top}}

  skills:
    type: JQ
    jq: "[$mostCommon.data[].skill]"

  perSkill:
    type: CALL
    graph: GrowthRate
    forEach: $skills
    input:
      year: $QDAG_INPUT.year
      where:
        skill: {eq: $item}
        countryCode: {eq: $QDAG_INPUT.countryCode}

  withGrowth:
    type: JQ
    description: A fan-out's results come in the order of its items.
    jq: "[$skills, $perSkill] | transpose | map({skill: .[0]} + .[1])"

target: withGrowth
