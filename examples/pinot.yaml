# For a cluster that holds the tables of qdag.yaml: add --config examples/pinot.yaml to a command.
sources:
  members: {type: pinot, url: "${PINOT_URL:-http://127.0.0.1:8099}"}
  travel: {type: pinot, url: "${PINOT_URL:-http://127.0.0.1:8099}"}
  careers: {type: pinot, url: "${PINOT_URL:-http://127.0.0.1:8099}"}
