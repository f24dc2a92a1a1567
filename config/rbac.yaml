apiVersion: v1
kind: ServiceAccount
metadata:
  name: kubeflow-trainer-controller-manager
  namespace: kubeflow-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubeflow-trainer-controller-manager
rules:
  - apiGroups: [trainer.kubeflow.org]
    resources: [trainjobs, trainingruntimes, clustertrainingruntimes]
    verbs: [get, list, watch]
  - apiGroups: [trainer.kubeflow.org]
    resources: [trainjobs/status]
    verbs: [patch]
  # Some clusters demand it of whoever sets blockOwnerDeletion on a job's objects.
  - apiGroups: [trainer.kubeflow.org]
    resources: [trainjobs/finalizers]
    verbs: [update]
  - apiGroups: [jobset.x-k8s.io]
    resources: [jobsets]
    verbs: [get, list, watch, create, patch, delete]
  # A suspended job that moves to other nodes needs its Jobs made again.
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list, watch, delete]
  # Each job's copy of its runtime.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, patch]
  # Why a pod waits or has crashed, and whether someone else's Service has the name that a job needs.
  - apiGroups: [""]
    resources: [pods, services]
    verbs: [list, watch]
  # A Job or pod that cannot be created, and a volume that does not mount, show only in Events.
  - apiGroups: [""]
    resources: [events]
    verbs: [list, watch, create]
  # A namespace says whether OpenShift assigns its pods' UIDs, and whether a service mesh joins them.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  # To have the API server trust the webhooks' certificate.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations]
    resourceNames: [defaulter.trainer.kubeflow.org]
    verbs: [get, list, watch, patch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [validator.trainer.kubeflow.org]
    verbs: [get, list, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubeflow-trainer-controller-manager
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kubeflow-trainer-controller-manager
subjects:
  - kind: ServiceAccount
    name: kubeflow-trainer-controller-manager
    namespace: kubeflow-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubeflow-trainer-controller-manager
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [kubeflow-trainer-webhook-cert]
    verbs: [get, list, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kubeflow-trainer-controller-manager
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: kubeflow-trainer-controller-manager
subjects:
  - kind: ServiceAccount
    name: kubeflow-trainer-controller-manager
    namespace: kubeflow-system
