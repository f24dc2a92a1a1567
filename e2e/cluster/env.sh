# shellcheck shell=bash disable=SC2034
# Versions, paths and small helpers that the cluster scripts share.

KUBERNETES_VERSION=1.34.3
JOBSET_VERSION=v0.12.0
TRAINER_VERSION=v2.3.0
OLDER_TRAINER_VERSION=v2.1.0
KUEUE_VERSION=v0.17.8
# The commit of the release that the upgrade test starts from.
RELEASE_COMMIT=d3f5b77
VOLCANO_MODULE=volcano.sh/volcano@v1.14.1
SCHEDULER_PLUGINS_MODULE=sigs.k8s.io/scheduler-plugins@v0.34.1-devel
# The release fixes the versions of containerd, busybox and Prometheus.
DEBIAN_RELEASE=bookworm
CLUSTER_PACKAGES=(
  "kubernetes-server=$KUBERNETES_VERSION" "kubernetes-node=$KUBERNETES_VERSION" "kubernetes-client=$KUBERNETES_VERSION"
  etcd=3.4.16 coredns=1.8.4 runc=1.4.1 cni-plugins=1.3.0 socat=1.8.1.3 jq=1.8.2 openssl=3
)
GO_PACKAGE=go-nocgo=1.26.3
LINT_PACKAGES=(shellcheck=0.11.0 ruff=0.16.9 mypy=2.3.0 cargo-deny=0.19.0)
# The probe runs in these from 3.8 on, and must leave the older ones alone.
PYTHON_VERSIONS=(2.7 3.7 3.8 3.9 3.10 3.11 3.12 3.13 3.14)
PLATFORM_PACKAGES=(kubernetes-helm=4.2.0)
MPI_PACKAGE=openmpi=5.0
OLDER_MPI_PACKAGE=openmpi=4.1
MPI_IMAGE_PACKAGES=(python=3.12 mpi4py=4 openssh=10)
# The tests submit jobs with these.
CLIENT_PACKAGES=(python=3.12 pip)
SDK_PACKAGE=kubeflow==0.5.0
MCP_PACKAGE=kubeflow-mcp==0.1.1
TUNE_PACKAGES=(torchtune==0.6.1 torchao==0.10.0)
ML_CONDA_PACKAGES=(python=3.12 pip 'pytorch=2.13.0=cpu_generic*')
ML_PIP_PACKAGES=(jax==0.10.2 xgboost-cpu==3.2.0 accelerate==1.12.0)

HARNESS=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
CHECKOUT=$(dirname "$(dirname "$HARNESS")")
export TRAINYARD_CACHE=${TRAINYARD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/trainyard}
CACHE=$TRAINYARD_CACHE

# A machine has one cluster, whichever checkout started it, because all containers share one cgroup.
RUN=$CACHE/run
ACCESS=$CHECKOUT/.cluster
API_PORT=${TRAINYARD_API_PORT:-16443}
NODES=(node0 node1 node2)
# The control plane, the cluster's DNS and the controllers that run as plain processes have node0's address.
NODE_ADDRESS=10.244.0.1
OPERATOR=kubeflow-trainer-controller-manager
OPERATOR_NAMESPACE=kubeflow-system
# The benchmark sets this to the operator that it measures. See contenders.sh.
CONTENDER=${TRAINYARD_CONTENDER:-}

# The benchmark's cluster has no kubelet, which would disturb the figures.
runs_pods() {
  [ -z "$CONTENDER" ]
}

if runs_pods; then
  PROFILE=${TRAINYARD_BUILD:-debug}
else
  PROFILE=${TRAINYARD_BUILD:-release}
fi
BINARY=${CARGO_TARGET_DIR:-$CHECKOUT/target}/$PROFILE/trainyard

# The operator gets the variable that its image would give it.
IMAGE_VARIABLE=$(sed -n 's/^ENV //p' "$CHECKOUT/Dockerfile")

# A cache entry's name carries a digest of its pins, so changing a pin rebuilds it.
cache_entry() {
  echo "$CACHE/$1-$(echo "${@:2}" | sha256sum | cut -c1-8)"
}
CLUSTER_TOOLS=$(cache_entry cluster "${CLUSTER_PACKAGES[@]}")
LINT_TOOLS=$(cache_entry lint "${LINT_PACKAGES[@]}")
PYTHONS=$(cache_entry pythons "${PYTHON_VERSIONS[@]}")
PLATFORM_TOOLS=$(cache_entry platform "${PLATFORM_PACKAGES[@]}" "$DEBIAN_RELEASE")
CLIENT_TOOLS=$(cache_entry client "${CLIENT_PACKAGES[@]}" "$SDK_PACKAGE" "$MCP_PACKAGE")
CONTAINERD=$(cache_entry containerd "$DEBIAN_RELEASE")
JOBSET=$(cache_entry jobset "$JOBSET_VERSION")
TRAINER=$(cache_entry trainer "$TRAINER_VERSION" manifests)
OLDER_TRAINER=$(cache_entry trainer "$OLDER_TRAINER_VERSION" manifests)
RELEASE=$(cache_entry release "$RELEASE_COMMIT")
KUEUE=$(cache_entry kueue "$KUEUE_VERSION")
GANG_CRDS=$(cache_entry gang-crds "$VOLCANO_MODULE" "$SCHEDULER_PLUGINS_MODULE")
GANG_SCHEDULERS=$(cache_entry gang-schedulers "$VOLCANO_MODULE" "$SCHEDULER_PLUGINS_MODULE")
BUSYBOX_LAYER=$(cache_entry busybox "$DEBIAN_RELEASE")
ML_LAYERS=$(cache_entry ml "$DEBIAN_RELEASE" "${ML_CONDA_PACKAGES[@]}" "${ML_PIP_PACKAGES[@]}" "${TUNE_PACKAGES[@]}")
MPI_LAYERS=$(cache_entry mpi "$MPI_PACKAGE" "$OLDER_MPI_PACKAGE" "${MPI_IMAGE_PACKAGES[@]}" sshd_config)
IMAGE_STORE=$(cache_entry images "$CONTAINERD" "$BUSYBOX_LAYER" "$ML_LAYERS" "$MPI_LAYERS" "$JOBSET" "$TRAINER")

export PATH=$CLUSTER_TOOLS/bin:$PLATFORM_TOOLS/bin:$CONTAINERD/bin:$PATH:/usr/sbin
export KUBECONFIG=$ACCESS/kubeconfig KUBECACHEDIR=$RUN/kubectl-cache

export TRAINYARD_STARTED=${TRAINYARD_STARTED:-$EPOCHSECONDS}

step() {
  local elapsed=$((EPOCHSECONDS - TRAINYARD_STARTED))
  printf '==> [%d:%02d] %s\n' $((elapsed / 60)) $((elapsed % 60)) "$*" >&2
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

is_running() {
  recorded_pid namespaces >/dev/null
}

# Prints the host's id of the cluster's process 1.
first_process() {
  local parent
  parent=$(recorded_pid namespaces) || fail "the cluster is not running; start it with 'make cluster-up'"
  pgrep --oldest --parent "$parent"
}

# Runs a command inside the cluster's network, mounts and processes.
in_cluster() {
  local first
  first=$(first_process) || exit
  nsenter --target "$first" --net --mount --uts --pid --wd="$PWD" env KUBECONFIG="$RUN/kubeconfig" "$@"
}

# node_address NODE
node_address() {
  echo "10.244.0.$((${1#node} + 1))"
}

# certificate NAME SUBJECT writes $RUN/NAME.crt and $RUN/NAME.key, good for each address of the control plane.
certificate() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 -subj "$2" \
    -CA "$RUN/ca.crt" -CAkey "$RUN/ca.key" -keyout "$RUN/$1.key" -out "$RUN/$1.crt" \
    -addext basicConstraints=CA:FALSE \
    -addext "subjectAltName=IP:127.0.0.1,IP:$NODE_ADDRESS,IP:10.96.0.1,DNS:kubernetes.default.svc"
}

# operator_root DIRECTORY [PROGRAM] lays out the files of the operator's image: the program and the libraries it needs.
operator_root() {
  rm -rf "$1"
  (
    umask 022
    install -D "${2:-$BINARY}" "$1/trainyard"
    ldd "$1/trainyard" | grep -o '[[:space:]]/[^ ]*' | tr -d '[:blank:]' | sort -u |
      xargs cp --parents --dereference --target-directory "$1"
  )
}
