#!/usr/bin/env bash
# Process 1 of the cluster's namespaces. When it ends, the kernel ends every process and mount in them.
set -euo pipefail
# shellcheck source=e2e/cluster/env.sh
source "$(dirname "$0")/env.sh"
# shellcheck source=e2e/cluster/nodes.sh
source "$HARNESS/nodes.sh"
# shellcheck source=e2e/cluster/stand-in.sh
source "$HARNESS/stand-in.sh"

# daemon PROGRAM ARGUMENT...
daemon() {
  "$@" >"log/$1" 2>&1 &
}

set_up_network() {
  local node
  echo control-plane >/proc/sys/kernel/hostname
  ip link set lo up
  # A bridge with no address of its own takes that of a pod, and the others then lose their DNS server when it goes.
  ip link add cni0 address 02:00:00:00:00:01 type bridge
  for node in "${NODES[@]}"; do ip address add "$(node_address "$node")/16" dev cni0; done
  ip link set cni0 up
  ip route add 10.96.0.0/16 dev cni0
}

write_credentials() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 -subj /CN=trainyard-local \
    -keyout ca.key -out ca.crt
  certificate apiserver /CN=apiserver
  certificate admin /O=system:masters/CN=admin
  openssl genrsa -out tokens.key 2048
  kubectl config set-cluster local --server=https://127.0.0.1:443 --certificate-authority=ca.crt --embed-certs
  kubectl config set-credentials admin --client-certificate=admin.crt --client-key=admin.key --embed-certs
  kubectl config set-context local --cluster=local --user=admin
  kubectl config use-context local
}

start_control_plane() {
  # Tests count the operator's calls in the audit log.
  cat >audit.yaml <<END
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived, ResponseStarted]
rules:
  - level: Metadata
    users: ["system:serviceaccount:$OPERATOR_NAMESPACE:$OPERATOR"]
END
  daemon etcd --data-dir=/run/etcd --quota-backend-bytes=$((4 << 30))
  daemon kube-apiserver --etcd-servers=http://127.0.0.1:2379 \
    --advertise-address="$NODE_ADDRESS" --secure-port=443 --service-cluster-ip-range=10.96.0.0/16 \
    --tls-cert-file=apiserver.crt --tls-private-key-file=apiserver.key \
    --client-ca-file=ca.crt --authorization-mode=RBAC \
    --service-account-issuer=https://kubernetes.default.svc \
    --service-account-key-file=tokens.key --service-account-signing-key-file=tokens.key \
    --kubelet-client-certificate=admin.crt --kubelet-client-key=admin.key \
    --kubelet-preferred-address-types=InternalIP --enable-aggregator-routing \
    --enable-admission-plugins=OwnerReferencesPermissionEnforcement \
    --feature-gates=MutatingAdmissionPolicy=true --runtime-config=admissionregistration.k8s.io/v1beta1=true \
    --audit-policy-file=audit.yaml --audit-log-path=log/audit
  echo $! >kube-apiserver.inner.pid
  # A socket file is the only way in: no interface joins this network to the host's.
  daemon socat UNIX-LISTEN:api.sock,fork,backlog=128 TCP:127.0.0.1:443,nodelay
  wait_until 90 kubectl get --raw /readyz || fail "the API server did not start; see $RUN/log/kube-apiserver"
  daemon kube-controller-manager --kubeconfig=kubeconfig --leader-elect=false --secure-port=0 \
    --service-account-private-key-file=tokens.key --root-ca-file=ca.crt --kube-api-qps=100 --kube-api-burst=200 \
    --node-monitor-grace-period=30s
  echo $! >kube-controller-manager.inner.pid
}

# start_scheduler NAME
start_scheduler() {
  jq -n --arg name "$1" '{apiVersion: "kubescheduler.config.k8s.io/v1", kind: "KubeSchedulerConfiguration",
    clientConnection: {kubeconfig: "kubeconfig"}, leaderElection: {leaderElect: false},
    profiles: [{schedulerName: $name}]}' >scheduler.json
  daemon kube-scheduler --config=scheduler.json --secure-port=0
}

(($$ == 1)) || fail "this script changes the network, so only cluster.sh may start it, in new namespaces"
cd "$RUN"
export KUBECONFIG=$RUN/kubeconfig
mount -t tmpfs -o mode=755 tmpfs /run
set_up_network
write_credentials
start_control_plane
if runs_pods; then start_nodes; else start_stand_in_node; fi
kubectl wait serviceaccount/default --for=create --timeout=60s
touch ready
# Tests end and start the daemons, so this process must outlast them all.
while true; do sleep 3600; done
