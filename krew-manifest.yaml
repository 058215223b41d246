# The source of the krew manifest. A checksum belongs to one build of an archive,
# so none is kept here, and krew refuses this file. `packaging/release.py PLATFORM`
# builds archives and writes this manifest, with their checksums, to dist/olm.yaml.
# Edit the descriptions here; that command writes version, homepage and platforms.
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: olm
spec:
  version: v0.1.0
  homepage: https://github.com/kubectl-olm/kubectl-olm
  shortDescription: Find out why an OLM operator does not install
  description: |
    Diagnoses operators that the Operator Lifecycle Manager (OLM) does not
    install or upgrade, on Kubernetes and OpenShift. It names the cause, shows
    the evidence and prints the command that heals it.

    It also probes catalog registries, predicts dependency resolution, checks
    manifests before they are applied and lints file-based catalogs. It only
    reads, and works on a live cluster or on a must-gather.
  caveats: |
    For Tab completion through kubectl and oc, run:
      kubectl olm completion install
  platforms:
  - selector:
      matchLabels:
        os: linux
        arch: amd64
    uri: https://github.com/kubectl-olm/kubectl-olm/releases/download/v0.1.0/kubectl-olm-v0.1.0-linux-amd64.tar.gz
    sha256: ""
    bin: kubectl-olm
  - selector:
      matchLabels:
        os: linux
        arch: arm64
    uri: https://github.com/kubectl-olm/kubectl-olm/releases/download/v0.1.0/kubectl-olm-v0.1.0-linux-arm64.tar.gz
    sha256: ""
    bin: kubectl-olm
  - selector:
      matchLabels:
        os: linux
        arch: ppc64le
    uri: https://github.com/kubectl-olm/kubectl-olm/releases/download/v0.1.0/kubectl-olm-v0.1.0-linux-ppc64le.tar.gz
    sha256: ""
    bin: kubectl-olm
  - selector:
      matchLabels:
        os: darwin
        arch: amd64
    uri: https://github.com/kubectl-olm/kubectl-olm/releases/download/v0.1.0/kubectl-olm-v0.1.0-darwin-amd64.tar.gz
    sha256: ""
    bin: kubectl-olm
  - selector:
      matchLabels:
        os: darwin
        arch: arm64
    uri: https://github.com/kubectl-olm/kubectl-olm/releases/download/v0.1.0/kubectl-olm-v0.1.0-darwin-arm64.tar.gz
    sha256: ""
    bin: kubectl-olm
  - selector:
      matchLabels:
        os: windows
        arch: amd64
    uri: https://github.com/kubectl-olm/kubectl-olm/releases/download/v0.1.0/kubectl-olm-v0.1.0-windows-amd64.zip
    sha256: ""
    bin: kubectl-olm.exe
