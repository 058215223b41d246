---
# A mirror of ../../catalog that kept only the newest version.
schema: olm.package
name: queue-operator
defaultChannel: stable
---
schema: olm.channel
package: queue-operator
name: stable
entries:
- name: queue-operator.v2.0.0
  replaces: queue-operator.v1.2.0
---
schema: olm.bundle
package: queue-operator
name: queue-operator.v2.0.0
image: registry.example.com/queue-operator/bundle:v2.0.0
properties:
- type: olm.package
  value: {packageName: queue-operator, version: 2.0.0}
- type: olm.gvk
  value: {group: queues.example.com, version: v1, kind: Queue}
- type: olm.package.required
  value: {packageName: certs-operator, versionRange: ">=0.9.0 <2.0.0"}
- type: olm.csv.metadata
  value:
    displayName: Queue Operator
    installModes:
    - {type: OwnNamespace, supported: true}
    - {type: AllNamespaces, supported: true}
