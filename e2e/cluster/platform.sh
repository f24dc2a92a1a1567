# shellcheck shell=bash
# The part of processes.sh for the tests of several replicas, of faults, of Prometheus, of Helm and of the upgrade.

FLAKY_PORT=6443

# signal NAME SIGNAL
signal() {
  in_cluster kill -s "$2" "$(<"$RUN/$1.inner.pid")"
}

# launch_replica DIGIT The replicas share an address, so the test's configuration ends each port with that digit.
launch_replica() {
  launch_in_root "replica-$1" "$IMAGE_ROOT" /trainyard run --config="/replica-$1.yaml" --zap-encoder=json \
    --shutdown-delay=15s
  wait_until 60 answers "809$1" /healthz &>/dev/null || fail "replica $1 did not start: $(tail -n 5 "$RUN/log/replica-$1")"
}

start_replica() {
  launch_replica "$1"
  wait_until 60 answers "809$1" /readyz &>/dev/null || fail "replica $1 is not ready: $(tail -n 5 "$RUN/log/replica-$1")"
}

join_replica() {
  endpoint "replica-$1" "945$1" "1045$1"
}

# stop_kubernetes NAME kills a part of the control plane, and keeps its command line.
stop_kubernetes() {
  in_cluster cat "/proc/$(<"$RUN/$1.inner.pid")/cmdline" >"$RUN/$1.arguments"
  stop "$1" KILL
}

# start_kubernetes NAME
start_kubernetes() {
  local command
  mapfile -t -d '' command <"$RUN/$1.arguments"
  launch "$1" env --chdir="$RUN" "${command[@]}"
  wait_until 90 kubectl get --raw /readyz &>/dev/null || fail "the API server does not answer"
}

# A change to the spec of a CRD has the API server forget that kind's history, and end its watches a little later.
expire_trainjobs() {
  local change
  change=$(jq -n '[{op: "add", path: "/spec/versions/0/additionalPrinterColumns/0/description", value: "\(now)"}]')
  timeout 60 kubectl get --raw '/apis/trainer.kubeflow.org/v1alpha1/trainjobs?watch=true&resourceVersion=0' | {
    read -r
    kubectl patch crd trainjobs.trainer.kubeflow.org --type=json --patch="$change"
    cat
  } >/dev/null
}

# Replicas that start from now on reach the API server through it.
start_flaky() {
  echo '{}' >"$RUN/flaky.json"
  : >"$RUN/log/flaky"
  launch flaky env --chdir="$RUN" "$CLIENT_TOOLS/bin/python" -u "$CHECKOUT/e2e/python/flaky.py" "$NODE_ADDRESS" "$FLAKY_PORT"
  wait_until 30 grep -qx listening "$RUN/log/flaky" || fail "the proxy did not start: $(tail -n 5 "$RUN/log/flaky")"
}

# It scrapes two replicas as the shipped ServiceMonitor says, but more often, and has the shipped alerts.
start_prometheus() {
  local shipped
  shipped=$(kubectl kustomize "$CHECKOUT/manifests/monitoring" | as_json)
  jq 'select(.kind == "PrometheusRule").spec' <<<"$shipped" >"$RUN/alerts.yaml"
  jq 'select(.kind == "ServiceMonitor").spec.endpoints[0] | {
    global: {scrape_interval: "1s", evaluation_interval: "1s"}, rule_files: ["alerts.yaml"],
    scrape_configs: [{
      job_name: "service-monitor", scheme, metrics_path: .path, tls_config: {insecure_skip_verify: .tlsConfig.insecureSkipVerify},
      relabel_configs: [.relabelings[] | {action, target_label: .targetLabel, replacement}],
      static_configs: [(1, 2) | {targets: ["127.0.0.1:845\(.)"], labels: {pod: "replica-\(.)"}}]}]}' \
    <<<"$shipped" >"$RUN/prometheus.yaml"
  launch prometheus prometheus --config.file="$RUN/prometheus.yaml" --web.listen-address=127.0.0.1:9090 \
    --storage.tsdb.path="$(mktemp -d "$RUN/prometheus.XXXX")"
  wait_until 60 answers 9090 /-/ready &>/dev/null || fail "Prometheus did not start: $(tail -n 5 "$RUN/log/prometheus")"
}

# Removes Trainyard with all its jobs, so that a test can install the chart.
install_helm() {
  stop operator
  kubectl delete -k "$CHECKOUT/config" >/dev/null
  "$HARNESS/images.sh" load
}

# Brings back the cluster that the other tests know.
uninstall_helm() {
  kubectl delete --ignore-not-found -k "$CHECKOUT/config" >/dev/null
  deploy
}

# Removes Trainyard with all its jobs, and installs the last release from its own manifests.
install_release() {
  stop operator
  kubectl delete -k "$CHECKOUT/config" >/dev/null
  apply_trainyard 0 "$RELEASE/source"
  umask 022
  operator_root "$IMAGE_ROOT" "$RELEASE/bin/trainyard"
  install -m 644 "$RELEASE/source/config/configuration.yaml" "$IMAGE_ROOT/"
  join_as_operator "$IMAGE_ROOT"
  start_operator
  apply_runtimes "$RELEASE/source"
}

# Takes the steps of CHANGELOG.md. The release's configuration stays, as an edited one would.
uninstall_release() {
  stop operator
  apply_trainyard 0
  allow_unguarded_namespaces
  configure_operator
  install -m 644 "$RELEASE/source/config/configuration.yaml" "$IMAGE_ROOT/"
  start_operator
  kubectl replace --force -k "$CHECKOUT/manifests/local" >/dev/null
  install -m 644 "$CHECKOUT/config/configuration.yaml" "$IMAGE_ROOT/"
}
