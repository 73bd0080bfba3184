name: ManyRows
nodes:
  rows: {type: JQ, jq: '[range(10000) | {n: ., name: "row \(.)", square: (. * .)}]'}
target: rows
