name: Reach
description: Sets too large for their sketches to be exact.
nodes:
  sketches:
    type: PINOT
    source: travel
    sql: |
      SELECT CASE WHEN delay > 0 THEN 'late' ELSE 'on time' END AS kind,
             distinctCountRawThetaSketch(distance, 'nominalEntries=64') AS distances
      FROM flights GROUP BY CASE WHEN delay > 0 THEN 'late' ELSE 'on time' END
  reach:
    type: JQ
    jq: '$sketches.data | map((.distances | theta_estimate) as $found | {kind, distances: $found.estimate, lower: $found.lower, upper: $found.upper})'
target: reach
