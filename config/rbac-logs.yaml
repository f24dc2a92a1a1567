# To find the cause of a crash, and when a job last logged. With `readLogs: false` in the Configuration, leave this out.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubeflow-trainer-log-reader
rules:
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  # To keep the logs of failed attempts. Neither verb returns what a Secret held, as patch and delete would.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubeflow-trainer-log-reader
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kubeflow-trainer-log-reader
subjects:
  - kind: ServiceAccount
    name: kubeflow-trainer-controller-manager
    namespace: kubeflow-system
