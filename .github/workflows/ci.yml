name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

env:
  CARGO_TERM_COLOR: always

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/rust
      - name: Fetch kube-apiserver and etcd, for the tests against a real API server
        if: runner.os == 'Linux'
        run: |
          folder=$(go run sigs.k8s.io/controller-runtime/tools/setup-envtest@release-0.22 use 1.34.x -p path)
          echo "KUBECTL_OLM_CONTROL_PLANE=$folder" >>"$GITHUB_ENV"
      - run: cargo test --locked --no-fail-fast

  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/rust
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo package --locked
      - run: python3 -m unittest discover packaging
      - run: pipx run mypy --strict packaging
      - run: pipx run pre-commit validate-manifest .pre-commit-hooks.yaml
      - run: shellcheck tests/ship/end-to-end.sh
      - uses: docker://rhysd/actionlint:1.7.12
      - uses: EmbarkStudios/cargo-deny-action@v2

  end-to-end:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    env:
      OLM_VERSION: v0.46.0
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/rust
      - run: cargo install --locked --debug --path .
      - uses: helm/kind-action@v1
        with:
          cluster_name: olm
      - name: Install OLM
        run: |
          releases=https://github.com/operator-framework/operator-lifecycle-manager/releases
          curl -fsSL -o "$RUNNER_TEMP/install.sh" "$releases/download/$OLM_VERSION/install.sh"
          bash "$RUNNER_TEMP/install.sh" "$OLM_VERSION"
      - run: tests/ship/end-to-end.sh kind-olm olm/operatorhubio-catalog grafana-operator
      - if: failure()
        run: kubectl olm snapshot cluster.tar.gz
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: cluster
          path: cluster.tar.gz
