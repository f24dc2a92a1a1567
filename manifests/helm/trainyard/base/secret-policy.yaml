# Generated from config/secret-policy.yaml by `make generate`. Do not edit.
# RBAC cannot limit what is created. With a Secret of another type, the operator could have Kubernetes issue any
# ServiceAccount's token, or could supply a Secret that someone else's pod waits for. The policy covers kept logs too,
# under its first name, so that an upgrade leaves no older policy behind to refuse them.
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
        operations: [CREATE, UPDATE]
  matchConditions:
    - name: is-from-the-operator
      expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:kubeflow-trainer-controller-manager$')
    # RBAC lets it patch one Secret, which has its certificate.
    - name: is-not-for-its-certificate
      expression: >-
        request.operation == 'CREATE' ||
        !authorizer.group('').resource('secrets').namespace(request.namespace).name(request.name).check('patch').allowed()
  variables:
    - name: suffix
      expression: >-
        object.?type.orValue('') == 'trainyard.dev/logs' ? '-logs-' :
        object.?type.orValue('') == 'kubernetes.io/ssh-auth' && request.operation == 'CREATE' ? '-mpi-ssh-auth' : ''
  validations:
    - expression: >-
        variables.suffix != '' && object.metadata.?ownerReferences.orValue([]).exists(owner,
        owner.kind == 'TrainJob' && object.metadata.name.startsWith(owner.name + variables.suffix))
      message: the operator may write no Secret but the SSH keys and the kept logs of a TrainJob
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: kubeflow-trainer-mpi-keys
spec:
  policyName: kubeflow-trainer-mpi-keys
  validationActions: [Deny]
