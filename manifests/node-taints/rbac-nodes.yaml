apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubeflow-trainer-node-tainter
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubeflow-trainer-node-tainter
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kubeflow-trainer-node-tainter
subjects:
  - kind: ServiceAccount
    name: kubeflow-trainer-controller-manager
    namespace: kubeflow-system
---
# RBAC cannot limit a right to one field.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: kubeflow-trainer-node-tainter
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [nodes]
        operations: [UPDATE]
  matchConditions:
    - name: is-from-the-operator
      expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:kubeflow-trainer-controller-manager$')
  validations:
    - expression: >-
        object.spec.?taints.orValue([]).filter(it, it.key != 'trainyard.dev/suspect' || it.effect != 'NoSchedule')
        == oldObject.spec.?taints.orValue([]).filter(it, it.key != 'trainyard.dev/suspect')
        && object.spec.?unschedulable == oldObject.spec.?unschedulable
        && object.metadata.?labels == oldObject.metadata.?labels
        && object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences
        && [object, oldObject].all(node, node.metadata.?annotations.orValue({}).all(key,
        key == 'trainyard.dev/tainted-at' || object.metadata.?annotations[?key] == oldObject.metadata.?annotations[?key]))
      message: the operator may change nothing of a node but its taint trainyard.dev/suspect
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: kubeflow-trainer-node-tainter
spec:
  policyName: kubeflow-trainer-node-tainter
  validationActions: [Deny]
