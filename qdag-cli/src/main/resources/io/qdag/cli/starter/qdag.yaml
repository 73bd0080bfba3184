# The stores and services that graphs may use. This one is a file, queried in this process.
sources:
  shop:
    type: duckdb
    tables:
      orders: data/orders.csv
