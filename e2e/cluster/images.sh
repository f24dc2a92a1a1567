#!/usr/bin/env bash
# Makes the local images from tarballs and loads them into the node, with no Docker and no registry.
set -euo pipefail
# shellcheck source=e2e/cluster/env.sh
source "$(dirname "$0")/env.sh"

WORK=$RUN/image-parts

# load NAME CONFIG_JSON LAYER... Writes the archive that `docker save` would.
load() {
  local name=$1 config=$2 layer layers=() digests=()
  rm -rf "$WORK/archive"
  mkdir "$WORK/archive"
  for layer in "${@:3}"; do
    layers+=("layer-${#layers[@]}.tar")
    ln -s "$layer" "$WORK/archive/${layers[-1]}"
    digests+=("sha256:$(openssl dgst -sha256 -r "$layer" | cut -d' ' -f1)")
  done
  jq -n --argjson config "$config" \
    '{os: "linux", architecture: "amd64", $config, rootfs: {type: "layers", diff_ids: $ARGS.positional}}' \
    --args "${digests[@]}" >"$WORK/archive/config.json"
  jq -n --arg name "$name" '[{RepoTags: [$name], Config: "config.json", Layers: $ARGS.positional}]' \
    --args "${layers[@]}" >"$WORK/archive/manifest.json"
  tar -C "$WORK/archive" --dereference -cf - manifest.json config.json "${layers[@]}" |
    in_cluster ctr --namespace k8s.io images import - >/dev/null
}

# The node keeps its images, so one that is made of cached layers is loaded only when they or its settings change.
load_cached() {
  local mark
  mark=$(cache_entry images/loaded "$@")
  [ ! -e "$mark" ] || return 0
  step "Loading $1"
  load "$@"
  touch "$mark"
}

rm -rf "$WORK"
mkdir "$WORK"
load_cached localhost/pause:1 '{"Entrypoint": ["/bin/sleep", "2147483647"]}' "$BUSYBOX_LAYER/layer.tar"
load_cached localhost/busybox:1 '{"Cmd": ["/bin/sh"], "Env": ["PATH=/bin:/usr/bin"]}' "$BUSYBOX_LAYER/layer.tar"
load_cached localhost/ml:1 '{"Cmd": ["bash"], "WorkingDir": "/workspace", "Env": ["PATH=/opt/ml/bin:/usr/bin:/usr/sbin"]}' \
  "$ML_LAYERS/debian.tar" "$ML_LAYERS/python.tar"
for name in mpi4 mpi5; do
  load_cached "localhost/$name:1" '{"Cmd": ["bash"], "Env": ["PATH=/opt/mpi/bin:/usr/bin:/usr/sbin"]}' \
    "$ML_LAYERS/debian.tar" "$MPI_LAYERS/$name.tar"
done

step "Loading the images of JobSet and the operator"
tar -C "$JOBSET/bin" --mode=755 -cf "$WORK/jobset.tar" --transform s/jobset/manager/ jobset
load "localhost/jobset:$JOBSET_VERSION" '{"Entrypoint": ["/manager"], "User": "65532:65532"}' "$WORK/jobset.tar"
operator_root "$WORK/operator"
tar -C "$WORK/operator" -cf "$WORK/operator.tar" .
load localhost/trainyard:dev '{"Entrypoint": ["/trainyard-run"], "Cmd": ["run"], "User": "65532:65532"}' "$WORK/operator.tar"
rm -r "$WORK"
