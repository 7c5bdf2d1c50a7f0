#!/usr/bin/env bash
# Usage: run.sh [NAME [FLAG...]]. Runs one benchmark of this folder, or all that need no argument.
# The first run installs the peers from PyPI, beside the toolchain.
set -euo pipefail
cd "$(dirname "$0")"
install() { python ../tools/toolchain.py pip "$@" | tail -n 1; }
peers=$(install dbt-core==1.11.7 dbt-duckdb==1.10.1 dbt-postgres==1.10.2 duckdb==1.5.1 minijinja==3.1.0 \
  sqlglot==30.41.0)
# dbt's Rust engine cannot share an environment with dbt 1.x.
rust_peer=$(install dbt-core==2.0.0a4)
dlt=('dlt[duckdb,postgres,parquet,sql-database,filesystem]==1.31.0' duckdb==1.5.1 pandas==3.1.2 pyarrow==27.0.0)

bench() {
  local name=$1 peer=$peers second_peer=()
  shift
  [ "$name" = commands ] && second_peer=(--peer2 "$rust_peer/bin/dbt")
  [ "$name" = load ] && second_peer=(--dlt "$(install "${dlt[@]}")/bin/python")
  [ "$name" = trino_build ] && peer=$(install dbt-core==1.11.7 dbt-trino==1.10.2)
  echo "==> $name" >&2
  "$peers/bin/python" "$name.py" --peer "$peer/bin/dbt" "${second_peer[@]}" "$@"
}

if [ $# -gt 0 ]; then
  bench "$@"
else
  for name in commands shapes templates postgres_build trino_build audit seeds nightly review limits signals load site; do
    bench "$name"
  done
fi
