graph: AudienceInsights
defaults:
  tables:
    readers:
      - {userId: 1, country: de, device: phone, views: 10}
      - {userId: 2, country: de, device: phone, views: 5}
      - {userId: 3, country: de, device: desktop, views: 1}
      - {userId: 4, country: de, device: desktop, views: 1}
      - {userId: 5, country: fr, device: phone, views: 2}
    cohortMembers:
      - {cohort: subscribers, userId: 1}
      - {cohort: subscribers, userId: 2}
      - {cohort: subscribers, userId: 5}
      - {cohort: app, userId: 2}
    topicsRead:
      - {topic: sport, userId: 1}
      - {topic: sport, userId: 1}
      - {topic: sport, userId: 3}
      - {topic: travel, userId: 2}
cases:
  - name: indexed cohorts start no job
    input: {audience: subscribers}
    expectSkipped: [topicJob]
    expect:
      - {segment: de, reach: 2, lower: 2, upper: 2, viewsPerUser: 7.5, index: 83}
      - {segment: fr, reach: 1, lower: 1, upper: 1, viewsPerUser: 2, index: 167}

  - name: cohorts of both stores are combined, and a reader counts once
    input: {audience: {and: [subscribers, {or: [sport, travel]}, {not: app}]}, dimension: device}
    expectRequests: {topicJob: "IN ('sport', 'travel')", indexed: "IN ('app', 'subscribers')"}
    expect:
      - {segment: phone, reach: 1, lower: 1, upper: 1, viewsPerUser: 10, index: 167}
      - {segment: desktop, reach: 0, lower: 0, upper: 0, viewsPerUser: null, index: 0}

  - name: the opposite of a cohort without members is everybody
    input: {audience: {not: finance}}
    expect:
      - {segment: de, reach: 4, lower: 4, upper: 4, viewsPerUser: 4.25, index: 100}
      - {segment: fr, reach: 1, lower: 1, upper: 1, viewsPerUser: 2, index: 100}

  - name: a misspelt cohort is refused before any query
    input: {audience: {or: [sport, trvael]}}
    expectError: INVALID_INPUT

  - name: a failed job is an error, and no smaller audience
    input: {audience: {or: [subscribers, sport]}}
    failures: {topicJob: The quota is spent.}
    expectError: {code: SOURCE_FAILED, node: topicJob}
