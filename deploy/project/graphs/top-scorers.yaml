name: TopScorers
description: The players with the most runs, from the sample table of Pinot's quick start.
input:
  type: object
  properties:
    top: {type: integer, minimum: 1, maximum: 100, default: 5}
nodes:
  scorers:
    type: PINOT
    source: baseball
    sql: |
      SELECT playerID, sum(runs) AS totalRuns FROM baseballStats
      GROUP BY playerID ORDER BY sum(runs) DESC, playerID LIMIT {{$QDAG_INPUT.top}}
target: scorers
