# shellcheck shell=bash
# The part of processes.sh that sets up a new control plane for the benchmark. Each contender gets its own manifests,
# and all get the same runtimes.

UNLIMITED=100000

deploy_contender() {
  case $CONTENDER in
    floor) kubectl apply -k "$CHECKOUT/config/crds" ;;
    trainyard) kubectl apply -k "$CHECKOUT/config" ;;
    trainer | trainer-unlimited) kubectl apply --server-side -k "$TRAINER/manifests/overlays/manager" ;;
    *) fail "TRAINYARD_CONTENDER must be floor, trainyard, trainer or trainer-unlimited" ;;
  esac >/dev/null
  wait_for_crds
  kubectl apply -k "$CHECKOUT/manifests/local" >/dev/null
  [ "$CONTENDER" != trainer-unlimited ] || lift_rate_limit
  [ "$CONTENDER" = floor ] || start_deployment
  [ "$CONTENDER" != trainer-unlimited ] || grep -q "\"qps\":$UNLIMITED" "$RUN/log/deployment" ||
    fail "Kubeflow Trainer does not log that its rate limit is lifted"
}

lift_rate_limit() {
  kubectl -n "$OPERATOR_NAMESPACE" get configmap kubeflow-trainer-config -o json | jq -r '.data[]' | as_json |
    jq --argjson rate "$UNLIMITED" '.clientConnection = {qps: $rate, burst: $rate} |
      {data: {"controller_manager_config.yaml": tojson}}' |
    kubectl -n "$OPERATOR_NAMESPACE" patch configmap kubeflow-trainer-config --patch-file=/dev/stdin >/dev/null
}
