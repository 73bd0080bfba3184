name: PublicExport
description: Sleeps until the test calls back.
nodes:
  before: {type: LITERAL, value: {rate: 3}}
  job: {type: HTTP, source: exporter, path: /exports, await: true, body: {callback: $QDAG_CALLBACK, rate: $before.rate}}
  total: {type: JQ, jq: '{total: ($job.count * $before.rate)}'}
target: total
