# This workflow has never run: see docs/platforms.md. The checks that need Debian and real hosts are in .ci/run.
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
        node: [20, 22, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      # This builds, too.
      - run: npm ci --no-audit --no-fund
      - run: npm run lint
      - run: npm run typecheck

      - name: Test
        if: runner.os != 'Windows'
        run: npx vitest run --project main --project platforms
      - name: Test on Windows what needs no shell, signal, file mode or fake host
        if: runner.os == 'Windows'
        run: >-
          npx vitest run --project main --project platforms
          test/board/ test/mcp/server test/cli/hand-off test/capture/screen test/constitution/look-up
          test/store/contract test/store/lag test/store/pages test/store/watch
          test/reservations/globs test/package/bundles test/platforms/

      - name: Install, hand a task over, and uninstall
        if: ${{ !cancelled() && runner.os != 'Windows' }}
        run: ./install.sh --agent claude && ./install.sh --uninstall
      - name: Install, hand a task over, and uninstall, in Windows PowerShell 5.1
        if: ${{ !cancelled() && runner.os == 'Windows' }}
        shell: powershell
        run: |
          .\install.ps1 -Agent claude
          if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }
          .\install.ps1 -Uninstall
