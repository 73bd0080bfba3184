sources:
  shop: {type: duckdb, tables: {sales: sales.csv}}
