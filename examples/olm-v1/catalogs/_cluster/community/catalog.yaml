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
- name: queue-operator.v2.0.0
  replaces: queue-operator.v1.1.0
---
schema: olm.bundle
package: queue-operator
name: queue-operator.v1.0.0
image: registry.example.com/queue-operator-bundle:v1.0.0
properties:
- type: olm.package
  value:
    packageName: queue-operator
    version: 1.0.0
- type: olm.csv.metadata
  value:
    installModes:
    - type: AllNamespaces
      supported: true
---
schema: olm.bundle
package: queue-operator
name: queue-operator.v1.1.0
image: registry.example.com/queue-operator-bundle:v1.1.0
properties:
- type: olm.package
  value:
    packageName: queue-operator
    version: 1.1.0
- type: olm.csv.metadata
  value:
    installModes:
    - type: AllNamespaces
      supported: true
---
schema: olm.bundle
package: queue-operator
name: queue-operator.v2.0.0
image: registry.example.com/queue-operator-bundle:v2.0.0
properties:
- type: olm.package
  value:
    packageName: queue-operator
    version: 2.0.0
- type: olm.csv.metadata
  value:
    installModes:
    - type: AllNamespaces
      supported: true
---
schema: olm.package
name: certs-operator
defaultChannel: stable
---
schema: olm.channel
package: certs-operator
name: stable
entries:
- name: certs-operator.v1.0.0
- name: certs-operator.v1.1.0
  replaces: certs-operator.v1.0.0
---
schema: olm.bundle
package: certs-operator
name: certs-operator.v1.0.0
image: registry.example.com/certs-operator-bundle:v1.0.0
properties:
- type: olm.package
  value:
    packageName: certs-operator
    version: 1.0.0
- type: olm.csv.metadata
  value:
    installModes:
    - type: AllNamespaces
      supported: true
---
schema: olm.bundle
package: certs-operator
name: certs-operator.v1.1.0
image: registry.example.com/certs-operator-bundle:v1.1.0
properties:
- type: olm.package
  value:
    packageName: certs-operator
    version: 1.1.0
- type: olm.csv.metadata
  value:
    installModes:
    - type: AllNamespaces
      supported: true
---
schema: olm.package
name: backup-operator
defaultChannel: stable
---
schema: olm.channel
package: backup-operator
name: stable
entries:
- name: backup-operator.v0.3.0
---
schema: olm.bundle
package: backup-operator
name: backup-operator.v0.3.0
image: registry.example.com/backup-operator-bundle:v0.3.0
properties:
- type: olm.package
  value:
    packageName: backup-operator
    version: 0.3.0
- type: olm.csv.metadata
  value:
    installModes:
    - type: AllNamespaces
      supported: true
