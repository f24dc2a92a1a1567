# shellcheck shell=bash
# The part of processes.sh that runs Kueue and Kubeflow Trainer.

# Kueue's own manifests and configuration. Its extension API would be unreachable, and hold up each namespace's deletion.
start_kueue() {
  local manifests=$RUN/kueue-manifests.json
  [ -e "$manifests" ] || kubectl kustomize "$KUEUE/config/default" 2>"$RUN/log/kustomize" | as_json >"$manifests"
  jq 'select(.kind | IN("Namespace", "CustomResourceDefinition"))' "$manifests" | kubectl apply --server-side -f - >/dev/null
  wait_for_crds
  jq -r 'select(.kind == "ConfigMap").data[]' "$manifests" | as_json |
    jq --arg certificates "$RUN" '. + {webhook: {port: 9445, certDir: $certificates}, metrics: {bindAddress: "0"},
      internalCertManagement: {enable: false}, leaderElection: {leaderElect: false},
      health: {healthProbeBindAddress: ":8083"}, featureGates: {VisibilityOnDemand: false}}' >"$RUN/kueue.yaml"
  # It insists on a certificate for the metrics that it does not serve.
  install -D -t "$RUN/kueue/etc/kueue/metrics/certs" "$RUN"/tls.{crt,key}
  install -D -t "$RUN/kueue$RUN" "$RUN"/{tls.crt,tls.key,kubeconfig,kueue.yaml} "$KUEUE/bin/kueue"
  launch kueue chroot "$RUN/kueue" "$RUN/kueue" --kubeconfig="$RUN/kubeconfig" --config="$RUN/kueue.yaml"
  jq -s '{apiVersion: "v1", kind: "List", items: map(select(.webhooks))}' "$manifests" | on_loopback 9445 |
    kubectl apply --server-side -f - >/dev/null
  wait_until 120 kueue_answers &>/dev/null || fail "Kueue's webhooks do not answer: $(tail -n 5 "$RUN/log/kueue")"
}

as_json() {
  "$CLIENT_TOOLS/bin/python" -c 'import json, sys, yaml; print(*map(json.dumps, yaml.safe_load_all(sys.stdin)))'
}

kueue_answers() {
  kubectl create --dry-run=server -f "$CHECKOUT/examples/restricted.yaml" -o json | grep kueue.x-k8s.io/manager
}

stop_kueue() {
  kubectl delete mutatingwebhookconfiguration,validatingwebhookconfiguration -l app.kubernetes.io/name=kueue >/dev/null
  stop kueue
}

# copy_certificate ROOT puts it where Kubeflow Trainer's Deployment mounts it, and fails while there is none.
# Like a kubelet it swaps a link, since the controller exits if it reads half a file.
copy_certificate() {
  local directory=$1/tmp/k8s-webhook-server/serving-certs secret version file
  secret=$(kubectl -n "$OPERATOR_NAMESPACE" get secret kubeflow-trainer-webhook-cert -o json)
  jq -e '.data["tls.crt"]' <<<"$secret" >/dev/null || return 1
  version=$(jq -r .metadata.resourceVersion <<<"$secret")
  [ "$(readlink "$directory")" != "$version" ] || return 0
  mkdir -p "${directory%/*}/$version"
  for file in tls.key tls.crt; do
    jq -r --arg file "$file" '.data[$file] | @base64d' <<<"$secret" >"${directory%/*}/$version/$file"
  done
  ln -s "$version" "$directory.new"
  mv -T "$directory.new" "$directory"
}

# launch_trainer NAME DIRECTORY runs that release's controller in the root $RUN/NAME, which has its certificate.
launch_trainer() {
  local root=$RUN/$1
  cp "$2/bin/trainer-controller-manager" "$RUN/kubeconfig" "$root/"
  cat >"$root/configuration.yaml" <<END
apiVersion: config.trainer.kubeflow.org/v1alpha1
kind: Configuration
certManagement: {enable: false}
metrics: {bindAddress: "0"}
webhook: {port: 9443, host: ""}
END
  launch "$1" chroot "$root" /trainer-controller-manager --kubeconfig=/kubeconfig --config=/configuration.yaml
}

# It has the same webhooks, so it needs only the operator's certificate.
start_trainer() {
  copy_certificate "$RUN/trainer"
  launch_trainer trainer "$TRAINER"
  wait_for_trainyard
}

# Removes Trainyard with all its jobs, and runs the older release on its own CRDs, with no webhooks.
install_older_trainer() {
  stop operator
  kubectl delete -k "$CHECKOUT/config" >/dev/null
  kubectl apply --server-side -k "$OLDER_TRAINER/manifests/base/crds" >/dev/null
  wait_for_crds
  install -D -t "$RUN/older-trainer/tmp/k8s-webhook-server/serving-certs" "$RUN"/tls.{crt,key}
  launch_trainer older-trainer "$OLDER_TRAINER"
}

uninstall_older_trainer() {
  stop older-trainer
  deploy
}

# Removes Trainyard with all its jobs, and installs Kubeflow Trainer as its own manifests do.
install_trainer() {
  stop operator
  kubectl delete -k "$CHECKOUT/config" >/dev/null
  "$HARNESS/images.sh" load
  kubectl apply --server-side -k "$TRAINER/manifests/overlays/manager" >/dev/null
  wait_for_crds
  wait_for_rollout "$OPERATOR_NAMESPACE" "$OPERATOR"
  wait_for_trainyard
  kubectl apply --server-side -k "$TRAINER/manifests/overlays/runtimes" >/dev/null
}

# Brings back the cluster that the other tests know.
uninstall_trainer() {
  kubectl delete --ignore-not-found -k "$TRAINER/manifests/overlays/manager" >/dev/null
  deploy
}
