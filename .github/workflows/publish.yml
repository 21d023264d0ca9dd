# Publishes the site from main, and attaches the command line to the release of each tag.
name: Publish

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  site:
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo xtask dist
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist
      - id: pages
        uses: actions/deploy-pages@v4

  program:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: windows-latest, name: dxlens-windows-x86_64, suffix: .exe }
          - { runner: ubuntu-22.04, name: dxlens-linux-x86_64 }
          - { runner: macos-latest, name: dxlens-macos-arm64 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      PROGRAM: ${{ matrix.name }}${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo build --release --locked -p dxlens
      - run: cp "target/release/dxlens${{ matrix.suffix }}" "$PROGRAM"
      - run: '"./$PROGRAM" inspect tests/fixtures/dxil/forward_ps.cso'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: ${{ env.PROGRAM }}

  release:
    if: github.ref_type == 'tag'
    needs: program
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes dxlens-*
        env:
          GH_TOKEN: ${{ github.token }}
