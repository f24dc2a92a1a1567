# shellcheck shell=bash disable=SC2034
# Versions, paths and small helpers that the cluster scripts share.

KUBERNETES_VERSION=1.34.3
JOBSET_VERSION=v0.12.0
# The release fixes the versions of containerd and busybox.
DEBIAN_RELEASE=bookworm
CLUSTER_PACKAGES=(
  "kubernetes-server=$KUBERNETES_VERSION" "kubernetes-node=$KUBERNETES_VERSION" "kubernetes-client=$KUBERNETES_VERSION"
  etcd=3.4.16 coredns=1.8.4 runc=1.4.1 cni-plugins=1.3.0 socat=1.8.1.3 jq=1.8.2 openssl=3
)
GO_PACKAGE=go-nocgo=1.26.3
LINT_PACKAGES=(shellcheck=0.11.0)
ML_CONDA_PACKAGES=(python=3.12 pip 'pytorch=2.13.0=cpu_generic*')
ML_PIP_PACKAGES=(jax==0.10.2 xgboost-cpu==3.2.0)

HARNESS=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
CHECKOUT=$(dirname "$(dirname "$HARNESS")")
export TRAINYARD_CACHE=${TRAINYARD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/trainyard}
CACHE=$TRAINYARD_CACHE
# One cluster per machine, whichever checkout started it: its containers share one cgroup.
RUN=$CACHE/run
API_PORT=${TRAINYARD_API_PORT:-16443}

# A cache entry's name carries a digest of its pins, so changing a pin rebuilds it.
cache_entry() {
  echo "$CACHE/$1-$(echo "${@:2}" | sha256sum | cut -c1-8)"
}
CLUSTER_TOOLS=$(cache_entry cluster "${CLUSTER_PACKAGES[@]}")
LINT_TOOLS=$(cache_entry lint "${LINT_PACKAGES[@]}")
CONTAINERD=$(cache_entry containerd "$DEBIAN_RELEASE")
JOBSET=$(cache_entry jobset "$JOBSET_VERSION")
BUSYBOX_LAYER=$(cache_entry busybox "$DEBIAN_RELEASE")
ML_LAYERS=$(cache_entry ml "$DEBIAN_RELEASE" "${ML_CONDA_PACKAGES[@]}" "${ML_PIP_PACKAGES[@]}")

export PATH=$CLUSTER_TOOLS/bin:$CONTAINERD/bin:$PATH:/usr/sbin
export KUBECONFIG=$CHECKOUT/.cluster/kubeconfig KUBECACHEDIR=$RUN/kubectl-cache

step() {
  printf '==> %s\n' "$*" >&2
}

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# wait_until SECONDS COMMAND...
wait_until() {
  local deadline=$((SECONDS + $1))
  until "${@:2}"; do
    ((SECONDS < deadline)) || return 1
    sleep 0.2
  done
}

# recorded_pid NAME prints the id in $RUN/NAME.pid if it is still the process that we started.
recorded_pid() {
  local pid
  pid=$(cat "$RUN/$1.pid" 2>/dev/null) && grep -qsaF "$RUN" "/proc/$pid/cmdline" && echo "$pid"
}

# Runs a command inside the cluster's network, mounts and processes.
in_node() {
  local parent
  parent=$(recorded_pid node) || fail "the cluster is not running; start it with 'make cluster-up'"
  nsenter --target "$(pgrep --oldest --parent "$parent")" --net --mount --uts --pid --wd="$PWD" \
    env KUBECONFIG="$RUN/kubeconfig" "$@"
}
