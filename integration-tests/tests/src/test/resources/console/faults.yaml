name: Faults
input: {type: object, properties: {fatal: {type: boolean, default: false}}}
nodes:
  cached: {type: PINOT, source: travel, sql: SELECT count(*) AS flights FROM flights, cache: short}
  spare: {type: LITERAL, value: 0}
  shaky: {type: JQ, jq: 'error("the feed is down")', onError: spare}
  last: {type: JQ, jq: '[$cached.data[0].flights, $shaky] | if $QDAG_INPUT.fatal then error("no luck") else add end'}
target: last
