name: CompareStates
description: The latest month at the busiest airport of each of some states, with the largest rise in delay first.

input:
  type: object
  properties:
    states:
      type: array
      items: {type: string}
      uniqueItems: true
      default: [CA, IL, NY, TX]

nodes:
  perState:
    type: CALL
    description: The methodology is written once, and runs for all the states at the same time.
    graph: AirportDelays
    forEach: $QDAG_INPUT.states
    input: {state: $item, top: 1}

  latest:
    type: JQ
    jq: |
      [ range($perState | length) as $index
        | {state: $QDAG_INPUT.states[$index]} + ($perState[$index].data | last) ]

  ranked:
    type: TRANSFORM
    from: latest
    sort: .change
    descending: true

target: ranked
