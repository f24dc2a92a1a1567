# The operator, with its certificate from cert-manager, which must be installed first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# To change the namespace, edit it here. An overlay on top would miss the DNS name and inject-ca-from.
namespace: kubeflow-system
resources:
  - ../../config
  - certificates.yaml
configMapGenerator:
  # This ConfigMap only holds the text for the replacement below.
  - name: addition
    literals: ["text=certManagement: {enable: false}\n"]
    options:
      annotations: {config.kubernetes.io/local-config: "true"}
patches:
  - target: {kind: Secret, name: kubeflow-trainer-webhook-cert}
    patch: |
      $patch: delete
      apiVersion: v1
      kind: Secret
      metadata: {name: kubeflow-trainer-webhook-cert}
  - target: {kind: .*WebhookConfiguration}
    patch: |
      - op: add
        path: /metadata/annotations
        value:
          cert-manager.io/inject-ca-from: kubeflow-system/kubeflow-trainer-webhook-cert
  # The operator reads its configuration once, so this patch restarts it on a switch to or from this overlay.
  - target: {kind: Deployment}
    patch: |
      - {op: add, path: /spec/template/metadata/annotations/trainyard.dev~1certificate, value: cert-manager}
  - target: {kind: Role, name: kubeflow-trainer-controller-manager}
    patch: |
      - {op: test, path: /rules/0/resources/0, value: secrets}
      - {op: replace, path: /rules/0/verbs, value: [get, list, watch]}
  - target: {kind: ClusterRole, name: kubeflow-trainer-controller-manager}
    patch: |
      - {op: test, path: /rules/-2/resources/0, value: mutatingwebhookconfigurations}
      - {op: replace, path: /rules/-2/verbs, value: [get, list, watch]}
      - {op: test, path: /rules/-1/resources/0, value: validatingwebhookconfigurations}
      - {op: replace, path: /rules/-1/verbs, value: [get, list, watch]}
replacements:
  # An index past the end appends a line, so edits of config/configuration.yaml reach this overlay.
  - source: {kind: ConfigMap, name: addition, fieldPath: data.text}
    targets:
      - select: {kind: ConfigMap, name: kubeflow-trainer-config}
        fieldPaths: ["data.[controller_manager_config.yaml]"]
        options: {delimiter: "\n", index: 9999}
  - source: {kind: Service, fieldPath: metadata.namespace}
    targets:
      - select: {kind: Certificate, name: kubeflow-trainer-webhook-cert}
        fieldPaths: [spec.dnsNames.0]
        options: {delimiter: ., index: 1}
      - select: {kind: MutatingWebhookConfiguration}
        fieldPaths: ["metadata.annotations.[cert-manager.io/inject-ca-from]"]
        options: {delimiter: /, index: 0}
      - select: {kind: ValidatingWebhookConfiguration}
        fieldPaths: ["metadata.annotations.[cert-manager.io/inject-ca-from]"]
        options: {delimiter: /, index: 0}
