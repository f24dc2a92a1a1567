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
  [ "$CONTENDER" != trainer-unlimited ] || lift_rate_limit
  [ "$CONTENDER" = floor ] || start_deployment
  apply_runtimes
  [ "$CONTENDER" != trainer-unlimited ] || grep -q "\"qps\":$UNLIMITED" "$RUN/log/deployment" ||
    fail "Kubeflow Trainer does not log that its rate limit is lifted"
}

lift_rate_limit() {
  kubectl -n "$OPERATOR_NAMESPACE" get configmap kubeflow-trainer-config -o json | jq -r '.data[]' | as_json |
    jq --argjson rate "$UNLIMITED" '.clientConnection = {qps: $rate, burst: $rate} |
      {data: {"controller_manager_config.yaml": tojson}}' |
    kubectl -n "$OPERATOR_NAMESPACE" patch configmap kubeflow-trainer-config --patch-file=/dev/stdin >/dev/null
}

# Runs what the operator's Deployment says, be that Trainyard or Kubeflow Trainer, with its arguments and configuration.
start_deployment() {
  local root=$RUN/deployment program=/trainyard container arguments path
  container=$(kubectl -n "$OPERATOR_NAMESPACE" get deployment "$OPERATOR" -o jsonpath='{.spec.template.spec.containers[0]}')
  mapfile -t arguments < <(jq -r '.args[]' <<<"$container")
  umask 022
  operator_root "$root"
  if [[ $(jq -r .image <<<"$container") == */trainer-controller-manager:* ]]; then
    program=/trainer-controller-manager
    cp "$TRAINER/bin$program" "$root/"
  fi
  for path in $(jq -r '.volumeMounts[] | select(.name | endswith("config")) |
    .mountPath + if .subPath then "" else "/controller_manager_config.yaml" end' <<<"$container"); do
    kubectl -n "$OPERATOR_NAMESPACE" get configmap kubeflow-trainer-config -o json | jq -r '.data[]' |
      install -D -m 644 /dev/stdin "$root$path"
  done
  join_as_operator "$root"
  launch_in_root deployment "$root" "$program" "${arguments[@]}"
  wait_until 120 contender_answers "$root" "$program" &>/dev/null ||
    fail "$program does not answer: $(tail -n 5 "$RUN/log/deployment")"
}

# contender_answers ROOT PROGRAM
contender_answers() {
  # Trainyard reads its certificate itself. Polling for it would take a core from the start that is being timed.
  [ "$2" = /trainyard ] || copy_certificate "$1" || return
  operator_is_ready && trainyard_answers
}
