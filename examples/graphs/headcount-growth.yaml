name: HeadcountGrowth
description: How fast the three largest countries of a continent grew since the previous period.

input:
  type: object
  required: [continentCode]
  properties:
    continentCode: {type: string, description: "A continent in lower case: eu, na or as.", examples: [eu]}

nodes:
  currentHeadcount:
    type: PINOT
    description: The largest countries today.
    source: members
    sql: |
      SELECT countryCode, count(*) AS headcount
      FROM currentMembers
      WHERE continentCode = {{$QDAG_INPUT.continentCode}}
      GROUP BY countryCode
      ORDER BY count(*) DESC, countryCode
      LIMIT 3

  previousHeadcount:
    type: PINOT
    description: The same countries a period ago, whatever their rank was then.
    source: members
    sql: |
      SELECT countryCode, count(*) AS headcount
      FROM previousMembers
      WHERE continentCode = {{$QDAG_INPUT.continentCode}}
        AND countryCode IN ({{[$currentHeadcount.data[].countryCode]}})
      GROUP BY countryCode

  headcountGrowth:
    type: SQLITE
    description: Growth as a share of the earlier headcount. It is null for a country that had no members.
    sql: |
      SELECT today.countryCode,
        1.0 * (today.headcount - earlier.headcount) / earlier.headcount AS growth
      FROM currentHeadcount today
      LEFT JOIN previousHeadcount earlier USING (countryCode)
      ORDER BY growth DESC, today.countryCode

target: headcountGrowth
