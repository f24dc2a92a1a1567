# shellcheck shell=bash
# The parts of init.sh and processes.sh that start the nodes, and that make one fail.

MAX_CONTAINER_MEMORY=10G
MAX_CONTAINER_PROCESSES=4096

# containerd puts every container of every node under k8s.io, so one cap there keeps the pods from taking the machine down.
cap_containers() {
  local root=/sys/fs/cgroup
  if [ -e $root/cgroup.subtree_control ]; then
    echo +memory +pids >$root/cgroup.subtree_control
    mkdir -p $root/k8s.io
    echo "$MAX_CONTAINER_MEMORY" >$root/k8s.io/memory.max
    echo "$MAX_CONTAINER_PROCESSES" >$root/k8s.io/pids.max
  else
    mkdir -p $root/{memory,pids}/k8s.io
    echo "$MAX_CONTAINER_MEMORY" >$root/memory/k8s.io/memory.limit_in_bytes
    echo "$MAX_CONTAINER_PROCESSES" >$root/pids/k8s.io/pids.max
  fi
}

# Runs in init.sh. The nodes share one network, and so one kube-proxy.
start_nodes() {
  local node
  cap_containers
  echo 1 >/proc/sys/net/ipv4/ip_forward
  cat >Corefile <<END
.:53 {
  kubernetes cluster.local in-addr.arpa {
    kubeconfig "$KUBECONFIG" local
  }
}
END
  for node in "${NODES[@]}"; do
    # A test fills this to have the kubelet evict a pod, which would otherwise take the machine's whole disk.
    mkdir -p "$node/var/lib/kubelet"
    mount -t tmpfs -o mode=755,size=2g tmpfs "$node/var/lib/kubelet"
    "$HARNESS/node.sh" "$node" >"log/$node" 2>&1 &
    echo $! >"$node.inner.pid"
  done
  start_scheduler default-scheduler
  daemon coredns -conf Corefile
  # No OOM score is lowered, because root in a sandbox often may not.
  daemon kube-proxy --kubeconfig=kubeconfig --hostname-override=node0 --cluster-cidr=10.244.0.0/16 \
    --conntrack-max-per-core=0 --oom-score-adj=0
  for node in "${NODES[@]}"; do wait_for_node "$node"; done
}

wait_for_node() {
  wait_until 120 is_ready "$1" &>/dev/null || fail "$1 is not ready; see $RUN/log/kubelet-$1"
}

# A Node stays Ready for a while after a crash, so its kubelet must answer too.
is_ready() {
  [ "$(kubectl get node "$1" -o 'jsonpath={.status.conditions[?(@.type=="Ready")].status}')" = True ] &&
    kubectl get --raw "/api/v1/nodes/$1/proxy/healthz"
}

# Prints the id, inside the cluster, of a node's process 1.
first_process_of() {
  in_cluster pgrep --oldest --parent "$(<"$RUN/$1.inner.pid")"
}

# signal_kubelet NODE SIGNAL
signal_kubelet() {
  in_cluster pkill --signal "$2" --parent "$(first_process_of "$1")" --exact kubelet
}

# Its containers run on, as when a node is cut off from the control plane.
freeze_node() {
  signal_kubelet "$1" STOP
}

thaw_node() {
  signal_kubelet "$1" CONT
  wait_for_node "$1"
}

# As in a power cut, all its processes end at once, and only its disk is left.
kill_node() {
  local first
  first=$(first_process_of "$1")
  in_cluster kill -s KILL "$first"
  wait_until 60 has_ended "$(<"$RUN/$1.inner.pid")" || fail "$1 does not end"
  rm "$RUN/$1.inner.pid"
}

start_node() {
  [ -e "$RUN/$1.inner.pid" ] || launch "$1" env TRAINYARD_CACHE="$CACHE" "$HARNESS/node.sh" "$1"
  wait_for_node "$1"
}
