#!/usr/bin/env bash
# Fills the cache with the programs and image layers that the project needs.
#
#   install.sh demo             Kubernetes, containerd, JobSet, and the busybox and machine-learning images
#   install.sh cluster          those, and the MPI images
#   install.sh tests            those, Kueue, Kubeflow Trainer and its clients, the PodGroup CRDs, Helm, Prometheus
#                               and the last release
#   install.sh bench            Kubernetes, JobSet and Kubeflow Trainer
#   install.sh schedulers       the schedulers of Volcano and scheduler-plugins
#   install.sh manifests        kubectl, jq, Helm and Prometheus
#   install.sh pythons          each Python that the probe is tested in; prints their directory
#   install.sh lint             the linters; prints their directory
set -euo pipefail
# shellcheck source=e2e/cluster/env.sh
source "$(dirname "$0")/env.sh"
# shellcheck source=e2e/cluster/mpi-image.sh
source "$HARNESS/mpi-image.sh"

# once DIRECTORY WHAT BUILDER runs BUILDER DIRECTORY unless an earlier run got to its end.
once() {
  [ ! -e "$1/.complete" ] || return 0
  mkdir -p "$CACHE"
  (
    flock 8
    [ ! -e "$1/.complete" ] || exit 0
    step "Installing $2 (first time only)"
    rm -rf "$1"
    report_progress "$2" 8>&- &
    trap 'kill $!' EXIT
    "$3" "$1" >&2
    touch "$1/.complete"
  ) 8>"$1.lock"
}

# Most builders print nothing for minutes.
report_progress() {
  local ticks=0
  while sleep 1; do
    ((++ticks % 30)) || step "Still installing ${1%%,*}"
  done
}

conda_env() {
  micromamba create --yes --quiet --root-prefix "$CACHE/mamba" --override-channels --channel conda-forge --prefix "$@"
}

# host_packages PROGRAM_OR_FILE=PACKAGE... Only for packages that start no service and change no setting.
host_packages() {
  local pair missing=()
  for pair; do
    command -v "${pair%=*}" >/dev/null || [ -f "${pair%=*}" ] || missing+=("${pair#*=}")
  done
  ((${#missing[@]} > 0)) || return 0
  step "Installing ${missing[*]} with apt"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -yqq --no-install-recommends "${missing[@]}" >/dev/null
}

lint_tools() {
  conda_env "$1" "${LINT_PACKAGES[@]}"
}

pythons() {
  local version
  for version in "${PYTHON_VERSIONS[@]}"; do
    conda_env "$1/$version" "python=$version"
  done
}

cluster_tools() {
  conda_env "$1" "${CLUSTER_PACKAGES[@]}"
}

# conda-forge's Prometheus lacks promtool. Debian's is unpacked, not installed: the package would start a service.
platform_tools() {
  conda_env "$1" "${PLATFORM_PACKAGES[@]}"
  mmdebstrap --quiet --variant=extract --include=prometheus "$DEBIAN_RELEASE" "$1/root"
  mv "$1"/root/usr/bin/{prometheus,promtool} "$1/bin/"
  rm -r "$1/root"
}

client_tools() {
  conda_env "$1" "${CLIENT_PACKAGES[@]}"
  "$1/bin/python" -m pip install --quiet --no-cache-dir --root-user-action=ignore "$SDK_PACKAGE"
  # It pins an older SDK.
  "$1/bin/python" -m venv "$1/mcp"
  "$1/mcp/bin/python" -m pip install --quiet --no-cache-dir "$MCP_PACKAGE"
}

# Unpacked, not installed: the package would start a service, and replace Docker's containerd.
containerd_programs() {
  mkdir -p "$1/bin"
  mmdebstrap --quiet --variant=extract --include=containerd "$DEBIAN_RELEASE" "$1/root"
  mv "$1"/root/usr/bin/{containerd,containerd-shim-runc-v2,ctr} "$1/bin/"
  rm -r "$1/root"
}

busybox_layer() {
  local root=$1/root applet
  mkdir -p "$1"
  mmdebstrap --quiet --variant=extract --include=busybox "$DEBIAN_RELEASE" "$root"
  for applet in $(chroot "$root" /bin/busybox --list); do
    [ -e "$root/bin/$applet" ] || ln -s busybox "$root/bin/$applet"
  done
  install -d -m 1777 "$root/tmp"
  tar -C "$root" --exclude=./dev --exclude=./usr/share --exclude=./var/cache --exclude=gconv -cf "$1/layer.tar" .
  rm -r "$root"
}

ml_layers() {
  local prefix=$1/root/opt/ml
  mkdir -p "$1"
  mmdebstrap --quiet --variant=essential "$DEBIAN_RELEASE" "$1/debian.tar"
  conda_env "$prefix" --relocate-prefix /opt/ml "${ML_CONDA_PACKAGES[@]}"
  "$prefix/bin/python" -m pip install --quiet --no-cache-dir --root-user-action=ignore "${ML_PIP_PACKAGES[@]}" "${TUNE_PACKAGES[@]}"
  # pip writes the path that it was run from.
  sed -i '1s|.*|#!/opt/ml/bin/python|' "$prefix"/bin/{tune,accelerate}
  tar -C "$1/root" -cf "$1/python.tar" opt
  rm -r "$1/root"
}

# go_in DIRECTORY ARGUMENT...
go_in() {
  [ -d "$1/go" ] || conda_env "$1/go" "$GO_PACKAGE"
  env -u GOROOT CGO_ENABLED=0 GOBIN="$1/bin" GOPATH="$CACHE/go" GOCACHE="$CACHE/go/build" GOFLAGS=-modcacherw \
    "$1/go/bin/go" "${@:2}"
}

# go_program DIRECTORY PACKAGE@VERSION
go_program() {
  go_in "$1" install -ldflags=-s "$2" 2>&1 | sed '/^go: downloading /d'
  rm -r "$1/go"
}

# JobSet's Go module holds both the controller and its manifests.
jobset_controller() {
  go_program "$1" "sigs.k8s.io/jobset@$JOBSET_VERSION"
  cp -r "$CACHE/go/pkg/mod/sigs.k8s.io/jobset@$JOBSET_VERSION/config" "$1/config"
}

trainer_controller() {
  go_program "$1" "github.com/kubeflow/trainer/v2/cmd/trainer-controller-manager@$TRAINER_VERSION"
  cp -r --no-preserve=mode "$CACHE/go/pkg/mod/github.com/kubeflow/trainer/v2@$TRAINER_VERSION/manifests" "$1/"
  # They would fetch JobSet, which the cluster has.
  sed -i '/third-party\/jobset/d' "$1/manifests/overlays/manager/kustomization.yaml"
}

older_trainer_controller() {
  TRAINER_VERSION=$OLDER_TRAINER_VERSION trainer_controller "$1"
}

kueue_controller() {
  go_program "$1" "sigs.k8s.io/kueue/cmd/kueue@$KUEUE_VERSION"
  cp -r "$CACHE/go/pkg/mod/sigs.k8s.io/kueue@$KUEUE_VERSION/config" "$1/config"
}

gang_crds() {
  go_in "$1" mod download "$VOLCANO_MODULE" "$SCHEDULER_PLUGINS_MODULE"
  cp -r --no-preserve=mode "$CACHE/go/pkg/mod/$VOLCANO_MODULE/config/crd/volcano/bases" "$1/volcano"
  cp -r --no-preserve=mode "$CACHE/go/pkg/mod/$SCHEDULER_PLUGINS_MODULE/config/crd/bases" "$1/coscheduling"
  rm -r "$1/go"
}

# Both modules replace others, which go install refuses. Volcano's refers to a directory that it does not hold.
gang_schedulers() {
  go_in "$1" mod download "$VOLCANO_MODULE" "$SCHEDULER_PLUGINS_MODULE"
  cp -r --no-preserve=mode "$CACHE/go/pkg/mod/$VOLCANO_MODULE" "$1/source"
  go_in "$1" -C "$1/source" mod edit -replace "volcano.sh/apis=volcano.sh/apis@${VOLCANO_MODULE#*@}"
  go_in "$1" -C "$1/source" build -mod=mod -ldflags=-s -o "$1/bin/volcano" ./cmd/scheduler
  go_in "$1" -C "$CACHE/go/pkg/mod/$SCHEDULER_PLUGINS_MODULE" build -ldflags=-s -o "$1/bin/coscheduling" ./cmd/scheduler
  rm -r "$1/go" "$1/source"
}

# Its dependencies are built where installed.sh builds the same ones.
last_release() {
  mkdir -p "$1/source"
  git -C "$CHECKOUT" archive "$RELEASE_COMMIT" | tar -C "$1/source" -x
  CARGO_BUILD_BUILD_DIR=$CACHE/installed/build env --chdir="$1/source" \
    cargo install --quiet --locked --debug --root "$1" --path crates/cli --bin trainyard
}

kubernetes() {
  host_packages ip=iproute2 pgrep=procps iptables=iptables mmdebstrap=mmdebstrap \
    /usr/share/keyrings/debian-archive-keyring.gpg=debian-archive-keyring
  once "$CLUSTER_TOOLS" "Kubernetes $KUBERNETES_VERSION" cluster_tools
}

for_manifests() {
  kubernetes
  once "$PLATFORM_TOOLS" "Helm and Prometheus" platform_tools
}

jobset() {
  once "$JOBSET" "JobSet $JOBSET_VERSION, about 4 minutes" jobset_controller
}

for_demo() {
  kubernetes
  once "$CONTAINERD" containerd containerd_programs
  once "$BUSYBOX_LAYER" "the busybox image" busybox_layer
  once "$ML_LAYERS" "the machine-learning image, about 2 minutes" ml_layers
  jobset
}

for_cluster() {
  for_demo
  once "$MPI_LAYERS" "the two MPI images" mpi_layers
}

for_bench() {
  kubernetes
  jobset
  once "$TRAINER" "Kubeflow Trainer $TRAINER_VERSION, about 3 minutes" trainer_controller
  once "$CLIENT_TOOLS" "the Kubeflow SDK and kubeflow-mcp" client_tools
}

for_tests() {
  for_cluster
  for_manifests
  for_bench
  once "$KUEUE" "Kueue $KUEUE_VERSION, about 5 minutes" kueue_controller
  once "$OLDER_TRAINER" "Kubeflow Trainer $OLDER_TRAINER_VERSION, about 4 minutes" older_trainer_controller
  once "$GANG_CRDS" "the CRDs of Volcano and scheduler-plugins" gang_crds
  once "$RELEASE" "the release $RELEASE_COMMIT, about 4 minutes" last_release
}

case ${1:-} in
  demo | cluster | tests | bench | manifests) "for_$1" ;;
  schedulers) once "$GANG_SCHEDULERS" "two gang schedulers, about 8 minutes" gang_schedulers ;;
  pythons)
    once "$PYTHONS" "${#PYTHON_VERSIONS[@]} versions of Python" pythons
    echo "$PYTHONS"
    ;;
  lint)
    once "$LINT_TOOLS" "the linters" lint_tools
    echo "$LINT_TOOLS/bin"
    ;;
  *) fail "usage: install.sh demo|cluster|tests|bench|schedulers|manifests|pythons|lint" ;;
esac
