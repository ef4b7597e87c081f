name: Publish benchmarks

on:
  push:
    branches: [@BRANCH@]
  workflow_dispatch:

permissions: {}

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    env:
      # Where pip gets sitegen. It is not on PyPI, where that name belongs to another project.
      SITEGEN_SOURCE: @SOURCE@
      PROJECT: @PROJECT@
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
