#!/usr/bin/env bash
# Runs suites of cluster tests one after another, on one new cluster.
#
#   suites.sh 'NAME:THREADS...' [ARGUMENT...]   The arguments go to each suite's test runner.
set -euo pipefail
# shellcheck source=e2e/cluster/env.sh
source "$(dirname "$0")/env.sh"

read -ra suites <<<"$1"
names=("${suites[@]%:*}")
cd "$CHECKOUT"

if [ -z "${TRAINYARD_SUITES_STARTED:-}" ]; then
  "$HARNESS/preflight.sh"
  cargo test --locked --no-run "${names[@]/#/--test=}"
  TRAINYARD_SUITES_STARTED=yes exec "$HARNESS/cluster.sh" during "$HARNESS/suites.sh" "$@"
fi

failed=()
for suite in "${suites[@]}"; do
  step "Running the suite ${suite%:*}"
  cargo test --locked --test "${suite%:*}" -- --test-threads="${suite#*:}" "${@:2}" || failed+=("${suite%:*}")
done
((${#failed[@]} == 0)) || fail "tests failed in: ${failed[*]}"
