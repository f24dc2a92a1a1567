#!/usr/bin/env bash
# One node: a kubelet and a containerd, with mounts and processes of their own. It runs inside the cluster's namespaces.
#
#   node.sh NAME
set -euo pipefail
# shellcheck source=e2e/cluster/env.sh
source "$(dirname "$0")/env.sh"

NODE=$1
# What survives a reboot of the node is here.
DISK=$RUN/$NODE
ADDRESS=$(node_address "$NODE")
# The cluster takes three times as many.
MAX_PODS=16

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

mount_directories() {
  local directory
  for directory in /run/containerd /run/netns /var/lib/cni; do
    mkdir -p "$directory"
    mount -t tmpfs -o mode=755 tmpfs "$directory"
  done
  for directory in /var/log /var/lib/kubelet; do
    mkdir -p "$directory" "$DISK$directory"
    mount --bind "$DISK$directory" "$directory"
  done
  mount --make-rshared /
}

# Unpacked layers never change, so the node links to those of the store, and copies only containerd's databases.
link_images() {
  local snapshots=io.containerd.snapshotter.v1.overlayfs
  mkdir -p images/$snapshots/snapshots
  cp -r --link "$IMAGE_STORE/io.containerd.content.v1.content" images/
  cp -r "$IMAGE_STORE/io.containerd.metadata.v1.bolt" images/
  cp "$IMAGE_STORE/$snapshots/metadata.db" images/$snapshots/
  ln -s "$IMAGE_STORE/$snapshots"/snapshots/* images/$snapshots/snapshots/
}

# No OOM score is lowered, because root in a sandbox often may not.
write_configuration() {
  mkdir -p cni
  jq -n --arg gateway "$NODE_ADDRESS" --arg pods "10.244.10${NODE#node}" '{cniVersion: "1.0.0", name: "pods", plugins: [{
    type: "bridge", bridge: "cni0", hairpinMode: true,
    ipam: {type: "host-local", routes: [{dst: "0.0.0.0/0", gw: $gateway}],
      ranges: [[{subnet: "10.244.0.0/16", rangeStart: "\($pods).1", rangeEnd: "\($pods).254", $gateway}]]}
  }]}' >cni/pods.conflist
  cat >containerd.toml <<END
version = 2
root = "$DISK/images"
grpc = { address = "/run/$NODE.sock" }
[plugins."io.containerd.internal.v1.opt"]
path = "/run/containerd/opt"
[plugins."io.containerd.grpc.v1.cri"]
disable_apparmor = true
restrict_oom_score_adj = true
sandbox_image = "localhost/pause:1"
cni = { bin_dir = "$CLUSTER_TOOLS/lib/cni", conf_dir = "$DISK/cni" }
END
  cat >kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
address: $ADDRESS
healthzPort: 0
containerRuntimeEndpoint: unix:///run/$NODE.sock
authentication:
  x509: {clientCAFile: "$RUN/ca.crt"}
maxPods: $MAX_PODS
clusterDomain: cluster.local
clusterDNS: [$NODE_ADDRESS]
resolvConf: /dev/null
# The machine is not the kubelet's to manage, and an image that it collected could not be pulled again.
cgroupsPerQOS: false
enforceNodeAllocatable: []
evictionHard: {memory.available: 100Mi, nodefs.available: 1Gi}
evictionPressureTransitionPeriod: 1s
failSwapOn: false
imageGCHighThresholdPercent: 100
oomScoreAdj: 0
volumePluginDir: /run/volume-plugins
# Tests wait for a changed Secret to reach its pod, and for a full emptyDir to be noticed.
syncFrequency: 15s
volumeStatsAggPeriod: 10s
END
}

[ "$(</proc/sys/kernel/hostname)" = control-plane ] || fail "only the cluster's own scripts may start a node"
# When process 1 ends, the kernel ends all the node's containers.
(($$ == 1)) || exec unshare --mount --uts --pid --mount-proc --fork --kill-child "$0" "$@"

echo "$NODE" >/proc/sys/kernel/hostname
mkdir -p "$DISK"
cd "$DISK"
mount_directories
mask_kernel_settings
[ -d images ] || link_images
write_configuration
containerd --config=containerd.toml >>"$RUN/log/containerd-$NODE" 2>&1 &
wait_until 60 ctr --address "/run/$NODE.sock" version || fail "containerd did not start; see $RUN/log/containerd-$NODE"
# Each kubelet sees the cgroups of all nodes, and would spend much of a core on their statistics.
kubelet --kubeconfig="$RUN/kubeconfig" --config=kubelet.yaml --node-ip="$ADDRESS" --housekeeping-interval=60s \
  >>"$RUN/log/kubelet-$NODE" 2>&1 &
wait
