#!/usr/bin/env bash
# Trains the model in examples/spirals on the running cluster, and checks that it has learned.
set -euo pipefail
# shellcheck source=e2e/cluster/env.sh
source "$(dirname "$0")/env.sh"

COMMAND=(submit --dir examples/spirals --name spirals --nodes 2 -- torchrun train.py --lr 0.01)

cd "$CHECKOUT"
kubectl delete trainjob spirals --ignore-not-found --cascade=foreground
step "trainyard ${COMMAND[*]}"
timeout --foreground 300 "$BINARY" "${COMMAND[@]}" | tee "$RUN/log/demo" || fail "the job did not complete"
grep -Eq 'accuracy=(0\.9|1\.0)' "$RUN/log/demo" || fail "the model has not learned"
kubectl get trainjob spirals
step "The cluster still runs; 'make cluster-down' stops it"
