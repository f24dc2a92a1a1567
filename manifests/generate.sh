#!/usr/bin/env bash
# Writes the single-file manifest, and the chart's copies of what Kustomize builds from.
#
#   generate.sh [DIRECTORY]    into DIRECTORY in place of manifests/
set -euo pipefail
# shellcheck source=e2e/cluster/env.sh
source "$(dirname "$0")/../e2e/cluster/env.sh"
"$HARNESS/install.sh" manifests

OUT=$(realpath "${1:-$CHECKOUT/manifests}")
CHART=$OUT/helm/trainyard
cd "$CHECKOUT"

header() {
  echo "# Generated from $1 by \`make generate\`. Do not edit."
}

# build DIRECTORY FILE leaves FILE as it is if Kustomize fails.
build() {
  local objects
  objects=$(kubectl kustomize "$1")
  printf '%s\n' "$(header "$1")" "$objects" >"$2"
}

build config/ "$OUT/trainyard.yaml"

rm -rf "$CHART/base" "$CHART/templates/crds"
mkdir -p "$CHART/base" "$CHART/templates/crds"
build manifests/monitoring/ "$CHART/base/monitoring.yaml"

for file in config/*.yaml manifests/cert-manager/certificates.yaml manifests/node-taints/rbac-nodes.yaml; do
  case ${file##*/} in
    kustomization.yaml | namespace.yaml) ;;
    # This copy gets no header, which would end up in the ConfigMap.
    configuration.yaml) cp "$file" "$CHART/base/" ;;
    *) { header "$file" && cat "$file"; } >"$CHART/base/${file##*/}" ;;
  esac
done

# The CRDs are templates, because Helm never upgrades what is in crds/. Deleting a CRD would delete every job.
for file in config/crds/*.yaml; do
  [ "${file##*/}" != kustomization.yaml ] || continue
  {
    header "$file"
    sed -e '1{/^#/d}' -e 's/{{/{{ "{{" }}/g' -e 's|^metadata:$|&\n  annotations:\n    helm.sh/resource-policy: keep|' "$file"
  } >"$CHART/templates/crds/${file##*/}"
done
