apiVersion: v1
kind: Namespace
metadata:
  name: queues
---
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata:
  name: queues
  namespace: queues
spec:
  targetNamespaces: [queues]
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: queue-operator
  namespace: queues
spec:
  name: queue-operator
  channel: stable
  source: example
  sourceNamespace: olm
