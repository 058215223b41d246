# A made-up cluster, in the form that `kubectl get ... -A -o yaml` prints.
# A global catalog that nobody uses cannot be pulled, which stalls every namespace,
# and team-b has no OperatorGroup, of which OLM says nothing.
apiVersion: v1
kind: List
items:
  - apiVersion: operators.coreos.com/v1alpha1
    kind: CatalogSource
    metadata: {name: community, namespace: olm, creationTimestamp: "2026-11-02T08:00:00Z"}
    spec: {sourceType: grpc, image: "registry.example.com/catalogs/community:v1"}
    status:
      connectionState: {address: "community.olm.svc:50051", lastObservedState: READY}
  - apiVersion: operators.coreos.com/v1alpha1
    kind: CatalogSource
    metadata: {name: partners, namespace: olm, creationTimestamp: "2026-12-01T09:48:00Z"}
    spec: {sourceType: grpc, image: "registry.example.com/catalogs/partners:v4"}
    status:
      connectionState: {address: "partners.olm.svc:50051", lastObservedState: TRANSIENT_FAILURE}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: community-7sqx9
      namespace: olm
      creationTimestamp: "2026-11-02T08:00:00Z"
      labels: {olm.catalogSource: community}
    spec:
      containers: [{name: registry-server, image: "registry.example.com/catalogs/community:v1"}]
    status:
      phase: Running
      conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-11-02T08:00:20Z"}]
      containerStatuses:
        - name: registry-server
          ready: true
          imageID: registry.example.com/catalogs/community@sha256:5f2c7d1e9a0b4c3d8e6f7a1b2c3d4e5f60718293a4b5c6d7e8f90a1b2c3d4e5f
          state: {running: {startedAt: "2026-11-02T08:00:05Z"}}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: partners-x7k2p
      namespace: olm
      creationTimestamp: "2026-12-01T09:48:00Z"
      labels: {olm.catalogSource: partners}
    spec:
      containers: [{name: registry-server, image: "registry.example.com/catalogs/partners:v4"}]
    status:
      phase: Pending
      conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-12-01T09:48:00Z"}]
      containerStatuses:
        - name: registry-server
          state:
            waiting:
              reason: ImagePullBackOff
              message: Back-off pulling image "registry.example.com/catalogs/partners:v4"
  - apiVersion: v1
    kind: Event
    metadata: {name: partners-x7k2p.1, namespace: olm}
    involvedObject: {kind: Pod, name: partners-x7k2p}
    reason: Failed
    message: 'Failed to pull image "registry.example.com/catalogs/partners:v4": manifest unknown'
    lastTimestamp: "2026-12-01T10:00:00Z"

  - apiVersion: operators.coreos.com/v1
    kind: OperatorGroup
    metadata: {name: team-a, namespace: team-a, creationTimestamp: "2026-11-02T09:00:00Z"}
    spec: {targetNamespaces: [team-a]}
    status: {namespaces: [team-a]}
  - apiVersion: operators.coreos.com/v1alpha1
    kind: Subscription
    metadata: {name: queue-operator, namespace: team-a, creationTimestamp: "2026-11-02T09:00:00Z"}
    spec: {name: queue-operator, channel: stable, source: community, sourceNamespace: olm}
    status:
      state: AtLatestKnown
      currentCSV: queue-operator.v1.4.0
      installedCSV: queue-operator.v1.4.0
      installPlanRef: {name: install-h2wbr}
      catalogHealth: [{catalogSourceRef: {name: community, namespace: olm}, healthy: true}]
      conditions:
        - type: CatalogSourcesUnhealthy
          status: "False"
          message: all available catalogsources are healthy
        - type: ResolutionFailed
          status: "True"
          reason: ErrorPreventedResolution
          message: >-
            error using catalogsource olm/partners: failed to list bundles:
            rpc error: code = Unavailable desc = connection refused
  - apiVersion: operators.coreos.com/v1alpha1
    kind: InstallPlan
    metadata: {name: install-h2wbr, namespace: team-a, creationTimestamp: "2026-11-02T09:00:10Z"}
    spec: {approval: Automatic, approved: true, clusterServiceVersionNames: [queue-operator.v1.4.0]}
    status:
      phase: Complete
      conditions: [{type: Installed, status: "True", lastTransitionTime: "2026-11-02T09:00:15Z"}]
      plan:
        - resolving: queue-operator.v1.4.0
          status: Created
          resource: {kind: ClusterServiceVersion, name: queue-operator.v1.4.0}
  - apiVersion: operators.coreos.com/v1alpha1
    kind: ClusterServiceVersion
    metadata: {name: queue-operator.v1.4.0, namespace: team-a, creationTimestamp: "2026-11-02T09:00:12Z"}
    spec:
      version: 1.4.0
      installModes: [{type: OwnNamespace, supported: true}]
      install: {spec: {deployments: [{name: queue-operator}]}}
    status: {phase: Succeeded, reason: InstallSucceeded}
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: queues.example.com}
    spec: {versions: [{name: v1, served: true, storage: true}]}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: queue-operator, namespace: team-a, labels: {olm.owner: queue-operator.v1.4.0}}
    spec: {replicas: 1}
    status: {replicas: 1, updatedReplicas: 1, availableReplicas: 1}

  - apiVersion: operators.coreos.com/v1alpha1
    kind: Subscription
    metadata: {name: certs-operator, namespace: team-b, creationTimestamp: "2026-12-01T09:50:00Z"}
    spec: {name: certs-operator, channel: stable, source: community, sourceNamespace: olm}
    status:
      lastUpdated: "2026-12-01T09:50:01Z"
      catalogHealth: [{catalogSourceRef: {name: community, namespace: olm}, healthy: true}]
