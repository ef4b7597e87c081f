name: Publish benchmarks

on:
  push:
    branches: [@BRANCH@]
  pull_request:
  workflow_dispatch:

permissions: {}

concurrency:
  group: pages-${{ github.ref }}
  cancel-in-progress: false

env:
  # Where pip gets sitegen. It is not on PyPI, where that name belongs to another project.
  SITEGEN_SOURCE: @SOURCE@
  PROJECT: @PROJECT@

jobs:
  # This only reads a pull request's files. The program and its configuration are those of the branch it would join.
  check:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.base_ref }}
          path: current
          persist-credentials: false
      - uses: actions/checkout@v7
        with:
          path: proposed
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Install sitegen
        working-directory: current
        run: python -m pip install "${SITEGEN_SOURCE:?Set it to the git+https address of sitegen}"
      - name: Check the results
        run: |
          cp --remove-destination "current/$PROJECT/sitegen.toml" "proposed/$PROJECT/sitegen.toml"
          sitegen compare "current/$PROJECT" "proposed/$PROJECT" >> "$GITHUB_STEP_SUMMARY"

  build:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Install sitegen
        run: python -m pip install "${SITEGEN_SOURCE:?Set it to the git+https address of sitegen}"
      - name: Build the site
        run: sitegen build "$PROJECT" -o "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
