# Generated from config/rbac-mpi.yaml by `make generate`. Do not edit.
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
---
# RBAC cannot limit what is created. With a Secret of another type, the operator could have Kubernetes issue any
# ServiceAccount's token, or could supply a Secret that someone else's pod waits for.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: kubeflow-trainer-mpi-keys
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [secrets]
        operations: [CREATE]
  matchConditions:
    - name: is-from-the-operator
      expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:kubeflow-trainer-controller-manager$')
  validations:
    - expression: >-
        object.?type.orValue('') == 'kubernetes.io/ssh-auth' && object.metadata.?ownerReferences.orValue([]).exists(owner,
        owner.kind == 'TrainJob' && object.metadata.name.startsWith(owner.name + '-mpi-ssh-auth'))
      message: the operator may create no Secret but the SSH keys of a TrainJob
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: kubeflow-trainer-mpi-keys
spec:
  policyName: kubeflow-trainer-mpi-keys
  validationActions: [Deny]
