# Generated from config/pod-policy.yaml by `make generate`. Do not edit.
# RBAC cannot limit a right to some pods. The operator changes a pod's status only to give up one of an elastic job.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: kubeflow-trainer-lost-pods
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods/status]
        operations: [UPDATE]
  matchConditions:
    - name: is-from-the-operator
      expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:kubeflow-trainer-controller-manager$')
  validations:
    - expression: >-
        object.spec.containers.exists(it, it.?env.orValue([]).exists(v, v.name == 'TRAINYARD_MIN_NODES'))
        && object.status.?phase.orValue('') == 'Failed' && object.metadata.?labels == oldObject.metadata.?labels
      message: the operator may change no pod's status, but to fail one of an elastic TrainJob
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: kubeflow-trainer-lost-pods
spec:
  policyName: kubeflow-trainer-lost-pods
  validationActions: [Deny]
