# For a cluster that holds the tables of qdag.yaml: add --config examples/pinot.yaml to a command.
sources:
  members: {type: pinot, url: "${PINOT_URL:-http://127.0.0.1:8099}"}
  travel: {type: pinot, url: "${PINOT_URL:-http://127.0.0.1:8099}"}
  careers: {type: pinot, url: "${PINOT_URL:-http://127.0.0.1:8099}"}
  audience: {type: pinot, url: "${PINOT_URL:-http://127.0.0.1:8099}"}
  posts: {type: pinot, url: "${PINOT_URL:-http://127.0.0.1:8099}"}
  warehouse:                 # In earnest: {type: bigquery, project: acme, location: EU}
    type: duckdb
    jobDelay: 2s
    tables:
      topicsRead: data/topics-read.csv

# These data are made up. Real data need a secret that only the environment holds: "${NOISE_SECRET}".
privacy:
  secret: this-secret-is-public-and-protects-nothing
