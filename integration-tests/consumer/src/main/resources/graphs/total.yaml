name: Total
nodes:
  sales:
    type: SQL
    source: shop
    sql: SELECT {{! "amount" }} FROM sales WHERE country = {{$QDAG_INPUT.country}}
  total:
    type: SQLITE
    sql: SELECT sum(amount) AS total FROM sales
target: total
