name: Installers

on:
  workflow_dispatch:
  push:
    tags: ["v*"]
  pull_request:
    paths: ["packaging/**", "pyproject.toml", ".ci/**", ".github/**"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version

      - name: Install the system's packages
        if: runner.os == 'Linux'
        run: .ci/install-packages
      - name: Install NSIS
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          choco install nsis --yes --no-progress
          Add-Content $env:GITHUB_PATH "${env:ProgramFiles(x86)}\NSIS"

      - name: Build
        run: python packaging/build.py

      - name: Try the .deb and the portable archive
        if: runner.os == 'Linux'
        run: |
          xvfb-run -a -s "-screen 0 1366x768x24 -noreset" .ci/check-package
          tar -xf dist/hdsb-*.tar.xz -C "$RUNNER_TEMP"
          xvfb-run -a "$RUNNER_TEMP/hdsb/hdsb" self-test --window
      - name: Try the installer and the portable archive
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          .ci/check-windows.ps1
          Expand-Archive dist/hdsb-*.zip $env:RUNNER_TEMP
          & "$env:RUNNER_TEMP/hdsb/hdsb.exe" self-test --window
      - name: Try the disk image
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/hdsb-*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/volume"
          ditto "$RUNNER_TEMP/volume/HDSB.app" "$RUNNER_TEMP/HDSB.app"
          hdiutil detach "$RUNNER_TEMP/volume"
          codesign --verify --deep "$RUNNER_TEMP/HDSB.app"
          hdsb="$RUNNER_TEMP/HDSB.app/Contents/MacOS/hdsb"
          PATH=/bin "$hdsb" self-test --window
          PATH=/bin "$hdsb" evaluate asia --patients 32 --jobs 2

      - uses: actions/upload-artifact@v7
        with:
          name: hdsb-${{ runner.os }}
          path: |
            dist/*.deb
            dist/*.tar.xz
            dist/*.exe
            dist/*.zip
            dist/*.dmg
          compression-level: 0
          if-no-files-found: error
