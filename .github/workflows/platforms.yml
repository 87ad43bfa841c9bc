# What Linux and Wine cannot show: the installers and the overlay on Windows and macOS themselves.
name: Windows and macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  DRAFTBOT_OFFLINE: "1"

jobs:
  install-on-windows:
    runs-on: windows-latest
    timeout-minutes: 30
    defaults:
      run:
        shell: cmd
    steps:
      - uses: actions/checkout@v5
      # The scripts end with `pause`, which returns at once when there is no input.
      - name: Install
        run: call install.cmd < nul
      - name: Update
        run: call install.cmd < nul
      - name: Pick, with the PATH that a new terminal gets
        shell: pwsh
        working-directory: ${{ runner.temp }}
        run: |
          $env:Path = [Environment]::GetEnvironmentVariable("Path", "User")
          $advice = draftbot pick "Stock Up" "Tome Blast" "Eager Glyphmage" --json | ConvertFrom-Json
          if ($advice.picks.Count -ne 3) { throw "The pick did not rank three cards." }
          Get-Item "$env:APPDATA\Microsoft\Windows\Start Menu\Programs\draftbot.lnk"
      - name: Uninstall
        run: call "%LOCALAPPDATA%\Programs\draftbot\uninstall.cmd" < nul
      - name: Nothing is left
        run: if exist "%LOCALAPPDATA%\Programs\draftbot" exit 1

  install-on-macos:
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - name: Install
        run: sh install.sh
      - name: Update
        run: sh install.sh
      - name: Pick
        shell: bash
        working-directory: ${{ runner.temp }}
        run: |
          ~/.local/bin/draftbot pick "Stock Up" "Tome Blast" "Eager Glyphmage" --json |
            jq --exit-status '.picks | length == 3'
          test -x ~/Applications/draftbot.app/Contents/MacOS/draftbot
      - name: Uninstall
        run: |
          sh ~/.local/lib/draftbot/uninstall.sh
          test ! -e ~/.local/lib/draftbot

  overlay:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python -m pip install -c constraints.txt -e ".[overlay]" pytest hypothesis playwright
      - run: python -m pytest tests/overlay
