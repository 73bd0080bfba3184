sources:
  shop: {type: duckdb, tables: {sales: sales.csv}}
server:
  apiKeys:
    - {key: admin-key, principal: {id: tester}, admin: true}
