graph: PrivatePostImpressions
defaults:
  tables:
    # 600 viewers of post 1, who each saw it three times, and 100 of post 2.
    impressions:
      $jq: |
        [ range(700) as $viewer | range(3)
          | { postId: (if $viewer < 600 then 1 else 2 end), viewerId: $viewer,
              industry: (if $viewer < 300 then "software" else "finance" end),
              seniority: (["entry", "entry", "entry", "senior", "senior", "senior", "manager", "manager", "executive", "other"][$viewer % 10]) } ]
cases:
  - name: viewers count once, up to noise, and only public segments are reported
    input: {postId: 1, dimension: seniority}
    node: bySegment
    tolerance: 12
    expect:
      - {segment: entry, viewers: 180}
      - {segment: senior, viewers: 180}
      - {segment: manager, viewers: 120}
      - {segment: executive, viewers: 60}

  - name: the noise is the same every time
    input: {postId: 1}
    expect:                              # Truly 300, 300 and 0, of 600.
      - {segment: software, viewers: 306, percent: 50.8}
      - {segment: finance, viewers: 300, percent: 49.8}
      - {segment: education, viewers: 1, percent: 0.2}
