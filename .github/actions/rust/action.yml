name: Rust
description: Installs the Rust release that Cargo.toml names as the oldest to work

inputs:
  cache:
    description: Whether to reuse earlier builds
    default: "true"

runs:
  using: composite
  steps:
    - shell: bash
      run: |
        version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
        rustup toolchain install "$version" --profile minimal --component clippy,rustfmt --no-self-update
        rustup default "$version"
    - if: inputs.cache == 'true'
      uses: Swatinem/rust-cache@v2
