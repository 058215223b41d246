# yaml-language-server: $schema=../docs/expect.schema.json
operators:
  - {namespace: team-a, package: queue-operator, version: "1.4.x"}
  - {namespace: team-a, package: queue-operator, version: "1.5.0", context: "prod-*"}
known:
  - {code: catalog-image-pull, object: "olm/partners", reason: The mirror is moving, until: 2027-01-31}
  - {code: operatorgroup-missing, object: team-b, reason: Being set up, until: 2026-11-15}
