name: Revenue
description: A year's revenue by country, and each country's share of it.

input:
  type: object
  properties:
    year: {type: integer, default: 2024}

nodes:
  byCountry:
    type: SQL
    source: shop
    sql: |
      SELECT country, sum(amount) AS revenue
      FROM orders
      WHERE year = {{$QDAG_INPUT.year}} AND status = 'paid'
      GROUP BY country

  shares:
    type: SQLITE
    sql: |
      SELECT country, revenue, round(100.0 * revenue / sum(revenue) OVER (), 1) AS percent
      FROM byCountry
      ORDER BY revenue DESC, country

target: shares
