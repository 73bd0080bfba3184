graph: HeadcountGrowth
defaults:
  input: {continentCode: eu}
cases:
  - name: growth is relative to the earlier period
    mocks:
      currentHeadcount: [{countryCode: de, headcount: 150}, {countryCode: fr, headcount: 90}]
      previousHeadcount: [{countryCode: de, headcount: 100}, {countryCode: fr, headcount: 100}]
    expectRequests:
      previousHeadcount: countryCode IN ('de', 'fr')
    expect:
      - {countryCode: de, growth: 0.5}
      - {countryCode: fr, growth: -0.1}

  - name: a new country has no growth, and other continents do not count
    tables:
      currentMembers:
        - {continentCode: eu, countryCode: de}
        - {continentCode: eu, countryCode: de}
        - {continentCode: eu, countryCode: "no"}
        - {continentCode: na, countryCode: us}
      previousMembers:
        - {continentCode: eu, countryCode: de}
        - {continentCode: na, countryCode: us}
    expect:
      - {countryCode: de, growth: 1}
      - {countryCode: "no", growth: null}
