name: AirportDelays
description: The busiest airports of a US state, and how the delay of their flights changed from month to month.

input:
  type: object
  required: [state]
  properties:
    state: {type: string, pattern: "^[A-Z]{2}$", description: "A state's postal code, such as TX.", examples: [TX]}
    top: {type: integer, minimum: 1, maximum: 20, default: 3, description: How many airports to show.}

nodes:
  airports:
    type: PINOT
    source: travel
    sql: SELECT iata, city FROM airports WHERE state = {{$QDAG_INPUT.state}}
    assert:
      - that: .data | length > 0
        message: No airport is in this state.

  busiest:
    type: PINOT
    description: Ranked by departures over the whole period.
    source: travel
    sql: |
      SELECT origin, count(*) AS departures
      FROM flights
      WHERE origin IN ({{[$airports.data[].iata]}})
      GROUP BY origin
      ORDER BY count(*) DESC, origin
      LIMIT {{$QDAG_INPUT.top}}

  monthly:
    type: PINOT
    description: A flight is late if it is 15 minutes or more behind its schedule.
    source: travel
    sql: |
      SELECT origin, toDateTime(departure, 'yyyy-MM') AS yearMonth,
        count(*) AS departures,
        avg(delay) AS meanDelay,
        sum(CASE WHEN delay >= 15 THEN 1 ELSE 0 END) AS late
      FROM flights
      WHERE origin IN ({{[$busiest.data[].origin]}})
      GROUP BY origin, toDateTime(departure, 'yyyy-MM')

  monthOnMonth:
    type: SQLITE
    description: Each month meets the calendar month before it, so the change after a month without flights is null.
    sql: |
      SELECT this.origin AS airport, airports.city, this.yearMonth AS "month", this.departures,
        round(100.0 * this.late / this.departures, 1) AS percentLate,
        round(this.meanDelay, 1) AS meanDelay,
        round(this.meanDelay - earlier.meanDelay, 1) AS change
      FROM monthly this
      JOIN busiest ON busiest.origin = this.origin
      JOIN airports ON airports.iata = this.origin
      LEFT JOIN monthly earlier ON earlier.origin = this.origin
        AND earlier.yearMonth = strftime('%Y-%m', this.yearMonth || '-01', '-1 month')
      ORDER BY busiest.departures DESC, this.origin, this.yearMonth

target: monthOnMonth
