# The sources are files, queried in this process. pinot.yaml points the same graphs at a Pinot cluster.
sources:
  members:
    type: duckdb
    tables:
      currentMembers: data/current-members.csv
      previousMembers: data/previous-members.csv
  travel:
    type: duckdb
    tables:
      flights: data/flights.csv
      airports: data/airports.csv
  careers:
    type: duckdb
    tables:
      memberSkills: data/member-skills.csv
      talent: data/talent.csv
      talentByOrganization: data/talent-by-organization.csv
  audience:
    type: duckdb
    tables:
      readers: data/readers.csv
      cohortMembers: data/cohort-members.csv
  posts:
    type: duckdb
    tables:
      impressions: data/impressions.csv
      noisyViewers: data/noisy-viewers.csv
      noisyTotals: data/noisy-totals.csv
  warehouse:                 # In earnest: {type: bigquery, project: acme, location: EU}
    type: duckdb
    jobDelay: 2s
    tables:
      topicsRead: data/topics-read.csv

# These data are made up. Real data need a secret that only the environment holds: "${NOISE_SECRET}".
privacy:
  secret: this-secret-is-public-and-protects-nothing
