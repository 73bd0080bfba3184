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
