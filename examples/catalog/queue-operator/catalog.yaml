---
schema: olm.package
name: queue-operator
defaultChannel: stable
---
schema: olm.channel
package: queue-operator
name: stable
entries:
- name: queue-operator.v1.0.0
- name: queue-operator.v1.1.0
  replaces: queue-operator.v1.0.0
- name: queue-operator.v1.1.1
  replaces: queue-operator.v1.1.0
- name: queue-operator.v1.2.0
  replaces: queue-operator.v1.1.0
  skips: [queue-operator.v1.1.1]
- name: queue-operator.v2.0.0
  replaces: queue-operator.v1.2.0
  skipRange: ">=1.1.0 <2.0.0"
---
schema: olm.channel
package: queue-operator
name: legacy
entries:
- name: queue-operator.v1.0.0
---
schema: olm.deprecations
package: queue-operator
entries:
- reference: {schema: olm.channel, name: legacy}
  message: It gets no more fixes. Move to the stable channel.
- reference: {schema: olm.bundle, name: queue-operator.v1.1.1}
  message: It can lose messages on restart.
---
schema: olm.bundle
package: queue-operator
name: queue-operator.v1.0.0
image: registry.example.com/queue-operator/bundle:v1.0.0
properties:
- type: olm.package
  value: {packageName: queue-operator, version: 1.0.0}
- type: olm.gvk
  value: {group: queues.example.com, version: v1, kind: Queue}
- type: olm.csv.metadata
  value:
    displayName: Queue Operator
    installModes:
    - {type: OwnNamespace, supported: true}
    - {type: AllNamespaces, supported: false}
---
schema: olm.bundle
package: queue-operator
name: queue-operator.v1.1.0
image: registry.example.com/queue-operator/bundle:v1.1.0
properties:
- type: olm.package
  value: {packageName: queue-operator, version: 1.1.0}
- type: olm.gvk
  value: {group: queues.example.com, version: v1, kind: Queue}
---
schema: olm.bundle
package: queue-operator
name: queue-operator.v1.1.1
image: registry.example.com/queue-operator/bundle:v1.1.1
properties:
- type: olm.package
  value: {packageName: queue-operator, version: 1.1.1}
- type: olm.gvk
  value: {group: queues.example.com, version: v1, kind: Queue}
---
schema: olm.bundle
package: queue-operator
name: queue-operator.v1.2.0
image: registry.example.com/queue-operator/bundle:v1.2.0
properties:
- type: olm.package
  value: {packageName: queue-operator, version: 1.2.0}
- type: olm.gvk
  value: {group: queues.example.com, version: v1, kind: Queue}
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
