# A made-up cluster for `plan`. queue-operator 1.0.0 runs under Manual approval, and its next
# upgrade waits. A removed operator has left its CRD. The content of the catalogs is in catalogs/.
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
    metadata: {name: mirror, namespace: olm, creationTimestamp: "2026-12-01T09:00:00Z"}
    spec: {sourceType: grpc, image: "mirror.example.com/catalogs/community:v1"}
    status:
      connectionState: {address: "mirror.olm.svc:50051", lastObservedState: READY}
  - apiVersion: operators.coreos.com/v1
    kind: OperatorGroup
    metadata: {name: main, namespace: team-a, uid: 7c1e52a4-03b9-4d0e-9a55-6f1d2b8c4e70}
    spec: {targetNamespaces: [team-a]}
    status: {namespaces: [team-a]}
  - apiVersion: operators.coreos.com/v1alpha1
    kind: Subscription
    metadata: {name: queue-operator, namespace: team-a, creationTimestamp: "2026-11-02T09:00:00Z"}
    spec:
      name: queue-operator
      channel: stable
      source: community
      sourceNamespace: olm
      installPlanApproval: Manual
    status:
      state: UpgradePending
      installedCSV: queue-operator.v1.0.0
      currentCSV: queue-operator.v1.1.0
      installPlanRef: {name: install-x7k2p}
      lastUpdated: "2026-12-01T10:00:00Z"
  - apiVersion: operators.coreos.com/v1alpha1
    kind: InstallPlan
    metadata: {name: install-x7k2p, namespace: team-a, creationTimestamp: "2026-11-20T08:00:00Z"}
    spec: {approval: Manual, approved: false, clusterServiceVersionNames: [queue-operator.v1.1.0]}
    status: {phase: RequiresApproval}
  - apiVersion: operators.coreos.com/v1alpha1
    kind: ClusterServiceVersion
    metadata:
      name: queue-operator.v1.0.0
      namespace: team-a
      creationTimestamp: "2026-11-02T09:01:00Z"
    spec:
      version: 1.0.0
      installModes: [{type: OwnNamespace, supported: true}]
      customresourcedefinitions:
        owned: [{name: queues.example.com, kind: Queue, version: v1}]
    status: {phase: Succeeded, reason: InstallSucceeded}
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: queues.example.com
      labels: {operators.coreos.com/queue-operator.team-a: ""}
    spec:
      versions: [{name: v1, served: true, storage: true}]
    status: {storedVersions: [v1]}
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: ledgers.example.com
      labels: {operators.coreos.com/ledger-operator.team-b: ""}
    spec:
      versions: [{name: v1, served: true, storage: true}]
    status: {storedVersions: [v1]}
