#!/usr/bin/env bash
# Runs JobSet and the operator as Deployments, from their manifests.
set -euo pipefail
# shellcheck source=e2e/cluster/env.sh
source "$(dirname "$0")/env.sh"
# shellcheck source=e2e/cluster/manifests.sh
source "$HARNESS/manifests.sh"

step "Deploying JobSet $JOBSET_VERSION"
apply_jobset 1
"$HARNESS/images.sh" load

step "Deploying Trainyard"
earlier=$(kubectl -n "$OPERATOR_NAMESPACE" get deployment "$OPERATOR" --ignore-not-found -o name)
apply_trainyard 2
if [ -n "$earlier" ]; then
  # A new image has the old one's name, so nothing else would replace the pods.
  kubectl -n "$OPERATOR_NAMESPACE" rollout restart "$earlier" >/dev/null
  wait_for_rollout "$OPERATOR_NAMESPACE" "$OPERATOR"
fi
wait_for_trainyard
apply_runtimes
wait_for_jobset
