name: ViewerShares
description: Noisy counts of viewers as percentages of a noisy total. Work on noisy numbers costs no further privacy.
internal: true

input:
  type: object
  required: [segments, total]
  properties:
    segments: {type: array, description: "Rows of {segment, viewers}."}
    total: {type: integer}

nodes:
  segments: {type: JQ, jq: $QDAG_INPUT.segments}

  shares:
    type: TRANSFORM
    description: Noise can leave a count at zero or below, which means too few to tell.
    from: segments
    filter: .viewers > 0 and $QDAG_INPUT.total > 0
    select:
      segment: .segment
      viewers: .viewers
      percent: '[(1000 * .viewers / $QDAG_INPUT.total | round) / 10, 100] | min'
    sort: .viewers
    descending: true

target: shares
