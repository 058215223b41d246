# A made-up cluster with OLM v1. queue-operator asks for a version that is two steps away.
apiVersion: v1
kind: List
items:
- apiVersion: olm.operatorframework.io/v1
  kind: ClusterCatalog
  metadata:
    name: community
    creationTimestamp: '2026-12-01T09:00:00Z'
    labels:
      olm.operatorframework.io/metadata.name: community
  spec:
    source:
      type: Image
      image:
        ref: registry.example.com/catalogs/community:latest
        pollIntervalMinutes: 10
  status:
    urls:
      base: https://catalogd-service.olmv1-system.svc/catalogs/community
    conditions:
    - type: Serving
      status: 'True'
      reason: Available
      message: Serving desired content from resolved source
      lastTransitionTime: '2026-12-01T09:00:00Z'
- apiVersion: olm.operatorframework.io/v1
  kind: ClusterExtension
  metadata:
    name: queue-operator
    creationTimestamp: '2026-12-01T09:00:00Z'
  spec:
    namespace: team-a
    source:
      sourceType: Catalog
      catalog:
        packageName: queue-operator
        version: 2.x
  status:
    install:
      bundle:
        name: queue-operator.v1.0.0
        version: 1.0.0
    conditions:
    - type: Progressing
      status: 'True'
      reason: Retrying
      message: 'error upgrading from currently installed version "1.0.0": no bundles found for package "queue-operator" matching version "2.x"'
      lastTransitionTime: '2026-12-01T09:00:00Z'
- apiVersion: olm.operatorframework.io/v1
  kind: ClusterExtension
  metadata:
    name: certs-operator
    creationTimestamp: '2026-12-01T09:00:00Z'
  spec:
    namespace: team-b
    source:
      sourceType: Catalog
      catalog:
        packageName: certs-operator
        version: 1.0.0
  status:
    install:
      bundle:
        name: certs-operator.v1.0.0
        version: 1.0.0
    conditions:
    - type: Progressing
      status: 'True'
      reason: Succeeded
      message: Desired state reached
      lastTransitionTime: '2026-12-01T09:00:00Z'
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: queue-operator
    namespace: team-a
    labels:
      olm.operatorframework.io/owner-name: queue-operator
  status:
    replicas: 1
    updatedReplicas: 1
    availableReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: certs-operator
    namespace: team-b
    labels:
      olm.operatorframework.io/owner-name: certs-operator
  status:
    replicas: 1
    updatedReplicas: 1
    availableReplicas: 1
