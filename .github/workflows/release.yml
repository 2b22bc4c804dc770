name: Release

on:
  push:
    tags: ["v*"]
  # A rehearsal: it builds and tests everything, and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

env:
  DENO_VERSION: 2.9.6

jobs:
  checks:
    uses: ./.github/workflows/ci.yml

  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - run: deno install --frozen
      - name: The tag names this version
        if: github.event_name == 'push'
        run: test "$GITHUB_REF_NAME" = "v$(deno run -A main.ts --version)"
      - run: deno task compile
      - run: deno task bundle:mcpb
      - run: deno task release:describe "$GITHUB_REPOSITORY"
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist/release
          if-no-files-found: error

  selftest:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, binary: teletype-mcp-linux-x64 }
          - { runner: ubuntu-24.04-arm, binary: teletype-mcp-linux-arm64 }
          - { runner: macos-15-intel, binary: teletype-mcp-macos-x64 }
          - { runner: macos-15, binary: teletype-mcp-macos-arm64 }
          - { runner: windows-2025, binary: teletype-mcp-windows-x64.exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 15
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
      - name: Run the binary with no checkout and no Deno
        shell: bash
        env:
          BINARY: ./${{ matrix.binary }}
        run: |
          chmod +x "$BINARY"
          "$BINARY" selftest | tee report.txt
          grep -E '^[1-9][0-9]* passed, 0 failed' report.txt

  github:
    if: github.event_name == 'push'
    needs: [checks, selftest]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
      - run: sha256sum --check SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}

  jsr:
    needs: github
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - run: deno publish

  mcp-registry:
    needs: github
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - run: gh release download "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --pattern server.json
      - run: |
          gh release download --repo modelcontextprotocol/registry --pattern mcp-publisher_linux_amd64.tar.gz
          tar -xzf mcp-publisher_linux_amd64.tar.gz mcp-publisher
      - run: ./mcp-publisher login github-oidc
      - run: ./mcp-publisher publish
