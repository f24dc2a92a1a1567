#!/usr/bin/env bash
# Runs the commands of one section of docs/migration.md against the cluster, so that the tests prove that page.
#
#   follow.sh "Taking over"|"From v2.0 or v2.1"|"Going back"
set -euo pipefail
# shellcheck source=e2e/cluster/env.sh
source "$(dirname "$0")/env.sh"

export IMAGE=localhost/trainyard:test TRAINER_MANIFESTS=$TRAINER/manifests/overlays/manager PATH=$RUN/operator:$PATH

# The listing fails if it finds anything, and the test goes on all the same.
trainyard() {
  command trainyard "$@" || { [ $? = 1 ] && [ "$1" = check-rollback ]; }
}

commands=$(awk -v title="## $1" '/^## / { here = $0 == title } here && /^ *```/ { code = !code; next } here && code' \
  "$CHECKOUT/docs/migration.md")
[ -n "$commands" ] || fail "docs/migration.md has no commands under \"$1\""
mkdir -p "$RUN/checkout"
cd "$RUN/checkout"
cp -r "$CHECKOUT/config" .
eval "$commands"
