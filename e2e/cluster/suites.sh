#!/usr/bin/env bash
# Runs suites of cluster tests one after another, on one new cluster.
#
#   suites.sh 'NAME:THREADS...' [ARGUMENT...]   The arguments go to each suite's test runner.
#
# The suites of one thread leave the cores mostly idle, so the Makefile's targets in TRAINYARD_MEANWHILE run beside them.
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

failed=() meanwhile=
read -ra targets <<<"${TRAINYARD_MEANWHILE:-}"
for suite in "${suites[@]}"; do
  if [[ ${#targets[@]} != 0 && -z $meanwhile && $suite == *:1 ]]; then
    nice -n 19 make "${targets[@]}" >"$RUN/log/meanwhile" 2>&1 &
    meanwhile=$!
  fi
  step "Running the suite ${suite%:*}"
  cargo test --locked --test "${suite%:*}" -- --test-threads="${suite#*:}" "${@:2}" |
    tee -a "$RUN/log/suites" || failed+=("${suite%:*}")
done
if [ -n "$meanwhile" ]; then
  wait "$meanwhile" || failed+=("${targets[@]}")
  cat "$RUN/log/meanwhile"
elif ((${#targets[@]} > 0)); then
  make "${targets[@]}" || failed+=("${targets[@]}")
fi
# A CI system may keep only the end of the output, so each panic is repeated there, with its job and its pods.
((${#failed[@]} == 0)) || grep --after-context=2 --max-count=12 -E 'panicked at|^(TrainJob|Pod) ' "$RUN/log/suites" | cut -c-900 || true
((${#failed[@]} == 0)) || fail "tests failed in: ${failed[*]}"
