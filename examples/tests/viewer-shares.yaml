graph: ViewerShares
cases:
  - name: counts that are not positive are dropped, and no share passes 100
    input:
      segments: [{segment: a, viewers: 1}, {segment: b, viewers: 0}, {segment: c, viewers: -2}, {segment: d, viewers: 4}]
      total: 3
    expect:
      - {segment: d, viewers: 4, percent: 100}
      - {segment: a, viewers: 1, percent: 33.3}

  - name: without a positive total there are no shares
    input: {segments: [{segment: a, viewers: 1}], total: -1}
    expect: []
