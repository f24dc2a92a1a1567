#!/usr/bin/env bash
# A real Kubernetes of three nodes, in namespaces of its own.
#
#   cluster.sh up [demo]          start it, or bring a running one's operator up to date; for the demo, with no MPI images
#   cluster.sh down               stop it
#   cluster.sh during COMMAND...  run COMMAND against a new one whose controllers are plain processes, and then stop it
#   cluster.sh exec COMMAND...    run COMMAND inside its network, where pods and Services can be reached
#   cluster.sh near COMMAND...    the same among the host's files and processes, for the benchmark
set -euo pipefail
# shellcheck source=e2e/cluster/env.sh
source "$(dirname "$0")/env.sh"

# prepare PURPOSE does everything slow first, so that no compiler runs beside a new cluster.
prepare() {
  "$HARNESS/preflight.sh"
  # Side by side, one uses the cores while the other downloads or links.
  "$HARNESS/install.sh" "$1" &
  build_operator || { wait && return 1; }
  wait $!
  lock
  ! runs_pods || "$HARNESS/images.sh" store 9>&-
}

build_operator() {
  step "Building the operator"
  cd "$CHECKOUT"
  if [ "$PROFILE" = release ]; then
    cargo build --locked --release --package trainyard
  else
    # Cargo makes the program for its tests, from the same artifacts as all other tests.
    cargo test --locked --no-run --test cli
  fi
}

# Daemons close the descriptor, or the lock would last as long as they do.
lock() {
  mkdir -p "$CACHE"
  exec 9>"$CACHE/lock"
  flock --nonblock 9 || { step "Waiting for another run that uses the cluster" && flock 9; }
}

# background NAME COMMAND... The command line must hold $RUN, by which recorded_pid knows it.
background() {
  setsid "${@:2}" </dev/null >"$RUN/log/$1" 2>&1 9>&- &
  echo $! >"$RUN/$1.pid"
  disown
}

has_booted_or_died() {
  [ -e "$RUN/ready" ] || ! kill -0 "$(<"$RUN/namespaces.pid")" 2>/dev/null
}

boot() {
  down
  step "Starting Kubernetes $KUBERNETES_VERSION"
  rm -rf "$RUN"
  install -d -m 700 "$RUN" "$RUN/log"
  background namespaces env -i PATH="$PATH" HOME="$RUN" TRAINYARD_CACHE="$CACHE" TRAINYARD_CONTENDER="$CONTENDER" \
    unshare --net --mount --uts --pid --mount-proc --fork --kill-child "$HARNESS/init.sh" "$RUN"
  wait_until 300 has_booted_or_died || true
  [ -e "$RUN/ready" ] || fail "the cluster did not start. $RUN/log/namespaces ends:"$'\n'"$(tail -n 5 "$RUN/log/namespaces")"
  # From inside $RUN, since a socket's path may have only 107 bytes.
  background forward env --chdir="$RUN" socat -lf "$RUN/log/forward" \
    "TCP-LISTEN:$API_PORT,bind=127.0.0.1,fork,reuseaddr,nodelay,backlog=128" UNIX-CONNECT:api.sock
}

grant_access() {
  mkdir -p "$ACCESS/bin"
  ln -sf "$CLUSTER_TOOLS/bin/kubectl" "$ACCESS/bin/"
  ln -sfn "$CLIENT_TOOLS" "$ACCESS/client"
  ln -sfn "$RUN/log" "$ACCESS/log"
  install -m 600 -o "${SUDO_UID:-$EUID}" <(sed "s/:443\$/:$API_PORT/" "$RUN/kubeconfig") "$KUBECONFIG"
  wait_until 10 kubectl get --raw /readyz &>/dev/null || fail "the API server cannot be reached on port $API_PORT"
}

up() {
  { is_running && [ -e "$RUN/ready" ] && recorded_pid forward >/dev/null; } || boot
  grant_access
}

is_gone() {
  ! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

# Keeps the logs.
down() {
  local pid init
  if pid=$(recorded_pid forward); then
    # Its group: it has a child for each connection.
    kill -KILL -- "-$pid"
  fi
  if pid=$(recorded_pid namespaces); then
    step "Stopping the cluster"
    init=$(pgrep --oldest --parent "$pid") || init=$pid
    kill -KILL "$init"
    # Process 1 of a namespace ends last.
    wait_until 60 is_gone "$pid" || fail "process $init of the cluster does not end"
  fi
  if [ -d "$RUN" ]; then
    # With about ten cgroups of dead containers left, the next kubelet times out. rmdir spares those in use.
    find /sys/fs/cgroup -depth -type d -path '*/k8s.io/*' -exec rmdir {} + 2>/dev/null || true
  fi
  rm -f "$RUN"/{ready,*.pid} "$KUBECONFIG"
}

# The forwarded port costs more for each call than an operator does. Until the cluster stops, the host has no access.
near() {
  local first
  first=$(first_process)
  cat "$RUN/kubeconfig" >"$KUBECONFIG"
  TRAINYARD_PROC=/proc/$first/root/proc nsenter --target "$first" --net "$@"
}

case ${1:-} in
  up)
    prepare "${2:-cluster}"
    trap down EXIT
    up
    "$HARNESS/deploy.sh"
    trap - EXIT
    step "The cluster is ready; 'make cluster-down' stops it"
    printf 'export KUBECONFIG=%q PATH=%q:%s\n' "$KUBECONFIG" "$ACCESS/bin" "\$PATH"
    ;;
  down)
    [ ! -d "$RUN" ] || [ -w "$RUN" ] || fail "only root can stop the cluster"
    down
    ;;
  during)
    if runs_pods; then prepare tests; else prepare bench; fi
    trap down EXIT
    down
    up
    "$HARNESS/processes.sh" deploy 9>&-
    "${@:2}" 9>&-
    ;;
  exec) in_cluster "${@:2}" ;;
  near) near "${@:2}" ;;
  *) fail "usage: cluster.sh up [demo] | down | during COMMAND... | exec COMMAND... | near COMMAND..." ;;
esac
