name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  binary:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    defaults:
      run: { shell: bash }
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - uses: denoland/setup-deno@v2
        with: { deno-version: 2.9.6 }
      - run: deno task compile
      - name: Run every command of the binary
        run: MCP_TRUST_BINARY="$(echo dist/mcp-trust-*)" deno test -A --no-check tests/system/smoke_test.ts
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/mcp-trust-*

  release:
    needs: binary
    if: startsWith(github.ref, 'refs/tags/')
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { merge-multiple: true }
      - name: Attach the binaries and their checksums
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum mcp-trust-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes mcp-trust-* SHA256SUMS
