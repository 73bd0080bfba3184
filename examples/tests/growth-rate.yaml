graph: GrowthRate
defaults:
  input: {year: 2024, where: {skill: {startsWith: java}}}
cases:
  - name: a member with two skills of the group counts once
    tables:
      memberSkills:
        - {snapshotYear: 2022, memberId: 9, skill: java}
        - {snapshotYear: 2023, memberId: 1, skill: java}
        - {snapshotYear: 2023, memberId: 1, skill: javascript}
        - {snapshotYear: 2024, memberId: 1, skill: java}
        - {snapshotYear: 2024, memberId: 1, skill: javascript}
        - {snapshotYear: 2024, memberId: 2, skill: javascript}
        - {snapshotYear: 2024, memberId: 3, skill: sql}
    expect: {members: 2, growth: 1}

  - name: a group that shrank has negative growth
    mocks:
      current: [{members: 2}]
      previous: [{members: 3}]
    expect: {members: 2, growth: -0.333}
    tolerance: 0.001

  - name: a new group has no growth rate
    mocks:
      current: [{members: 5}]
      previous: [{members: 0}]
    expect: {members: 5, growth: null}
