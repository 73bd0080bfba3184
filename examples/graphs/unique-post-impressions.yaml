name: UniquePostImpressions
description: Who saw a post, from a store whose counts are private already. The two queries run at the same time.

input:
  type: object
  required: [postId]
  properties:
    postId: {type: integer, examples: [1]}
    dimension: {enum: [industry, seniority], default: industry}

nodes:
  bySegment:
    type: PINOT
    source: posts
    sql: |
      SELECT segment, viewers
      FROM noisyViewers
      WHERE postId = {{$QDAG_INPUT.postId}} AND dimension = {{$QDAG_INPUT.dimension}}
      ORDER BY segment

  total:
    type: PINOT
    source: posts
    sql: SELECT viewers FROM noisyTotals WHERE postId = {{$QDAG_INPUT.postId}}
    assert: [{that: .data | length == 1, message: There is no report of this post.}]

  shares:
    type: CALL
    graph: ViewerShares
    input: {segments: $bySegment.data, total: "$total.data[0].viewers"}

target: shares
