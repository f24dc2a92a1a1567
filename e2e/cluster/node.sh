# shellcheck shell=bash
# The part of init.sh that turns the control plane into a cluster that runs pods.

MAX_PODS=48
MAX_CONTAINER_MEMORY=10G
MAX_CONTAINER_PROCESSES=4096

# The kubelet would set these for the whole machine, so it is shown the values that it wants.
mask_kernel_settings() {
  local setting file
  for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    [ -e "/proc/sys/${setting%=*}" ] || continue
    file=$(mktemp -p /run)
    echo "${setting#*=}" >"$file"
    mount --bind "$file" "/proc/sys/${setting%=*}"
  done
}

# containerd puts every container under k8s.io, so one cap there keeps the pods from taking the machine down.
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

# No OOM score is lowered here or in kube-proxy, because root in a sandbox often may not.
write_node_configuration() {
  mkdir cni
  jq -n --arg gateway "$NODE_ADDRESS" '{cniVersion: "1.0.0", name: "pods", plugins: [{
    type: "bridge", bridge: "cni0", isGateway: true, hairpinMode: true,
    ipam: {type: "host-local", ranges: [[{subnet: "10.244.0.0/16", $gateway}]], routes: [{dst: "0.0.0.0/0"}]}
  }]}' >cni/pods.conflist
  cat >containerd.toml <<END
version = 2
# Outlives the cluster, so that images are unpacked once.
root = "$CACHE/images"
[plugins."io.containerd.internal.v1.opt"]
path = "/run/containerd-opt"
[plugins."io.containerd.grpc.v1.cri"]
disable_apparmor = true
restrict_oom_score_adj = true
sandbox_image = "localhost/pause:1"
cni = { bin_dir = "$CLUSTER_TOOLS/lib/cni", conf_dir = "$RUN/cni" }
END
  cat >kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
authentication:
  x509: {clientCAFile: "$RUN/ca.crt"}
maxPods: $MAX_PODS
clusterDomain: cluster.local
clusterDNS: [$NODE_ADDRESS]
resolvConf: /dev/null
# The machine is not the kubelet's to manage, and an image that it collected could not be pulled again.
cgroupsPerQOS: false
enforceNodeAllocatable: []
evictionHard: {memory.available: 100Mi}
failSwapOn: false
imageGCHighThresholdPercent: 100
oomScoreAdj: 0
volumePluginDir: /run/volume-plugins
END
  cat >Corefile <<END
.:53 {
  kubernetes cluster.local in-addr.arpa {
    kubeconfig "$KUBECONFIG" local
  }
}
END
}

start_node() {
  mount --make-rshared /
  private_directories /var/log /var/lib/cni /var/lib/kubelet
  mask_kernel_settings
  cap_containers
  echo 1 >/proc/sys/net/ipv4/ip_forward
  write_node_configuration
  daemon containerd --config=containerd.toml
  start_scheduler default-scheduler test-scheduler
  daemon kube-proxy --kubeconfig=kubeconfig --cluster-cidr=10.244.0.0/16 --conntrack-max-per-core=0 --oom-score-adj=0
  daemon coredns -conf Corefile
  wait_until 60 ctr version || fail "containerd did not start; see $RUN/log/containerd"
  daemon kubelet --kubeconfig=kubeconfig --config=kubelet.yaml --node-ip="$NODE_ADDRESS"
  { kubectl wait node/node0 --for=create --timeout=60s && kubectl wait node/node0 --for=condition=Ready --timeout=60s; } ||
    fail "the node is not ready; see $RUN/log/kubelet"
}
