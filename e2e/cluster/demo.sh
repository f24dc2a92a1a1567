#!/usr/bin/env bash
# Trains examples/torch.yaml on the running cluster, and shows the job's states and each rank's log.
set -euo pipefail
# shellcheck source=e2e/cluster/env.sh
source "$(dirname "$0")/env.sh"

EXAMPLE=$CHECKOUT/examples/torch.yaml
JOB=$(kubectl create --dry-run=client -f "$EXAMPLE" -o jsonpath='{.metadata.name}')
PODS=jobset.sigs.k8s.io/jobset-name=$JOB
declare -A followed=()
shown=

follow_new_pods() {
  local pod
  for pod in $(kubectl get pods -l "$PODS" --field-selector 'status.phase!=Pending' -o name); do
    [ -z "${followed[$pod]:-}" ] || continue
    kubectl logs --follow --prefix "$pod" &
    followed[$pod]=yes
  done
}

has_ended() {
  local state
  state=$(kubectl get trainjob "$JOB" -o jsonpath='{.status.state}')
  if [ "$state" != "$shown" ]; then
    step "TrainJob $JOB is $state"
    shown=$state
  fi
  follow_new_pods
  [[ $state =~ ^(Complete|Failed|Misconfigured)$ ]]
}

trap 'jobs -pr | xargs -r kill' EXIT
step "Submitting examples/torch.yaml"
kubectl delete trainjob "$JOB" --ignore-not-found --cascade=foreground
kubectl apply -f "$EXAMPLE"
wait_until 300 has_ended || true
if [ "$shown" != Complete ]; then
  kubectl describe trainjob "$JOB" | sed -n '/^Status:/,$p'
  kubectl get pods -l "$PODS"
  fail "the job did not complete"
fi
wait
kubectl get trainjob "$JOB"
step "The cluster still runs; 'make cluster-down' stops it"
