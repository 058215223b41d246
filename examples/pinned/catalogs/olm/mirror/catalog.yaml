# A mirror that kept only the head of one channel.
schema: olm.package
name: queue-operator
defaultChannel: stable
---
schema: olm.channel
package: queue-operator
name: stable
entries:
- {name: queue-operator.v1.3.0, replaces: queue-operator.v1.2.0, skipRange: ">=1.1.0 <1.3.0"}
---
schema: olm.bundle
package: queue-operator
name: queue-operator.v1.3.0
image: registry.example.com/queue-operator/bundle:v1.3.0
properties:
- {type: olm.package, value: {packageName: queue-operator, version: 1.3.0}}
- {type: olm.gvk, value: {group: example.com, version: v1, kind: Queue}}
- {type: olm.csv.metadata, value: {installModes: [{type: OwnNamespace, supported: true}]}}
