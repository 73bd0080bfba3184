graph: TalentPool
defaults:
  tables:
    talent:
      - {memberId: 1, countryCode: de, title: engineer, yearsOfExperience: 10}
      - {memberId: 2, countryCode: de, title: engineer, yearsOfExperience: 4}
      - {memberId: 3, countryCode: fr, title: engineer, yearsOfExperience: 7}
      - {memberId: 4, countryCode: de, title: analyst, yearsOfExperience: 5}
    talentByOrganization:
      - {memberId: 1, countryCode: de, title: engineer, yearsOfExperience: 10, organization: alder}
      - {memberId: 1, countryCode: de, title: engineer, yearsOfExperience: 10, organization: birch}
      - {memberId: 3, countryCode: fr, title: engineer, yearsOfExperience: 7, organization: birch}
      - {memberId: 4, countryCode: de, title: analyst, yearsOfExperience: 5, organization: cedar}
cases:
  - name: without filters everybody counts
    expectSkipped: [atOrganizations]
    expect:
      - {title: engineer, members: 3}
      - {title: analyst, members: 1}

  - name: filters narrow the pool together
    input: {countries: [de], minYears: 5}
    expect:
      - {title: analyst, members: 1}
      - {title: engineer, members: 1}

  - name: a member who worked at two of the organizations counts once
    input: {organizations: [alder, birch], countries: [de]}
    expectSkipped: [everybody]
    expect:
      - {title: engineer, members: 1}

  - name: an empty list of organizations matches nobody
    input: {organizations: []}
    expect: []

  - name: a misspelt filter is refused
    input: {country: [de]}
    expectError: INVALID_INPUT
