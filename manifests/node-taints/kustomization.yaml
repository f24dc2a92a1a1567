# The right to taint nodes. The operator uses it only with `trainyard.nodeTaints.enabled` in its Configuration.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: kubeflow-system
resources:
  - rbac-nodes.yaml
