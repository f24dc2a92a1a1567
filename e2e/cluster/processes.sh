#!/usr/bin/env bash
# Runs JobSet and the operator as plain processes beside the cluster, where tests can stop them at once, and causes faults.
#
#   processes.sh deploy
#   processes.sh install|uninstall trainer|older-trainer|helm|release|coscheduling|volcano
#   processes.sh start|stop jobset|operator|kueue|trainer|deployment|coscheduling|volcano|flaky|prometheus
#   processes.sh stop older-trainer
#   processes.sh start|stop apiserver|controller-manager
#   processes.sh start|launch|stop|drain|freeze|thaw replica-DIGIT
#   processes.sh freeze|thaw controller-manager
#   processes.sh freeze|thaw|kill|start node0|node1|node2
#   processes.sh expire trainjobs
#   processes.sh expose operator
#   processes.sh kill|join|withdraw operator|replica-DIGIT
#
# "trainer" is Kubeflow Trainer. Its controller takes the place of the operator, which must be stopped.
# "older-trainer" is its v2.1. To uninstall it is to deploy Trainyard over its objects.
# "release" is Trainyard's last release. To uninstall it is to upgrade from it.
# "deployment" is the benchmark's contender.
set -euo pipefail
# shellcheck source=e2e/cluster/env.sh
source "$(dirname "$0")/env.sh"
# shellcheck source=e2e/cluster/manifests.sh
source "$HARNESS/manifests.sh"
# shellcheck source=e2e/cluster/peers.sh
source "$HARNESS/peers.sh"
# shellcheck source=e2e/cluster/gangs.sh
source "$HARNESS/gangs.sh"
# shellcheck source=e2e/cluster/platform.sh
source "$HARNESS/platform.sh"
# shellcheck source=e2e/cluster/nodes.sh
source "$HARNESS/nodes.sh"
# shellcheck source=e2e/cluster/contenders.sh
source "$HARNESS/contenders.sh"

IMAGE_ROOT=$RUN/operator

# launch NAME COMMAND... The recorded id is the one inside the cluster's namespaces.
launch() {
  # shellcheck disable=SC2016
  in_cluster setsid env -i PATH="$PATH" bash -c '"$@" & echo $! >"$0"' "$RUN/$1.inner.pid" "${@:2}" \
    </dev/null >>"$RUN/log/$1" 2>&1
}

has_ended() {
  ! in_cluster grep -qs '^State:.[^Z]' "/proc/$1/status"
}

# stop NAME [SIGNAL]
stop() {
  local pid
  pid=$(cat "$RUN/$1.inner.pid" 2>/dev/null) || return 0
  has_ended "$pid" || in_cluster kill -s "${2:-TERM}" "$pid"
  wait_until 60 has_ended "$pid" || fail "$1 did not stop on SIGTERM"
  rm "$RUN/$1.inner.pid"
}

# on_loopback PORT points a list of webhook configurations at a process.
on_loopback() {
  jq --rawfile ca "$RUN/ca.crt" --arg port "$1" \
    '.items[].webhooks[].clientConfig |= {url: "https://127.0.0.1:\($port)\(.service.path)", caBundle: ($ca | @base64)}'
}

configure_jobset() {
  local kind
  certificate tls /CN=jobset 2>/dev/null
  cat >"$RUN/jobset.yaml" <<END
apiVersion: config.jobset.x-k8s.io/v1alpha1
kind: Configuration
webhook: {port: 9444, certDir: "$RUN"}
internalCertManagement: {enable: false}
leaderElection: {leaderElect: false}
metrics: {bindAddress: "0"}
health: {healthProbeBindAddress: ":8082"}
END
  for kind in mutatingwebhookconfiguration validatingwebhookconfiguration; do
    kubectl get "$kind" -l app.kubernetes.io/name=jobset -o json | on_loopback 9444 | kubectl replace -f - >/dev/null
  done
}

start_jobset() {
  launch jobset "$JOBSET/bin/jobset" --kubeconfig="$RUN/kubeconfig" --config="$RUN/jobset.yaml"
  wait_for_jobset
}

# What its pod would have: the image's files, the Configuration, a token, and a place behind the Service.
configure_operator() {
  umask 022
  operator_root "$IMAGE_ROOT"
  install -m 644 "$CHECKOUT/config/configuration.yaml" "$IMAGE_ROOT/"
  join_as_operator "$IMAGE_ROOT"
}

# join_as_operator ROOT
join_as_operator() {
  local secrets=$1/var/run/secrets/kubernetes.io/serviceaccount
  install -D -m 644 "$RUN/ca.crt" "$secrets/ca.crt"
  printf %s "$OPERATOR_NAMESPACE" >"$secrets/namespace"
  kubectl -n "$OPERATOR_NAMESPACE" create token "$OPERATOR" --duration=720h >"$secrets/token"
  endpoint operator 9443 10443
}

# endpoint NAME WEBHOOK_PORT REPORTS_PORT puts a process behind the Service.
endpoint() {
  kubectl apply -f - >/dev/null <<END
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: $1, namespace: $OPERATOR_NAMESPACE, labels: {kubernetes.io/service-name: $OPERATOR}}
addressType: IPv4
endpoints: [{addresses: [$NODE_ADDRESS], conditions: {ready: true}}]
ports: [{name: webhook-server, port: $2}, {name: status-server, port: $3}, {name: replica-1, port: $3}, {name: replica-2, port: $3}]
END
}

# The API server's proxy reads the older kind, Endpoints, and follows only an address that a pod has. So a pod that
# never runs stands in for the process. This lasts until the controller manager restarts.
expose_operator() {
  kubectl -n "$OPERATOR_NAMESPACE" apply --server-side --force-conflicts -f - >/dev/null <<END
apiVersion: v1
kind: Pod
metadata: {name: stand-in}
spec:
  schedulerName: none
  serviceAccountName: $OPERATOR
  securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
  containers:
    - {name: none, image: none, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}
---
apiVersion: v1
kind: Endpoints
metadata: {name: $OPERATOR}
subsets:
  - addresses: [{ip: $NODE_ADDRESS, targetRef: {kind: Pod, name: stand-in, namespace: $OPERATOR_NAMESPACE}}]
    ports: [{name: status-server, port: 10443}]
END
  kubectl -n "$OPERATOR_NAMESPACE" patch pod stand-in --subresource=status >/dev/null \
    --patch "status: {podIP: $NODE_ADDRESS, podIPs: [{ip: $NODE_ADDRESS}]}"
}

# answers PORT PATH
answers() {
  printf 'GET %s HTTP/1.0\r\n\r\n' "$2" | in_cluster socat - "TCP:127.0.0.1:$1,shut-none" | grep '^HTTP/1.. 200'
}

operator_is_ready() {
  answers 8081 /readyz
}

# launch_in_root NAME ROOT COMMAND...
launch_in_root() {
  local port=443
  if [[ $1 == replica-* && -e $RUN/flaky.inner.pid ]]; then port=$FLAKY_PORT; fi
  launch "$1" env KUBERNETES_SERVICE_HOST="$NODE_ADDRESS" KUBERNETES_SERVICE_PORT=$port RUST_LOG="${RUST_LOG:-info}" \
    HOSTNAME="$1" POD_IP="$NODE_ADDRESS" "$IMAGE_VARIABLE" chroot --userspec=65532:65532 "${@:2}"
}

start_operator() {
  launch_in_root operator "$IMAGE_ROOT" /trainyard run --config=/configuration.yaml
  wait_until 60 operator_is_ready &>/dev/null || fail "the operator is not ready: $(tail -n 5 "$RUN/log/operator")"
  wait_for_trainyard
}

deploy() {
  step "Starting JobSet $JOBSET_VERSION and ${CONTENDER:-Trainyard} as plain processes"
  stop operator
  if [ ! -e "$RUN/jobset.inner.pid" ]; then
    allow_namespaces_without_pods
    apply_jobset 0
    configure_jobset
    start_jobset
  fi
  if [ -n "$CONTENDER" ]; then deploy_contender; else deploy_operator; fi
}

deploy_operator() {
  apply_trainyard 0
  allow_unguarded_namespaces
  configure_operator
  start_operator
  apply_runtimes
}

case "${1:-} ${2:-}" in
  "deploy ") deploy ;;
  "install trainer" | "uninstall trainer" | "install helm" | "uninstall helm" | "install release" | "uninstall release")
    "$1_$2"
    ;;
  "install older-trainer" | "uninstall older-trainer") "$1_older_trainer" ;;
  "install coscheduling" | "install volcano" | "uninstall coscheduling" | "uninstall volcano") "$1_gang_crds" "$2" ;;
  "start jobset" | "start operator" | "start kueue" | "start trainer" | "start deployment" | "start coscheduling" | "start volcano")
    [ -e "$RUN/$2.inner.pid" ] || "start_$2"
    ;;
  "start flaky" | "start prometheus" | "expire trainjobs" | "expose operator") "$1_$2" ;;
  "start apiserver" | "stop apiserver" | "start controller-manager" | "stop controller-manager") "$1_kubernetes" "kube-$2" ;;
  "stop jobset" | "stop operator" | "stop trainer" | "stop older-trainer" | "stop deployment" | "stop replica-"?) stop "$2" ;;
  "stop kueue") stop_kueue ;;
  "stop coscheduling" | "stop volcano" | "stop flaky" | "stop prometheus" | "kill operator" | "kill replica-"?) stop "$2" KILL ;;
  "start replica-"? | "launch replica-"? | "join replica-"?) "$1_replica" "${2#*-}" ;;
  "drain replica-"?) signal "$2" TERM ;;
  "freeze replica-"?) signal "$2" STOP ;;
  "thaw replica-"?) signal "$2" CONT ;;
  "freeze controller-manager") signal "kube-$2" STOP ;;
  "thaw controller-manager") signal "kube-$2" CONT ;;
  "freeze node"[0-2] | "thaw node"[0-2] | "kill node"[0-2] | "start node"[0-2]) "$1_node" "$2" ;;
  "join operator") endpoint operator 9443 10443 ;;
  "withdraw operator" | "withdraw replica-"?) kubectl -n "$OPERATOR_NAMESPACE" delete endpointslice "$2" --ignore-not-found ;;
  *) fail "usage: processes.sh ACTION NAME; the top of that file lists them" ;;
esac
