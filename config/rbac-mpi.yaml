# Each MPI job gets a Secret with its SSH keys. The operator cannot read one back.
# A cluster with no MPI runtime can leave this out.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubeflow-trainer-mpi-keys
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubeflow-trainer-mpi-keys
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kubeflow-trainer-mpi-keys
subjects:
  - kind: ServiceAccount
    name: kubeflow-trainer-controller-manager
    namespace: kubeflow-system
