name: Resilient
nodes:
  unreliable: {type: SQL, source: shop, sql: SELECT missing FROM sales, onError: spare}
  spare: {type: LITERAL, value: []}
target: unreliable
