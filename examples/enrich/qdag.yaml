sources:
  travel:
    type: duckdb
    tables:
      flights: ../data/flights.csv
  # AirportDirectory.java, beside this file.
  directory:
    type: http
    url: "${DIRECTORY_URL:-http://127.0.0.1:9000}"
