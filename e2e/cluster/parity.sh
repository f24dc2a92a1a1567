#!/usr/bin/env bash
# Checks that Kustomize, the Helm chart and the single file give the same objects. It needs no cluster.
# shellcheck disable=SC2016 # The dollars in single quotes are jq's.
set -euo pipefail
shopt -s inherit_errexit
# shellcheck source=e2e/cluster/env.sh
source "$(dirname "$0")/env.sh"
"$HARNESS/install.sh" manifests

export KUBECONFIG=/dev/null
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT
CHART=$CHECKOUT/manifests/helm/trainyard
FAILURES=0
cd "$WORK"

# Paths into the output of `objects`.
PATHS='
  def named($kind): .[$kind + "/kubeflow-trainer-controller-manager"];
  def deployment: named("Deployment").spec;
  def annotations: deployment.template.metadata.annotations;
  def pod: deployment.template.spec;
  def container: pod.containers[0];
  def port($name): container.ports[] | select(.name == $name);
  def service_port($name): named("Service").spec.ports[] | select(.targetPort == $name);
  def rule($kind; $resource): named($kind).rules[] | select(.resources == [$resource]);
  def secret: .["Secret/kubeflow-trainer-webhook-cert"];
  def config: .["ConfigMap/kubeflow-trainer-config"].data["controller_manager_config.yaml"];
  def endpoint: .["ServiceMonitor/trainyard"].spec.endpoints[0];
  def drop($name): del(.["ClusterRole" + ("/", "Binding/") + $name]);
  def drop_policy: del(.["ValidatingAdmissionPolicy" + ("/", "Binding/") + "kubeflow-trainer-mpi-keys"]);
  def issued_by_others: del(secret) | (rule("Role"; "secrets"),
    rule("ClusterRole"; "mutatingwebhookconfigurations", "validatingwebhookconfigurations")).verbs = ["get", "list", "watch"];
'

edit() {
  jq --sort-keys "$PATHS $1" "${@:2}"
}

to_json() {
  kubectl patch --local --filename - --type merge --patch '{}' --output json
}

# Turns YAML into one JSON object, keyed by KIND/NAME.
objects() {
  to_json | jq --slurp --sort-keys '
    if length == 0 then error("no objects") end
    | reduce .[] as $it ({}; "\($it.kind)/\($it.metadata.name)" as $key
      | if has($key) then error("\($key) comes twice") else .[$key] = $it end)'
}

kustomized() {
  kubectl kustomize "$1" | objects
}

chart() {
  helm template any "$CHART" --namespace "$OPERATOR_NAMESPACE" "$@"
}

failed() {
  printf 'FAILED: %s\n' "$*" >&2
  FAILURES=$((FAILURES + 1))
}

# same WHAT EXPECTED ACTUAL. Each hunk is headed by its object.
same() {
  diff --unified --show-function-line='^  "' --label expected --label actual "$2" "$3" >&2 || failed "$1"
}

# holds WHAT FILE CONDITION
holds() {
  edit "$3" --exit-status "$2" >/dev/null || failed "$1"
}

# chart_matches WHAT FILE ARGUMENT... allows two differences: no Namespace, and what outlives the release.
chart_matches() {
  edit 'del(.[] | select(.kind == "Namespace"))
    | (.[] | select(.kind == "CustomResourceDefinition" or .aggregationRule)).metadata.annotations["helm.sh/resource-policy"] = "keep"' \
    "$2" >expected.json
  chart "${@:3}" | objects >actual.json
  same "the chart matches Kustomize $1" expected.json actual.json
}

# Parses the configuration, and takes out the pods' checksum, which must be there exactly if it has been changed.
parsed() {
  local all text sum=
  all=$(objects)
  text=$(edit config --raw-output <<<"$all")
  # Only the shipped text has comments.
  grep -q '^ *#' <<<"$text" || sum=$(sha256sum <<<"$text")
  edit 'config = $config | if annotations["checksum/config"] // "" | . == $sum then del(annotations["checksum/config"])
    else annotations["checksum/config"] = "not that of the configuration" end' \
    --argjson config "$(to_json <<<"$text")" --arg sum "${sum%% *}" <<<"$all"
}

# starting_from ARGUMENT... sets what the next `gives` start from.
starting_from() {
  START=("$@")
  chart "$@" | parsed >start.json
}

# gives VALUES CHANGE: those values make that change, and no other.
gives() {
  edit "$2" start.json >expected.json
  chart "${START[@]}" --values - <<<"{$1}" | parsed >actual.json
  same "the values $1" expected.json actual.json
}

# refuses VALUES TEXT
refuses() {
  local said
  if said=$(chart --values - <<<"{$1}" 2>&1); then
    failed "the values $1 are accepted"
  elif [[ $said != *"$2"* ]]; then
    failed "the values $1 are refused without '$2': $said"
  fi
}

step "Generated files"
cp -r "$CHECKOUT/config" "$CHECKOUT/manifests" .
"$CHECKOUT/manifests/generate.sh" manifests
diff --recursive --unified "$CHECKOUT/manifests" manifests >&2 || failed "generated files are out of date; run 'make generate'"
[ -z "$(find "$CHART" -type l)" ] || failed "the chart has a symbolic link"
version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$CHECKOUT/Cargo.toml")
grep -qxF "appVersion: $version" "$CHART/Chart.yaml" || failed "the chart's appVersion is not $version"
helm lint --strict --quiet "$CHART" || failed "helm lint"
helm lint --strict --quiet "$CHART" --set certManager.enabled=true,monitoring.enabled=true || failed "helm lint, with all options"

step "The three forms"
kustomized config >default.json
objects <"$CHECKOUT/manifests/trainyard.yaml" >single.json
same "the single file matches Kustomize" default.json single.json
chart_matches "by default" default.json
holds "the operator alone fills in the Secret and the caBundles" default.json \
  '(secret | keys == ["apiVersion", "kind", "metadata"]) and ([.[].webhooks[]?.clientConfig.caBundle | values] == [])'

kustomized manifests/cert-manager >cert-manager.json
chart_matches "with cert-manager" cert-manager.json --set certManager.enabled=true
holds "with cert-manager, the operator cannot write the certificate" cert-manager.json '. == issued_by_others'
holds "the authority keeps its key" cert-manager.json '.["Certificate/kubeflow-trainer-ca"].spec.privateKey.rotationPolicy == "Never"'

kustomized manifests/monitoring | jq --slurp add default.json - >monitoring.json
chart_matches "with monitoring" monitoring.json --set monitoring.enabled=true

mkdir elsewhere
echo '{namespace: training, resources: [../config]}' >elsewhere/kustomization.yaml
kustomized elsewhere >elsewhere.json
chart_matches "in another namespace" elsewhere.json --namespace training
sed -i 's/^namespace: .*/namespace: training/' manifests/cert-manager/kustomization.yaml
kustomized manifests/cert-manager >elsewhere.json
chart_matches "with cert-manager in another namespace" elsewhere.json --namespace training --set certManager.enabled=true

step "OpenShift"
kustomized manifests/openshift/operator >openshift-operator.json
same "OpenShift gets the same operator" default.json openshift-operator.json
kustomized manifests/openshift/runtimes >openshift-runtimes.json
kustomized manifests/runtimes | edit 'del(.[] | select(.spec.mlPolicy.mpi))' >expected.json
same "OpenShift gets each runtime but MPI's" expected.json openshift-runtimes.json
fixed=$(jq --raw-output 'del(.[] | select(.kind == "CustomResourceDefinition")) | paths
  | select(last | IN("runAsUser", "runAsGroup", "fsGroup", "supplementalGroups")) | join(".")' openshift-*.json)
[ -z "$fixed" ] || failed "OpenShift would refuse these IDs:"$'\n'"$fixed"

step "Values"
# No value reaches the CRDs, which are slow to parse.
cp -r "$CHART" without-crds
rm -r without-crds/templates/crds
CHART=without-crds
digest=sha256:$(printf '%064d' 0)

chart >shipped.yaml
chart --set config.webhook.port=9443,config.trainyard.readLogs=true >actual.yaml
same "values that change nothing keep the configuration's text" shipped.yaml actual.yaml
chart --namespace 123 --set certManager.enabled=true,monitoring.enabled=true | objects >actual.json
holds "a namespace stays text, and reaches everything" actual.json \
  '([.. | objects | .namespace | values] | unique == ["123"]) and (tojson | contains("kubeflow-system") | not)'

starting_from
gives 'image: {repository: "example.com:5000/a/b", tag: "1.10", pullPolicy: Always}' \
  'container += {image: "example.com:5000/a/b:1.10", imagePullPolicy: "Always"}'
gives "image: {digest: '$digest'}" "container.image = \"localhost/trainyard@$digest\""
gives 'imagePullSecrets: [{name: "007"}], priorityClassName: "true", nodeSelector: {gpu: "no"}' \
  'pod += {imagePullSecrets: [{name: "007"}], priorityClassName: "true", nodeSelector: {gpu: "no"}}'
gives 'tolerations: [{key: a, value: "1e3", tolerationSeconds: 86400000}]' \
  'pod.tolerations = [{key: "a", value: "1e3", tolerationSeconds: 86400000}]'
gives 'replicas: 0' 'deployment.replicas = 0'
gives 'resources: {requests: {cpu: 1}, limits: {memory: 1Gi}}' \
  'container.resources *= {requests: {cpu: 1}, limits: {memory: "1Gi"}}'
gives 'resources: null' 'container.resources = {}'
gives 'affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: []}}' \
  'pod.affinity.nodeAffinity = {preferredDuringSchedulingIgnoredDuringExecution: []}'
gives 'affinity: {podAntiAffinity: {}}' 'pod.affinity.podAntiAffinity = {}'
gives 'podAnnotations: {a: "true", b: "{{ .Release.Name }}", c: "x: y\n---\n# z\n"}' \
  'annotations += {a: "true", b: "{{ .Release.Name }}", c: "x: y\n---\n# z\n"}'
gives 'logFormat: json' 'container.args += ["--zap-encoder=json"]'
gives 'rbac: {mpi: false}' 'drop("kubeflow-trainer-mpi-keys")'
gives 'config: {featureGates: {TrainJobStatus: true}, trainyard: {settings: {writable-home: never}}}' \
  'config *= {featureGates: {TrainJobStatus: true}, trainyard: {settings: {"writable-home": "never"}}}'
gives 'config: {trainyard: {readLogs: false}}' 'config.trainyard.readLogs = false | drop("kubeflow-trainer-log-reader")'
gives 'config: {trainyard: {nodeTaints: {enabled: true}}}' \
  "config.trainyard.nodeTaints.enabled = true | . + $(kustomized "$CHECKOUT/manifests/node-taints")"
gives 'rbac: {mpi: false}, config: {trainyard: {readLogs: false}}' \
  'config.trainyard.readLogs = false | drop("kubeflow-trainer-log-reader") | drop("kubeflow-trainer-mpi-keys") | drop_policy'
gives 'config: {webhook: {port: 2001}, statusServer: {port: 2002}}' '
  config *= {webhook: {port: 2001}, statusServer: {port: 2002}}
  | port("webhook").containerPort = 2001 | (port("status-server").containerPort, service_port("status-server").port) = 2002
  | annotations["traffic.sidecar.istio.io/excludeInboundPorts"] = "2001,2002"'
gives 'config: {metrics: {bindAddress: "[::]:2003"}, health: {healthProbeBindAddress: ":2004"}}' '
  config *= {metrics: {bindAddress: "[::]:2003"}, health: {healthProbeBindAddress: ":2004"}}
  | (port("metrics").containerPort, service_port("metrics").port) = 2003 | port("health").containerPort = 2004'
gives 'config: {metrics: {bindAddress: 0}}' 'config.metrics.bindAddress = "0" | del(port("metrics"), service_port("metrics"))'
for field in secretName webhookSecretName; do
  gives "config: {certManagement: {$field: own}}" "config.certManagement.$field"' = "own"
    | .["Secret/own"] = (secret | .metadata.name = "own") | del(secret) | rule("Role"; "secrets").resourceNames = ["own"]'
done
gives 'config: {certManagement: {enable: false}}' 'config.certManagement.enable = false | issued_by_others'
gives 'config: {leaderElection: {resourceName: own}}' \
  'config.leaderElection.resourceName = "own" | (rule("Role"; "leases").resourceNames | values) = ["own"]'
gives 'replicas: 1, config: {leaderElection: {leaderElect: false}}' \
  'config.leaderElection.leaderElect = false | deployment += {replicas: 1, strategy: {type: "Recreate"}}'

starting_from --set certManager.enabled=true,monitoring.enabled=true
holds "with cert-manager, the operator issues nothing" start.json 'config.certManagement.enable == false'
gives 'config: {certManagement: {secretName: own}}' '
  (config.certManagement.secretName, .["Certificate/kubeflow-trainer-webhook-cert"].spec.secretName,
    rule("Role"; "secrets").resourceNames[0]) = "own"'
gives 'config: {metrics: {secureServing: false}}' \
  'config.metrics.secureServing = false | endpoint.scheme = "http" | del(endpoint.tlsConfig)'
gives 'monitoring: {labels: {release: "1"}}' \
  '.["ServiceMonitor/trainyard", "PrometheusRule/trainyard", "ConfigMap/trainyard-dashboard"].metadata.labels.release = "1"'

step "Bad values"
refuses 'replicaCount: 1' replicaCount
for section in image resources affinity config rbac certManager monitoring; do
  refuses "$section: {misspelt: true}" misspelt
done
refuses 'image: {tag: 1.10}' /image/tag
refuses 'image: {tag: ""}' 'set image.tag or image.digest'
refuses 'image: {repository: "example.com/trainyard:1"}' /image/repository
refuses 'image: {digest: abc}' /image/digest
refuses 'image: {pullPolicy: always}' /image/pullPolicy
refuses 'imagePullSecrets: [registry]' /imagePullSecrets/0
refuses 'replicas: -1' /replicas
refuses 'podAnnotations: {a: true}' /podAnnotations/a
refuses 'logFormat: xml' /logFormat
refuses 'rbac: {mpi: "false"}' /rbac/mpi
refuses 'config: {trainyard: {readLogs: "false"}}' /config/trainyard/readLogs
refuses 'config: {trainyard: {settings: null}}' /config/trainyard/settings
refuses 'config: {leaderElection: {leaderElect: false}}' 'set replicas=1'
refuses 'config: {leaderElection: {resourceNamespace: other}}' resourceNamespace
refuses 'config: {webhook: {port: 8443}}' 'the same number, 8443'
refuses 'config: {statusServer: {port: 443}}' 'from 1024 to 65535'
refuses 'config: {metrics: {bindAddress: ":70000"}}' 'from 1024 to 65535'
refuses 'config: {webhook: {host: localhost}}' config.webhook.host
refuses 'config: {health: {healthProbeBindAddress: "0"}}' config.health.healthProbeBindAddress
refuses 'config: {metrics: {bindAddress: "localhost:8443"}}' config.metrics.bindAddress
refuses 'config: {certManagement: {webhookServiceName: other}}' 'another Service'
refuses 'config: {certManagement: {secretName: a, webhookSecretName: b}}' 'keep one'
refuses 'certManager: {enabled: true}, config: {certManagement: {enable: true}}' 'choose one'
refuses 'certManager: {enabled: true}, config: {certManagement: {secretName: kubeflow-trainer-ca}}' 'holds the authority'
refuses 'monitoring: {enabled: true}, config: {metrics: {bindAddress: "0"}}' 'needs the metrics'
refuses 'monitoring: {enabled: true}, config: {metrics: {auth: {enabled: true}}}' authorization.credentials

((FAILURES == 0)) || fail "$FAILURES of the checks failed"
step "Kustomize, the chart and the single file agree"
