#!/usr/bin/env bash
# Runs the probe's tests in each Python from 3.8 on. They mostly wait, so all run at once.
set -euo pipefail
cd "$(dirname "$0")"
pythons=$(../../e2e/cluster/install.sh pythons)
export OLD_PYTHONS="$pythons/2.7/bin/python:$pythons/3.7/bin/python" PYTHONDONTWRITEBYTECODE=1

test_in() {
  local output status=0
  output=$(PYTHONPATH=.. PATH=$1/bin:$PATH "$1/bin/python" -S -m unittest 2>&1) || status=1
  printf 'Python %s\n%s\n' "${1##*/}" "$output"
  return $status
}

runs=()
for python in "$pythons"/3.{8,9} "$pythons"/3.??; do
  test_in "$python" &
  runs+=($!)
done
status=0
for run in "${runs[@]}"; do
  wait "$run" || status=1
done
exit $status
