name: Echo
nodes:
  same: {type: JQ, jq: .}
target: same
