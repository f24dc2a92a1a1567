# shellcheck shell=bash
# The part of processes.sh that installs the CRDs of the two gang schedulers, and runs the schedulers.

# install_gang_crds NAME
install_gang_crds() {
  kubectl apply --server-side -f "$GANG_CRDS/$1" >/dev/null
  wait_for_crds
}

# uninstall_gang_crds NAME
uninstall_gang_crds() {
  kubectl delete -f "$GANG_CRDS/$1" >/dev/null
}

start_coscheduling() {
  cat >"$RUN/coscheduling.yaml" <<END
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
clientConnection: {kubeconfig: "$RUN/kubeconfig"}
leaderElection: {leaderElect: false}
profiles:
  - schedulerName: coscheduling
    plugins: {multiPoint: {enabled: [{name: Coscheduling}], disabled: [{name: PrioritySort}]}}
END
  launch coscheduling "$GANG_SCHEDULERS/bin/coscheduling" --config="$RUN/coscheduling.yaml" --secure-port=0
}

# The scheduler alone. Volcano's controller would open the queues.
start_volcano() {
  local queue
  launch volcano env DEBUG_SOCKET_DIR="$RUN" "$GANG_SCHEDULERS/bin/volcano" --kubeconfig="$RUN/kubeconfig" \
    --leader-elect=false --cache-dumper=false
  for queue in root default; do
    wait_until 60 kubectl patch queues.scheduling.volcano.sh "$queue" --subresource=status --type=merge \
      --patch '{"status": {"state": "Open"}}' &>/dev/null || fail "Volcano made no queues: $(tail -n 5 "$RUN/log/volcano")"
  done
}
