# For `kubectl olm mirror check`: it keeps the head of one channel, and forgets its dependency.
apiVersion: mirror.openshift.io/v2alpha1
kind: ImageSetConfiguration
mirror:
  operators:
  - catalog: registry.example.com/catalogs/community:v1
    packages:
    - name: queue-operator
      channels:
      - name: stable
