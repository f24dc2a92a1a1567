# The objects have Kubeflow Trainer's names and labels, by which its clients find the operator.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: kubeflow-system
resources:
  - crds
  - namespace.yaml
  - rbac.yaml
  - rbac-logs.yaml
  - rbac-mpi.yaml
  - secret-policy.yaml
  - pod-policy.yaml
  - rbac-users.yaml
  - public.yaml
  - deployment.yaml
  - webhooks.yaml
configMapGenerator:
  - name: kubeflow-trainer-config
    files: [controller_manager_config.yaml=configuration.yaml]
    options: {disableNameSuffixHash: true}
