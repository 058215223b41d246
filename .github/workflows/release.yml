name: Release

on:
  push:
    tags: ["v*"]
  # A rehearsal: builds and tries every archive and the image, and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    uses: ./.github/workflows/ci.yml

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux/amd64, target: x86_64-unknown-linux-musl, os: ubuntu-latest }
          - { platform: linux/arm64, target: aarch64-unknown-linux-musl, os: ubuntu-24.04-arm }
          - { platform: linux/ppc64le, target: powerpc64le-unknown-linux-musl, os: ubuntu-latest, emulator: qemu-ppc64le }
          - { platform: darwin/amd64, target: x86_64-apple-darwin, os: macos-15-intel }
          - { platform: darwin/arm64, target: aarch64-apple-darwin, os: macos-latest }
          - { platform: windows/amd64, target: x86_64-pc-windows-gnu, os: windows-latest }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      PLATFORM: ${{ matrix.platform }}
      RUST_TARGET: ${{ matrix.target }}
      EMULATOR: ${{ matrix.emulator }}
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/rust
        with:
          cache: "false"
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup target add "$RUST_TARGET"
      - if: runner.os != 'macOS'
        run: pip install -r packaging/requirements.txt
      - if: matrix.emulator
        run: sudo apt-get update && sudo apt-get install -y qemu-user
      - run: python packaging/release.py "$PLATFORM"
      - name: Diagnose the example with the archive's program
        run: |
          if [[ $PLATFORM == windows/* ]]; then
            python -m zipfile -e dist/*.zip unpacked
          else
            mkdir unpacked && tar -xf dist/*.tar.gz -C unpacked
          fi
          olm() { ${EMULATOR:+"$EMULATOR"} unpacked/kubectl-olm "$@"; }
          olm version | grep -F "($PLATFORM)"
          olm doctor --from examples/broken/cluster.yaml -o json >report.json || [[ $? == 1 ]]
          jq -e '.verdict == "broken"' report.json
      - uses: actions/upload-artifact@v6
        with:
          name: archive-${{ matrix.target }}
          path: dist/kubectl-olm-*
          if-no-files-found: error

  image:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v7
        with:
          pattern: archive-*-linux-*
          path: dist
          merge-multiple: true
      - run: pip install -r packaging/requirements.txt
      - run: packaging/image.py --complete
      - name: Diagnose the example with the image
        run: |
          podman run --rm --read-only --cap-drop=all --interactive oci-archive:dist/image.tar \
            doctor --from - -o json <examples/broken/cluster.yaml >report.json || [[ $? == 1 ]]
          jq -e '.verdict == "broken"' report.json
      - uses: actions/upload-artifact@v6
        with:
          name: image
          path: dist/image.tar
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: [check, build, image]
    runs-on: ubuntu-latest
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          pattern: archive-*
          path: dist
          merge-multiple: true
      - run: packaging/release.py --complete --tag "$GITHUB_REF_NAME"
      - name: Check that the manifest points at this repository
        run: grep -F "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/" dist/olm.yaml
      - uses: actions/download-artifact@v7
        with:
          name: image
      - name: Publish the image
        env:
          TOKEN: ${{ github.token }}
        run: |
          skopeo login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          push() { skopeo copy --all --preserve-digests oci-archive:image.tar "docker://ghcr.io/${GITHUB_REPOSITORY,,}:$1"; }
          push "$GITHUB_REF_NAME"
          [[ $GITHUB_REF_NAME == *-* ]] || push latest
      - name: Publish the archives
        env:
          GH_TOKEN: ${{ github.token }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes --prerelease="$PRERELEASE"

  krew-index:
    # The first version goes to krew-index by hand: see docs/releasing.md.
    if: vars.IN_KREW_INDEX == 'true' && !contains(github.ref_name, '-')
    needs: publish
    runs-on: ubuntu-latest
    steps:
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release download "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --pattern olm.yaml
      - uses: rajatjindal/krew-release-bot@v0.0.51
        with:
          krew_template_file: olm.yaml
