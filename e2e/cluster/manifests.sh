# shellcheck shell=bash
# What goes onto both kinds of cluster.

# JobSet's own manifests, with the local image and a CPU request that leaves a small machine room for jobs.
apply_jobset() {
  kubectl kustomize "$JOBSET/config/default" 2>"$RUN/log/kustomize" |
    sed -E "s#(image: ).*/jobset:.*#\1localhost/jobset:$JOBSET_VERSION#; s/cpu: 500m/cpu: 10m/" |
    kubectl apply --server-side --force-conflicts -f - >/dev/null
}

apply_trainyard() {
  kubectl apply -k "$CHECKOUT/config" >/dev/null
  wait_for_crds
  kubectl apply -k "$CHECKOUT/manifests/local" >/dev/null
  # So that a test can store what admission refuses, as if it had been stored before the webhooks were there.
  kubectl get validatingwebhookconfiguration validator.trainer.kubeflow.org -o json |
    jq '{webhooks: [.webhooks[] | {name, namespaceSelector:
      {matchExpressions: [{key: "test.trainyard.dev/unguarded", operator: "DoesNotExist"}]}}]}' |
    kubectl patch validatingwebhookconfiguration validator.trainer.kubeflow.org --patch-file /dev/stdin >/dev/null
}

wait_for_crds() {
  wait_until 60 kubectl wait crd --all --for=condition=Established &>/dev/null || fail "the CRDs are not established"
}

# The operator is ready a little before the API server can reach its webhooks.
wait_for_trainyard() {
  wait_until 120 trainyard_answers &>/dev/null || fail "Trainyard's webhooks do not answer: $(trainyard_answers 2>&1)"
}

trainyard_answers() {
  kubectl create --dry-run=server -f "$CHECKOUT/examples/restricted.yaml" -o json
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
