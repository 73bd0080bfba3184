name: Total
input:
  type: object
  properties: {city: {type: string, default: Zürich}}
nodes:
  rows:
    type: SQL
    source: shop
    sql: SELECT amount FROM sales WHERE tenant = {{$QDAG_PRINCIPAL.tenant}} AND city = {{$QDAG_INPUT.city}}
    assert: [{that: ".data != []", message: There are no sales there.}]
  total: {type: JQ, jq: "[$rows.data[].amount] | add"}
target: total
