name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
      - run: rustup default 1.95
      - run: cargo test --locked
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo clippy --locked --no-default-features -- -D warnings
      - run: cargo fmt --check

  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    # The checks install Debian's Blender and Chromium, and buildah mounts the image's root.
    container:
      image: rust:1.95-bookworm
      options: --privileged --shm-size 2g
    steps:
      - uses: actions/checkout@v4
        with:
          # `cargo install --git` cannot clone a shallow repository.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory '*'
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  image:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: docker compose up --build --wait
      - run: curl -fsS -F file=@samples/ember.glb localhost:8080/bake -o baked.json
