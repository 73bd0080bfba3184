graph: FlightBreakdown
defaults:
  tables:
    flights:
      - {origin: JFK, destination: LAX, distance: 2475, delay: 5}
      - {origin: JFK, destination: BOS, distance: 187, delay: 80}
      - {origin: BOS, destination: LAX, distance: 2611, delay: 12}
cases:
  - name: the caller chooses the dimension and the filter
    input: {by: destination, where: {distance: {gt: 2000}}}
    expect:
      - {destination: LAX, flights: 2, worstDelay: 12}

  - name: a page starts after the rows before it
    input: {start: 1, count: 1}
    expect:
      - {origin: BOS, flights: 1, worstDelay: 12}

  - name: a value that looks like SQL stays a value
    input: {where: {origin: {eq: "JFK' OR '1' = '1"}}}
    expect: []
