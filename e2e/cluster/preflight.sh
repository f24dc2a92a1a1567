#!/usr/bin/env bash
# Names everything that the cluster needs and this machine lacks, before any work starts.
set -euo pipefail
# shellcheck source=e2e/cluster/env.sh
source "$(dirname "$0")/env.sh"

missing=()

# need PROGRAM WHERE_FROM
need() {
  command -v "$1" >/dev/null || missing+=("$1: $2")
}

check_rust() {
  local wanted found
  command -v cargo >/dev/null || return 0
  wanted=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$CHECKOUT/Cargo.toml")
  found=$(cargo --version | cut -d' ' -f2)
  printf '%s\n' "$wanted" "$found" | sort --check=quiet --version-sort ||
    missing+=("Rust $wanted or later, not $found: run 'rustup update'")
}

check_privileges() {
  if ((EUID != 0)); then
    missing+=("root: run 'sudo -E env \"PATH=\$PATH\" make ...'")
  elif command -v unshare >/dev/null && ! unshare --net --mount --uts --pid --fork --mount-proc true 2>/dev/null; then
    missing+=("the right to make namespaces: in a container, add --privileged")
  elif runs_pods && [ ! -w /sys/fs/cgroup/memory ] && [ ! -w /sys/fs/cgroup/cgroup.subtree_control ]; then
    missing+=("a writable /sys/fs/cgroup with the memory controller: in a container, add --privileged")
  fi
}

check_room() {
  local place=$CACHE wanted_gib=22
  [ ! -e "$JOBSET/.complete" ] || return 0
  until [ -d "$place" ]; do place=$(dirname "$place"); done
  (($(df --output=avail --block-size=1G "$place" | tail -n 1) >= wanted_gib)) ||
    missing+=("$wanted_gib GiB free for $CACHE: make room, or set TRAINYARD_CACHE to another directory")
}

[ "$(uname -sm)" = "Linux x86_64" ] || fail "the local cluster needs Linux on x86-64, and this is $(uname -sm)"
need cargo "install Rust from https://rustup.rs"
need cc "install gcc or clang"
need micromamba "see https://mamba.readthedocs.io"
for program in unshare nsenter setsid flock; do need "$program" "install util-linux"; done
need apt-get "the harness installs Debian packages, so it needs Debian or Ubuntu"
check_rust
check_privileges
check_room
if ! is_running && (: <>"/dev/tcp/127.0.0.1/$API_PORT") 2>/dev/null; then
  missing+=("port $API_PORT of 127.0.0.1: free it, or move the cluster with TRAINYARD_API_PORT")
fi

((${#missing[@]} == 0)) || fail "the local cluster needs$(printf '\n  - %s' "${missing[@]}")"
