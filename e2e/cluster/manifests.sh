# shellcheck shell=bash
# What goes onto the cluster, whether its controllers run as Deployments or as plain processes.

# apply_jobset REPLICAS applies JobSet's own manifests, with a CPU request that leaves a small machine room for jobs.
apply_jobset() {
  kubectl kustomize "$JOBSET/config/default" 2>"$RUN/log/kustomize" |
    sed -E "s#(image: ).*/jobset:.*#\1localhost/jobset:$JOBSET_VERSION#; s/cpu: 500m/cpu: 10m/" |
    with_replicas "$1" | kubectl apply --server-side --force-conflicts -f - >/dev/null
}

# with_replicas COUNT edits the Deployment in a stream of manifests.
with_replicas() {
  sed -E "s/^  replicas: [0-9]+\$/  replicas: $1/"
}

# apply_trainyard REPLICAS [SOURCE]
apply_trainyard() {
  kubectl kustomize "${2:-$CHECKOUT}/config" | with_replicas "$1" | kubectl apply -f - >/dev/null
  wait_for_crds
}

# apply_runtimes [SOURCE]
# shellcheck disable=SC2120
apply_runtimes() {
  kubectl apply -k "${1:-$CHECKOUT}/manifests/local" >/dev/null
}

# wait_for_rollout NAMESPACE DEPLOYMENT
wait_for_rollout() {
  kubectl -n "$1" rollout status "deployment/$2" --timeout=180s >/dev/null && return
  kubectl -n "$1" describe pods >&2
  fail "deployment $2 did not become ready"
}

# Tests of what does not depend on a running pod label their namespace, to leave the cores to the others.
allow_namespaces_without_pods() {
  kubectl apply -f - >/dev/null <<END
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: no-pods}
spec:
  reinvocationPolicy: Never
  matchConstraints:
    namespaceSelector: {matchExpressions: [{key: test.trainyard.dev/no-pods, operator: Exists}]}
    resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
  matchConditions: [{name: default-scheduler, expression: "object.spec.schedulerName == 'default-scheduler'"}]
  mutations:
    - patchType: JSONPatch
      jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/schedulerName', value: 'no-scheduler'}]"}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: no-pods}
spec: {policyName: no-pods}
END
}

# A test can then store what admission refuses, as if it had been stored before the webhooks were there.
allow_unguarded_namespaces() {
  kubectl get validatingwebhookconfiguration validator.trainer.kubeflow.org -o json |
    jq '{webhooks: [.webhooks[] | {name, namespaceSelector:
      {matchExpressions: [{key: "test.trainyard.dev/unguarded", operator: "DoesNotExist"}]}}]}' |
    kubectl patch validatingwebhookconfiguration validator.trainer.kubeflow.org --patch-file /dev/stdin >/dev/null
}

wait_for_crds() {
  wait_until 60 crds_are_established || fail "the CRDs are not established"
}

# kubectl wait takes a second for every ten.
crds_are_established() {
  local states
  states=$(kubectl get crd -o 'jsonpath={range .items[*]}{.status.conditions[?(@.type=="Established")].status}.{end}') &&
    [[ $states =~ ^(True\.)+$ ]]
}

# The operator is ready a little before the API server can reach its webhooks.
wait_for_trainyard() {
  wait_until 120 trainyard_answers &>/dev/null || fail "Trainyard's webhooks do not answer: $(trainyard_answers 2>&1)"
}

trainyard_answers() {
  kubectl create --dry-run=server -f - <<END
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainingRuntime
metadata: {name: probe}
spec:
  template:
    spec:
      replicatedJobs:
        - name: node
          template:
            metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
            spec: {template: {spec: {containers: [{name: node, image: "localhost/busybox:1"}]}}}
END
}

# JobSet is ready a little before the API server can reach its webhooks.
wait_for_jobset() {
  wait_until 120 jobset_answers &>/dev/null || fail "JobSet's webhooks do not answer: $(jobset_answers 2>&1)"
}

jobset_answers() {
  kubectl create --dry-run=server -f - <<<'{"apiVersion": "jobset.x-k8s.io/v1alpha2", "kind": "JobSet",
    "metadata": {"name": "probe"}, "spec": {"replicatedJobs": [{"name": "probe", "template": {"spec": {"template":
    {"spec": {"containers": [{"name": "probe", "image": "localhost/busybox:1"}]}}}}}]}}'
}
