---
schema: olm.package
name: queue-operator
defaultChannel: stable
---
schema: olm.channel
package: queue-operator
name: stable
entries:
- {name: queue-operator.v1.0.0}
- {name: queue-operator.v1.1.0, replaces: queue-operator.v1.0.0}
- {name: queue-operator.v1.2.0, replaces: queue-operator.v1.1.0}
- {name: queue-operator.v1.3.0, replaces: queue-operator.v1.2.0, skipRange: ">=1.1.0 <1.3.0"}
---
schema: olm.channel
package: queue-operator
name: fast
entries:
- {name: queue-operator.v1.1.0, replaces: queue-operator.v1.0.0}
- {name: queue-operator.v2.0.0, replaces: queue-operator.v1.1.0}
---
schema: olm.bundle
package: queue-operator
name: queue-operator.v1.0.0
image: registry.example.com/queue-operator/bundle:v1.0.0
properties:
- {type: olm.package, value: {packageName: queue-operator, version: 1.0.0}}
- {type: olm.gvk, value: {group: example.com, version: v1, kind: Queue}}
- {type: olm.csv.metadata, value: {installModes: [{type: OwnNamespace, supported: true}]}}
---
schema: olm.bundle
package: queue-operator
name: queue-operator.v1.1.0
image: registry.example.com/queue-operator/bundle:v1.1.0
properties:
- {type: olm.package, value: {packageName: queue-operator, version: 1.1.0}}
- {type: olm.gvk, value: {group: example.com, version: v1, kind: Queue}}
- {type: olm.csv.metadata, value: {installModes: [{type: OwnNamespace, supported: true}]}}
---
schema: olm.bundle
package: queue-operator
name: queue-operator.v1.2.0
image: registry.example.com/queue-operator/bundle:v1.2.0
properties:
- {type: olm.package, value: {packageName: queue-operator, version: 1.2.0}}
- {type: olm.gvk, value: {group: example.com, version: v1, kind: Queue}}
- {type: olm.csv.metadata, value: {installModes: [{type: OwnNamespace, supported: true}]}}
---
schema: olm.bundle
package: queue-operator
name: queue-operator.v1.3.0
image: registry.example.com/queue-operator/bundle:v1.3.0
properties:
- {type: olm.package, value: {packageName: queue-operator, version: 1.3.0}}
- {type: olm.gvk, value: {group: example.com, version: v1, kind: Queue}}
- {type: olm.csv.metadata, value: {installModes: [{type: OwnNamespace, supported: true}]}}
---
schema: olm.bundle
package: queue-operator
name: queue-operator.v2.0.0
image: registry.example.com/queue-operator/bundle:v2.0.0
properties:
- {type: olm.package, value: {packageName: queue-operator, version: 2.0.0}}
- {type: olm.gvk, value: {group: example.com, version: v1, kind: Queue}}
- {type: olm.csv.metadata, value: {installModes: [{type: OwnNamespace, supported: true}]}}
---
schema: olm.package
name: certs-operator
defaultChannel: stable
---
schema: olm.channel
package: certs-operator
name: stable
entries:
- {name: certs-operator.v1.0.0}
---
schema: olm.bundle
package: certs-operator
name: certs-operator.v1.0.0
image: registry.example.com/certs-operator/bundle:v1.0.0
properties:
- {type: olm.package, value: {packageName: certs-operator, version: 1.0.0}}
- {type: olm.gvk, value: {group: example.com, version: v1, kind: Certificate}}
- {type: olm.csv.metadata, value: {installModes: [{type: OwnNamespace, supported: true}]}}
