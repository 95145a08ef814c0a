name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  local-node:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: make test

  elasticsearch:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Make passwords for this run
        run: |
          for name in BYNAME_PASSWORD KIBANA_PASSWORD KIBANA_ENCRYPTION_KEY; do
            secret=$(openssl rand -hex 20)
            echo "::add-mask::$secret"
            echo "$name=$secret" >> "$GITHUB_ENV"
          done
      - name: Start Elasticsearch and Kibana
        run: docker compose up --wait
      - name: Run the whole suite on Elasticsearch
        run: make test
        env:
          BYNAME_TEST_URL: http://127.0.0.1:9200
      - name: Import the dashboard into Kibana
        run: .venv/bin/byname --url http://127.0.0.1:9200 kibana install
      - if: failure()
        run: docker compose logs --no-color --tail 200
