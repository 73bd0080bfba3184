graph: AirportDelays
defaults:
  tables:
    airports:
      - {iata: DFW, city: Dallas, state: TX}
      - {iata: HOU, city: Houston, state: TX}
      - {iata: LAX, city: Los Angeles, state: CA}
    flights:
      - {origin: DFW, departure: "2001-01-05T08:00:00", delay: 14}
      - {origin: DFW, departure: "2001-01-31T23:59:00", delay: 15}
      - {origin: DFW, departure: "2001-02-01T00:00:00", delay: 20}
      - {origin: HOU, departure: "2001-01-10T12:00:00", delay: 0}
      - {origin: HOU, departure: "2001-03-10T12:00:00", delay: 30}
      - {origin: LAX, departure: "2001-01-10T12:00:00", delay: 99}
cases:
  - name: a flight is late from 15 minutes on
    input: {state: TX, top: 1}
    expect:
      - {airport: DFW, city: Dallas, month: "2001-01", departures: 2, percentLate: 50, meanDelay: 14.5, change: null}
      - {airport: DFW, city: Dallas, month: "2001-02", departures: 1, percentLate: 100, meanDelay: 20, change: 5.5}

  - name: there is no change after a month without flights
    input: {state: TX}
    mocks:
      busiest: [{origin: HOU, departures: 2}]
    expect:
      - {airport: HOU, city: Houston, month: "2001-01", departures: 1, percentLate: 0, meanDelay: 0, change: null}
      - {airport: HOU, city: Houston, month: "2001-03", departures: 1, percentLate: 100, meanDelay: 30, change: null}

  - name: a state without airports is an error, and no empty report
    input: {state: ZZ}
    expectError: No airport is in this state.
