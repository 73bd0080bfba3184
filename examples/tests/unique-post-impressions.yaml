graph: UniquePostImpressions
defaults:
  tables:
    noisyViewers:
      - {postId: 1, dimension: industry, segment: finance, viewers: 21}
      - {postId: 1, dimension: industry, segment: mining, viewers: -1}
      - {postId: 1, dimension: industry, segment: software, viewers: 62}
      - {postId: 1, dimension: seniority, segment: entry, viewers: 40}
      - {postId: 2, dimension: industry, segment: retail, viewers: 9}
    noisyTotals: [{postId: 1, viewers: 80}, {postId: 2, viewers: 10}]
cases:
  - name: shares are of the noisy total, so they need not add up to 100
    input: {postId: 1}
    expect:
      - {segment: software, viewers: 62, percent: 77.5}
      - {segment: finance, viewers: 21, percent: 26.3}

  - name: an unknown post is an error
    input: {postId: 3}
    expectError: There is no report of this post.
