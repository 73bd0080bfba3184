graph: Revenue
cases:
  # A mock takes the place of a node's value.
  - name: shares are of the year's total
    mocks:
      byCountry:
        - {country: de, revenue: 100}
        - {country: us, revenue: 300}
    expect:
      - {country: us, revenue: 300, percent: 75}
      - {country: de, revenue: 100, percent: 25}

  # With tables the SQL really runs, so a wrong WHERE fails the case.
  - name: refunds and other years do not count
    input: {year: 2024}
    tables:
      orders:
        - {year: 2024, country: de, status: paid, amount: 10}
        - {year: 2024, country: de, status: refunded, amount: 200}
        - {year: 2023, country: de, status: paid, amount: 3000}
    expect:
      - {country: de, revenue: 10, percent: 100}
