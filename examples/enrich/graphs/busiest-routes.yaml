name: BusiestRoutes
description: The busiest routes from an airport, with each destination's name from a service.

input:
  type: object
  required: [origin]
  properties:
    origin: {type: string, pattern: "^[A-Z]{3}$", description: "An airport's code, such as SFO."}
    top: {type: integer, minimum: 1, maximum: 100, default: 5, description: How many routes to show.}

nodes:
  routes:
    type: PINOT
    source: travel
    sql: |
      SELECT destination, count(*) AS flights
      FROM flights
      WHERE origin = {{$QDAG_INPUT.origin}}
      GROUP BY destination
      ORDER BY count(*) DESC, destination
      LIMIT {{$QDAG_INPUT.top}}

  lookup:
    type: HTTP
    description: One call for all the rows.
    source: directory
    path: /airports
    query: {iata: "[$routes.data[].destination]"}
    timeout: 5s
    retry: {attempts: 3, backoff: 100ms}

  nothing:
    type: LITERAL
    value: {}

  airports:
    type: CONDITIONAL
    description: Without rows there is nothing to ask, and the service is not called.
    if: $routes.data | length > 0
    then: lookup
    else: nothing

  named:
    type: TRANSFORM
    description: A route to an airport that the service does not know is kept, with no name.
    from: routes
    select:
      destination: .destination
      name: $airports[.destination].name
      city: $airports[.destination].city
      flights: .flights

target: named
