name: Today
nodes:
  today: {type: JQ, jq: now | todate}
target: today
