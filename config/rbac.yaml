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
  # It patches only their finalizers: its own, under Kueue, and that of Kubeflow Trainer v2.2 and older.
  - apiGroups: [trainer.kubeflow.org]
    resources: [trainingruntimes, clustertrainingruntimes]
    verbs: [get, list, watch, patch]
  # It creates one only as a trial of a search, and deletes one only for ttl-after-finished.
  - apiGroups: [trainer.kubeflow.org]
    resources: [trainjobs]
    verbs: [get, list, watch, create, delete]
  - apiGroups: [trainer.kubeflow.org]
    resources: [optimizationjobs]
    verbs: [get, list, watch]
  - apiGroups: [trainer.kubeflow.org]
    resources: [trainjobs/status, optimizationjobs/status]
    verbs: [patch]
  # Some clusters demand it of whoever sets blockOwnerDeletion on a job's objects.
  - apiGroups: [trainer.kubeflow.org]
    resources: [trainjobs/finalizers, optimizationjobs/finalizers]
    verbs: [update]
  - apiGroups: [jobset.x-k8s.io]
    resources: [jobsets]
    verbs: [get, list, watch, create, patch, delete]
  # To restart a job as soon as a pod is disrupted, to count its restarts in place, and to end one that is not tried again.
  - apiGroups: [jobset.x-k8s.io]
    resources: [jobsets/status]
    verbs: [patch]
  # A job that is restarted for a stall, or moves to other nodes while suspended, needs its Jobs made again.
  # A create is only ever a dry run, which tells why JobSet cannot make a Job.
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list, watch, create, delete]
  # Each job's copy of its runtime and of the authority that its progress reports trust, and an MPI job's hostfile.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, patch]
  # A gang's PodGroups. One is patched to a new size on a resume.
  - apiGroups: [scheduling.x-k8s.io, scheduling.volcano.sh]
    resources: [podgroups]
    verbs: [get, list, watch, create, patch]
  # Volcano's would keep a suspended or finished job's share of its queue.
  - apiGroups: [scheduling.volcano.sh]
    resources: [podgroups]
    verbs: [delete]
  # To notice when a gang scheduler is installed.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [podgroups.scheduling.x-k8s.io, podgroups.scheduling.volcano.sh]
    verbs: [list, watch]
  # To refuse a Volcano job whose priority class does not exist.
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [get]
  # Why a pod waits or has crashed, whether its node is lost, and whether someone else's Service has a job's name.
  - apiGroups: [""]
    resources: [nodes, pods, services]
    verbs: [list, watch]
  # To give up a pod of an elastic job whose node is lost. pod-policy.yaml limits it to that.
  - apiGroups: [""]
    resources: [pods/status]
    verbs: [patch]
  # A Job or pod that cannot be created, and a volume that does not mount, show only in Events.
  - apiGroups: [""]
    resources: [events]
    verbs: [list, watch, create]
  # A namespace says whether OpenShift assigns its pods' UIDs, and whether a service mesh joins them.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  # To find the pod that a progress report comes from, and with metrics.auth, who scrapes.
  - apiGroups: [authentication.k8s.io]
    resources: [tokenreviews]
    verbs: [create]
  # With metrics.auth, to ask whether they may.
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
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
  # The servers' certificate.
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [kubeflow-trainer-webhook-cert]
    verbs: [get, list, watch, patch]
  # To elect the leader.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [trainer.kubeflow.org]
    verbs: [get, update]
  # RBAC cannot limit a create to one name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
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
