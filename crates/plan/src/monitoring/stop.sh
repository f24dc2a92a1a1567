#!/bin/sh
# The preStop hook. The kubelet signals only process 1, and neither a shell nor mpirun gives the ranks their time.
#
# So this sends SIGTERM to the ranks, or to the launcher that handles it for them, and waits until they have ended.
# Process 1 gets its own SIGTERM only then. Each process gets at most one.

SIGTERM_BIT=$((1 << 14))
SIGVTALRM_BIT=$((1 << 25))
# This matches the command `trap`, its action in any quotes, and a list of signals that has SIGTERM.
TRAP="trap +(-- +)?('[^']*'|\"([^\"\\\\]|\\\\.)*\"|[^ ;'\"])+( +[a-z0-9]+)* +(TERM|SIGTERM|15)([^a-z0-9]|\$)"
signalled=' '

# Sets name, parent, ignored and caught. It fails for a process that has ended.
read_process() {
  read -r line 2>/dev/null <"/proc/$1/stat" || return
  name=${line#*(}
  name=${name%)*}
  # shellcheck disable=SC2086
  set -- ${line##*) }
  parent=$2 ignored=${31} caught=${32}
  [ "$1" != Z ]
}

# bash catches every signal for a trap on EXIT, so only its script shows whether it has one for SIGTERM too.
has_handler() {
  [ $((caught & SIGTERM_BIT)) != 0 ] || return
  [ $((caught & SIGVTALRM_BIT)) != 0 ] || return 0
  set -- "/proc/$1/cmdline" "/proc/$1/fd/255"
  [ -f "$2" ] || set -- "$1"
  cat "$@" 2>/dev/null | tr '\0\n\t' ';; ' | grep -aEiq "$TRAP"
}

is_torchrun() {
  case $name in python* | torchrun | pt_elastic) ;; *) return 1 ;; esac
  tr '\0' '\n' 2>/dev/null <"/proc/$1/cmdline" | head -n 3 | grep -Eqx '(.*/)?torchrun|torch\.distributed\.run'
}

# is_wanted PID PARENT_NAME. A program that reads a pipe, such as tee, must stay to pass on the ranks' last lines.
is_wanted() {
  [ $((ignored & SIGTERM_BIT)) = 0 ] && [ "$name" != ssh ] || return
  case $2 in mpi) return ;; esac
  has_handler "$1" || [ "$reach" != handlers ] || return
  has_handler "$1" || [ ! -p "/proc/$1/fd/0" ] || return
  case $(readlink "/proc/$1/exe") in
    */python*) ! grep -qs trainyard_main "/proc/$1/cmdline" ;;
    *sh | */busybox) has_handler "$1" || [ "$reach" = all ] ;;
    *) [ "$reach" = all ] ;;
  esac
}

# visit PID PARENT_KIND succeeds if there is something to wait for in this process or below it.
visit() {
  read_process "$1" || return
  case $signalled in *" $1 "*) return ;; esac
  # A torchrun that still imports gets its signal once it has a handler. As process 1 it would miss it until then.
  ! is_torchrun "$1" || has_handler "$1" || return 0
  case $name in
    # If mpirun or its daemon ends, the ranks on other pods are killed. Both end by themselves after the last rank.
    mpirun | mpiexec | orterun | prterun | prte | orted | prted) visit_children "$1" mpi || : ;;
    sshd* | tini* | dumb-init | catatonit) visit_children "$1" other ;;
    *)
      if [ "$2" != mpi ] || [ "$name" != ssh ]; then
        has_handler "$1" || ! visit_children "$1" "$2" || return 0
      fi
      [ "$1" != 1 ] && read_process "$1" && is_wanted "$1" "$2" && kill -s TERM "$1" 2>/dev/null || return
      signalled="$signalled$1 "
      kill -s CONT "$1" 2>/dev/null || :
      ;;
  esac
}

# A shell has no local variables, so the result is kept in the third argument.
visit_children() {
  set -- "$1" "$2" 1
  for pair in $family; do
    case $pair in "$1":*) ! visit "${pair#*:}" "$2" || set -- "$1" "$2" 0 ;; esac
  done
  return "$3"
}

# sweep ranks|all|handlers
sweep() {
  reach=$1 family=
  for directory in /proc/[0-9]*; do
    ! read_process "${directory#/proc/}" || family="$family $parent:${directory#/proc/}"
  done
  visit 1 other
}

# Other programs are signalled only if no rank is known, since a rank may need them for its checkpoint.
sweep ranks || sweep all || exit 0
# The shell goes on. A torchrun that it starts now gets the signal too, and a step such as an upload does not.
while sleep 0.2 && sweep handlers; do :; done
