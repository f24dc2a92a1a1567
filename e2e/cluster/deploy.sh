#!/usr/bin/env bash
# Runs JobSet and the operator as Deployments, from their manifests.
set -euo pipefail
# shellcheck source=e2e/cluster/env.sh
source "$(dirname "$0")/env.sh"
# shellcheck source=e2e/cluster/manifests.sh
source "$HARNESS/manifests.sh"

# wait_for_rollout NAMESPACE DEPLOYMENT
wait_for_rollout() {
  kubectl -n "$1" rollout status "deployment/$2" --timeout=180s >/dev/null && return
  kubectl -n "$1" describe pods >&2
  fail "deployment $2 did not become ready"
}

step "Deploying JobSet $JOBSET_VERSION"
apply_jobset
wait_for_rollout jobset-system jobset-controller-manager
wait_for_jobset

step "Deploying Trainyard"
earlier=$(kubectl -n "$OPERATOR_NAMESPACE" get deployment "$OPERATOR" --ignore-not-found -o name)
apply_trainyard
# A new image has the old one's name, so nothing else would replace the pod.
[ -z "$earlier" ] || kubectl -n "$OPERATOR_NAMESPACE" rollout restart "$earlier" >/dev/null
wait_for_rollout "$OPERATOR_NAMESPACE" "$OPERATOR"
wait_for_trainyard
