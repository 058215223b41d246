---
schema: olm.package
name: queue-operator
defaultChannel: stable
---
schema: olm.channel
package: queue-operator
name: stable
entries:
- name: queue-operator.v1.4.0
---
schema: olm.bundle
package: queue-operator
name: queue-operator.v1.4.0
image: registry.example.com/queue-operator/bundle:v1.4.0
properties:
- type: olm.package
  value: {packageName: queue-operator, version: 1.4.0}
- type: olm.csv.metadata
  value:
    installModes:
    - {type: OwnNamespace, supported: true}
---
schema: olm.package
name: certs-operator
defaultChannel: stable
---
schema: olm.channel
package: certs-operator
name: stable
entries:
- name: certs-operator.v2.1.0
---
schema: olm.bundle
package: certs-operator
name: certs-operator.v2.1.0
image: registry.example.com/certs-operator/bundle:v2.1.0
properties:
- type: olm.package
  value: {packageName: certs-operator, version: 2.1.0}
- type: olm.csv.metadata
  value:
    installModes:
    - {type: OwnNamespace, supported: true}
