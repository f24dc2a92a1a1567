#!/usr/bin/env bash
# Makes the local images from tarballs, with no Docker and no registry.
#
#   images.sh store   unpack those whose layers are installed, once, into the store that all nodes start from
#   images.sh load    give the running nodes the operator's, and any that were stored after they started
set -euo pipefail
# shellcheck source=e2e/cluster/env.sh
source "$(dirname "$0")/env.sh"

TRAINER_IMAGE=ghcr.io/kubeflow/trainer/trainer-controller-manager:$TRAINER_VERSION
ML_CONFIG='{"Cmd": ["bash"], "WorkingDir": "/workspace", "Env": ["PATH=/opt/ml/bin:/usr/bin:/usr/sbin"]}'

# archive NAMES CONFIG_JSON LAYER... prints the archive that `docker save` would.
archive() {
  local directory layer layers=() digests=()
  directory=$(mktemp -d -p "$WORK")
  for layer in "${@:3}"; do
    layers+=("layer-${#layers[@]}.tar")
    ln -s "$layer" "$directory/${layers[-1]}"
    digests+=("sha256:$(openssl dgst -sha256 -r "$layer" | cut -d' ' -f1)")
  done
  jq -n --argjson config "$2" \
    '{os: "linux", architecture: "amd64", $config, rootfs: {type: "layers", diff_ids: $ARGS.positional}}' \
    --args "${digests[@]}" >"$directory/config.json"
  jq -n --arg names "$1" '[{RepoTags: ($names | split(" ")), Config: "config.json", Layers: $ARGS.positional}]' \
    --args "${layers[@]}" >"$directory/manifest.json"
  tar -C "$directory" --dereference -cf - manifest.json config.json "${layers[@]}"
}

# controller NAME PROGRAM
controller() {
  local layer
  layer=$(mktemp -p "$WORK")
  tar -C "${2%/*}" --mode=755 -cf "$layer" --transform 's/.*/manager/' "${2##*/}"
  archive "$1" '{"Entrypoint": ["/manager"], "User": "65532:65532"}' "$layer"
}

# with_home NAME CONFIG_JSON LAYER... adds a home with a package in it, which other users cannot write to.
with_home() {
  local root
  root=$(mktemp -d -p "$WORK")
  install -D -m 644 <(echo 'NAME = "in_home"') "$root/home/user/.local/lib/python3.12/site-packages/in_home.py"
  tar -C "$root" --mode=a+rX -cf "$root/home.tar" home
  archive "$1" "$(jq '.Env += ["HOME=/home/user"]' <<<"$2")" "${@:3}" "$root/home.tar"
}

# image NAME prints its archive.
image() {
  case $1 in
    localhost/pause:1) archive "$1" '{"Entrypoint": ["/bin/sleep", "2147483647"]}' "$BUSYBOX_LAYER/layer.tar" ;;
    localhost/busybox:1) archive "$1" '{"Cmd": ["/bin/sh"], "Env": ["PATH=/bin:/usr/bin"]}' "$BUSYBOX_LAYER/layer.tar" ;;
    localhost/ml:1) archive "$1" "$ML_CONFIG" "$ML_LAYERS"/{debian,python}.tar ;;
    localhost/ml-home:1) with_home "$1" "$ML_CONFIG" "$ML_LAYERS"/{debian,python}.tar ;;
    localhost/busybox-home:1)
      with_home "$1" '{"Entrypoint": ["sh", "-c"], "Env": ["PATH=/bin:/usr/bin"]}' "$BUSYBOX_LAYER/layer.tar"
      ;;
    localhost/mpi?:1)
      archive "$1" '{"Cmd": ["bash"], "Env": ["PATH=/opt/mpi/bin:/usr/bin:/usr/sbin"]}' \
        "$ML_LAYERS/debian.tar" "$MPI_LAYERS/$(basename "$1" :1).tar"
      ;;
    localhost/jobset:*) controller "$1" "$JOBSET/bin/jobset" ;;
    "$TRAINER_IMAGE") controller "$1" "$TRAINER/bin/trainer-controller-manager" ;;
  esac
}

installed_images() {
  printf '%s\n' localhost/{pause,busybox,ml}:1 "localhost/jobset:$JOBSET_VERSION"
  [ ! -e "$MPI_LAYERS/.complete" ] || printf '%s\n' localhost/{mpi4,mpi5,ml-home,busybox-home}:1
  [ ! -e "$TRAINER/.complete" ] || echo "$TRAINER_IMAGE"
}

# import_missing CTR... gives a containerd the images that it lacks.
import_missing() {
  local name present
  present=$("$@" images list --quiet)
  for name in $(installed_images); do
    ! grep -qxF "$name" <<<"$present" || continue
    step "Unpacking the image $name"
    image "$name" | "$@" images import - >/dev/null
  done
}

store() {
  [ "$(installed_images)" != "$(cat "$IMAGE_STORE/names" 2>/dev/null)" ] || return 0
  unshare --mount --pid --mount-proc --fork --kill-child "$0" fill-store
  installed_images >"$IMAGE_STORE/names"
}

# Runs in namespaces of its own, with a containerd that runs no container.
fill_store() {
  mount -t tmpfs tmpfs /run
  printf '%s\n' 'version = 2' 'disabled_plugins = ["io.containerd.grpc.v1.cri", "io.containerd.internal.v1.opt"]' \
    >/run/containerd.toml
  containerd --config=/run/containerd.toml --root="$IMAGE_STORE" --log-level=fatal &
  wait_until 60 ctr version &>/dev/null || fail "containerd did not start"
  import_missing ctr --namespace k8s.io
  kill $!
  wait $!
}

# load_into CTR...
load_into() {
  import_missing "$@"
  "$@" images import "$WORK/image.tar" >/dev/null
}

load() {
  local node state process loading=()
  state=$(installed_images && stat -c '%n %y' "$BINARY")
  [ "$state" != "$(cat "$RUN/loaded" 2>/dev/null)" ] || return 0
  step "Loading the operator's image"
  operator_root "$WORK/operator"
  strip "$WORK/operator/trainyard"
  tar -C "$WORK/operator" --mtime=@0 --sort=name -cf "$WORK/operator.tar" .
  # The second name is the one that the tests of docs/migration.md give it.
  archive 'localhost/trainyard:dev localhost/trainyard:test' \
    '{"Entrypoint": ["/trainyard"], "Cmd": ["run"], "User": "65532:65532", "Env": ["'"$IMAGE_VARIABLE"'"]}' \
    "$WORK/operator.tar" >"$WORK/image.tar"
  for node in "${NODES[@]}"; do
    load_into in_cluster ctr --address "/run/$node.sock" --namespace k8s.io &
    loading+=($!)
  done
  for process in "${loading[@]}"; do wait "$process"; done
  echo "$state" >"$RUN/loaded"
}

WORK=$(mktemp -d -p "$CACHE" image-parts.XXXX)
trap 'rm -r "$WORK"' EXIT
case ${1:-} in
  store | load) "$1" ;;
  fill-store) (($$ == 1)) && fill_store ;;
  *) fail "usage: images.sh store|load" ;;
esac
