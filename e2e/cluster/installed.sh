#!/usr/bin/env bash
# Installs the program as a user does, from a path and from a git URL, and uses it away from the checkout.
set -euo pipefail
# shellcheck source=e2e/cluster/env.sh
source "$(dirname "$0")/env.sh"

"$HARNESS/install.sh" manifests
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# What a clone would hold, with the edits that are not committed yet.
source=$CACHE/installed/source
rm -rf "$source"
mkdir -p "$source"
git -C "$CHECKOUT" ls-files -z --cached --others --exclude-standard |
  tar -C "$CHECKOUT" --null --ignore-failed-read -T - -c | tar -C "$source" -x
git -C "$source" init --quiet
git -C "$source" add --all
GIT_AUTHOR_DATE='@0 +0000' GIT_COMMITTER_DATE='@0 +0000' \
  git -C "$source" -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit --quiet -m test
cp "$CHECKOUT/examples/torch.yaml" "$work/"
cd "$work"

# install_to DIRECTORY ARGUMENT... Unoptimised, and with the dependencies of the last time.
install_to() {
  step "cargo install ${*:2}"
  CARGO_BUILD_BUILD_DIR=$CACHE/installed/build cargo install --quiet --locked --debug --root "$1" "${@:2}"
}

# says PATTERN COMMAND...
says() {
  local output
  output=$("${@:2}") || fail "${*:2} failed"
  grep -qE -- "$1" <<<"$output" || fail "${*:2} does not say $1, but: $output"
}

completes() {
  bash -c 'source <(trainyard completions bash); COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _trainyard trainyard "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"' bash trainyard "$@"
}

install_to path --path "$source/crates/cli"
install_to git --git "file://$source" trainyard
rm -rf "$source"

for root in path git; do
  ln -s trainyard "$root/bin/kubectl-trainyard"
  (
    PATH=$work/$root/bin:$PATH
    # The shipped runtimes and the CRDs must be inside it.
    says '^kind: JobSet' trainyard render -f torch.yaml
    says '1 object checked: 0 errors' kubectl trainyard check -f torch.yaml
    says '^Usage: kubectl trainyard why' kubectl trainyard why --help
    says '^Usage: trainyard run' trainyard run --help
    says '^render$' completes ren
    says '^--namespace$' completes why --nam
    says '^#compdef trainyard' trainyard completions zsh
    says '^complete -c trainyard' trainyard completions fish
  )
done
step "Both installs work"
