graph: CompareStates
cases:
  - name: states are ranked by the change in their latest month
    input: {states: [TX, CA]}
    mocks:
      perState[0]:
        - {airport: DFW, month: "2001-02", change: 9}
        - {airport: DFW, month: "2001-03", change: -2}
      perState[1]:
        - {airport: LAX, month: "2001-02", change: 1}
        - {airport: LAX, month: "2001-03", change: 3}
    expect:
      - {state: CA, airport: LAX, month: "2001-03", change: 3}
      - {state: TX, airport: DFW, month: "2001-03", change: -2}
