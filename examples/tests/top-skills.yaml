graph: TopSkills
defaults:
  input: {countryCode: de, top: 2}
cases:
  - name: each skill meets its own growth
    mocks:
      mostCommon: [{skill: sql, members: 120}, {skill: rust, members: 30}]
      perSkill[0]/current: [{members: 120}]
      perSkill[0]/previous: [{members: 100}]
      perSkill[1]: {members: 30, growth: 2}
    expectRequests:
      perSkill[0]/previous: [snapshotYear = 2023, "'sql'", "'de'"]
    expect:
      - {skill: sql, members: 120, growth: 0.2}
      - {skill: rust, members: 30, growth: 2}

  - name: skills are ranked in the country and the year, and ties go by name
    tables:
      memberSkills:
        - {snapshotYear: 2023, memberId: 1, countryCode: de, skill: sql}
        - {snapshotYear: 2023, memberId: 1, countryCode: de, skill: cobol}
        - {snapshotYear: 2023, memberId: 2, countryCode: de, skill: cobol}
        - {snapshotYear: 2024, memberId: 1, countryCode: de, skill: sql}
        - {snapshotYear: 2024, memberId: 2, countryCode: de, skill: sql}
        - {snapshotYear: 2024, memberId: 2, countryCode: de, skill: rust}
        - {snapshotYear: 2024, memberId: 2, countryCode: de, skill: go}
        - {snapshotYear: 2024, memberId: 3, countryCode: fr, skill: rust}
        - {snapshotYear: 2024, memberId: 3, countryCode: fr, skill: sql}
    expect:
      - {skill: sql, members: 2, growth: 1}
      - {skill: go, members: 1, growth: null}

  - name: a country without members has no skills
    mocks:
      mostCommon: []
    expect: []

  - name: one failed query fails the whole report
    mocks:
      mostCommon: [{skill: sql}, {skill: rust}]
      perSkill/current: [{members: 2}]
      perSkill/previous: [{members: 1}]
    failures:
      perSkill[1]/previous: A server did not answer.
    expectError: {code: SOURCE_FAILED, node: "perSkill[1]/previous"}
