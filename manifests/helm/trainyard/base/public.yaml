# Generated from config/public.yaml by `make generate`. Do not edit.
# What anyone who is signed in may read. The Kubeflow SDK needs the version and the runtimes, and a
# RoleBinding cannot grant the runtimes.
apiVersion: v1
kind: ConfigMap
metadata:
  name: kubeflow-trainer-public
data:
  # The release whose API Trainyard serves.
  kubeflow_trainer_version: v2.4.0
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubeflow-trainer-public
rules:
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [kubeflow-trainer-public]
    verbs: [get, list, watch]
  # `trainyard stacks` reaches the operator this way. It answers only those who can read the job and its pods.
  - apiGroups: [""]
    resources: [services/proxy]
    resourceNames: ["https:kubeflow-trainer-controller-manager:status-server"]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kubeflow-trainer-public
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kubeflow-trainer-public}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubeflow-trainer-view-cluster-runtimes
rules:
  - apiGroups: [trainer.kubeflow.org]
    resources: [clustertrainingruntimes]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubeflow-trainer-view-cluster-runtimes
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kubeflow-trainer-view-cluster-runtimes}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
