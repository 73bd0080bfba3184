sources:
  baseball: {type: pinot, url: "http://pinot:8000"}
caches:
  - {name: short, match: "*/*/*", ttl: 60s}
redis: redis://redis:6379
store: "jdbc:postgresql://postgres/qdag?user=qdag&password=${POSTGRES_PASSWORD}"
server:
  # Callbacks may reach either gateway. In production this is the load balancer.
  publicUrl: http://gateway-1:8080
  apiKeys:
    - {key: "${QDAG_KEY}", principal: {id: operator}, admin: true}
