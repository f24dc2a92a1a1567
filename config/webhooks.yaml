# The operator fills in the Secret and each webhook's caBundle.
apiVersion: v1
kind: Secret
metadata:
  name: kubeflow-trainer-webhook-cert
---
apiVersion: v1
kind: Service
metadata:
  name: kubeflow-trainer-controller-manager
  # Without it, Kustomize would not move the webhooks' references to another namespace.
  namespace: kubeflow-system
  labels:
    app.kubernetes.io/name: trainer
    app.kubernetes.io/component: manager
    app.kubernetes.io/part-of: kubeflow
spec:
  selector:
    app.kubernetes.io/name: trainer
    app.kubernetes.io/component: manager
    app.kubernetes.io/part-of: kubeflow
  ports:
    - name: monitoring-port
      port: 8443
      targetPort: metrics
    - name: webhook-server
      port: 443
      targetPort: webhook
    - name: status-server
      port: 10443
      targetPort: status-server
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: defaulter.trainer.kubeflow.org
webhooks:
  - name: defaulter.trainjob.trainer.kubeflow.org
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
    clientConfig:
      service:
        name: kubeflow-trainer-controller-manager
        namespace: kubeflow-system
        path: /mutate-trainer-kubeflow-org-v1alpha1-trainjob
    rules:
      - apiGroups: [trainer.kubeflow.org]
        apiVersions: [v1alpha1]
        resources: [trainjobs]
        operations: [CREATE, UPDATE]
    # It sets the time of a patch, and undoes a client's respelling of what is frozen.
    matchConditions:
      - name: has-new-patches-or-is-respelled
        expression: >-
          oldObject == null ? object.?spec.?runtimePatches.hasValue()
          : (object.?spec.?runtimePatches.hasValue() && object.?spec.?runtimePatches != oldObject.?spec.?runtimePatches
          || object.?spec.?trainer != oldObject.?spec.?trainer || object.?spec.?initializer != oldObject.?spec.?initializer)
  # It keeps a new pod off the nodes that its job avoids, and adds Trainyard's own restarts to its number of its attempt.
  - name: attempts.pod.trainyard.dev
    admissionReviewVersions: [v1]
    failurePolicy: Ignore
    sideEffects: None
    timeoutSeconds: 2
    clientConfig:
      service:
        name: kubeflow-trainer-controller-manager
        namespace: kubeflow-system
        path: /mutate--v1-pod
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        operations: [CREATE]
    objectSelector:
      matchExpressions:
        - {key: jobset.sigs.k8s.io/jobset-name, operator: Exists}
    matchConditions:
      - name: is-of-a-trainjob
        expression: >-
          object.spec.containers.exists(it, it.name in ['dataset-initializer', 'model-initializer']
          || it.?env.orValue([]).exists(v, v.name == 'TRAINYARD_ATTEMPT'))
  # A Job that is complete cannot be opened again, so a doubtful success waits until a replica answers.
  - name: successes.pod.trainyard.dev
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 10
    clientConfig:
      service:
        name: kubeflow-trainer-controller-manager
        namespace: kubeflow-system
        path: /mutate--v1-pod-status
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods/status]
        operations: [UPDATE]
    objectSelector:
      matchExpressions:
        - {key: jobset.sigs.k8s.io/jobset-name, operator: Exists}
    matchConditions:
      - name: succeeds-and-is-still-to-be-counted
        expression: >-
          object.status.?phase.orValue('') == 'Succeeded' && oldObject.status.?phase.orValue('') != 'Succeeded'
          && 'batch.kubernetes.io/job-tracking' in object.metadata.?finalizers.orValue([])
      - name: is-of-a-trainjob
        expression: object.spec.containers.exists(it, it.name in ['node', 'dataset-initializer', 'model-initializer'])
      - name: was-told-to-stop-or-ran-mpirun
        expression: >-
          has(object.metadata.deletionTimestamp)
          || object.status.?conditions.orValue([]).exists(it, it.type == 'DisruptionTarget' && it.status == 'True')
          || object.spec.containers.exists(it, it.?env.orValue([]).exists(v, v.name == 'OMPI_MCA_orte_default_hostfile'))
  # It tells which failures use up a restart. While no replica answers, they count as the kubelet reports them.
  - name: failures.pod.trainyard.dev
    admissionReviewVersions: [v1]
    failurePolicy: Ignore
    sideEffects: None
    timeoutSeconds: 3
    clientConfig:
      service:
        name: kubeflow-trainer-controller-manager
        namespace: kubeflow-system
        path: /mutate--v1-pod-status
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods/status]
        operations: [UPDATE]
    objectSelector:
      matchExpressions:
        - {key: jobset.sigs.k8s.io/jobset-name, operator: Exists}
    matchConditions:
      - name: fails-is-turned-back-into-a-success-or-is-elastic
        expression: >-
          oldObject.status.?phase.orValue('') == 'Failed' ? object.status.?phase.orValue('') == 'Succeeded'
          : (object.status.?phase.orValue('') == 'Failed' || object.status.?phase.orValue('') == 'Succeeded'
          && object.spec.containers.exists(it, it.?env.orValue([]).exists(v, v.name == 'TRAINYARD_MIN_NODES')))
          && 'batch.kubernetes.io/job-tracking' in object.metadata.?finalizers.orValue([])
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: validator.trainer.kubeflow.org
webhooks:
  - name: validator.clustertrainingruntime.trainer.kubeflow.org
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
    clientConfig:
      service:
        name: kubeflow-trainer-controller-manager
        namespace: kubeflow-system
        path: /validate-trainer-kubeflow-org-v1alpha1-clustertrainingruntime
    rules:
      - apiGroups: [trainer.kubeflow.org]
        apiVersions: [v1alpha1]
        resources: [clustertrainingruntimes]
        operations: [CREATE, UPDATE]
    objectSelector:
      matchExpressions:
        - {key: trainer.kubeflow.org/webhook-validation, operator: NotIn, values: [disabled]}
    # So the operator can take a finalizer off a runtime even if no replica answers.
    matchConditions:
      - name: is-new-or-edited
        expression: >-
          oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels != oldObject.metadata.?labels
          || object.metadata.?annotations != oldObject.metadata.?annotations
      - name: is-not-shipped
        expression: >-
          !(object.metadata.?name.orValue('') in
          ['deepspeed-distributed', 'jax-distributed', 'mlx-distributed', 'torch-distributed',
          'torchtune-llama3.2-1b', 'torchtune-llama3.2-3b', 'torchtune-qwen2.5-1.5b', 'xgboost-distributed'])
  - name: validator.trainingruntime.trainer.kubeflow.org
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
    clientConfig:
      service:
        name: kubeflow-trainer-controller-manager
        namespace: kubeflow-system
        path: /validate-trainer-kubeflow-org-v1alpha1-trainingruntime
    rules:
      - apiGroups: [trainer.kubeflow.org]
        apiVersions: [v1alpha1]
        resources: [trainingruntimes]
        operations: [CREATE, UPDATE]
    objectSelector:
      matchExpressions:
        - {key: trainer.kubeflow.org/webhook-validation, operator: NotIn, values: [disabled]}
    # So the operator can take a finalizer off a runtime even if no replica answers.
    matchConditions:
      - name: is-new-or-edited
        expression: >-
          oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels != oldObject.metadata.?labels
          || object.metadata.?annotations != oldObject.metadata.?annotations
  - name: validator.trainjob.trainer.kubeflow.org
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
    clientConfig:
      service:
        name: kubeflow-trainer-controller-manager
        namespace: kubeflow-system
        path: /validate-trainer-kubeflow-org-v1alpha1-trainjob
    rules:
      - apiGroups: [trainer.kubeflow.org]
        apiVersions: [v1alpha1]
        resources: [trainjobs]
        operations: [CREATE, UPDATE]
    # Any other edit is always admitted, so a job can be suspended, labelled or deleted while the operator is down.
    matchConditions:
      - name: is-new-or-has-new-patches-or-settings
        expression: >-
          oldObject == null || has(object.spec) != has(oldObject.spec)
          || object.?spec.?runtimePatches != oldObject.?spec.?runtimePatches
          || [object, oldObject].exists(job, job.metadata.?annotations.orValue({}).exists(key,
          key.startsWith('trainyard.dev/') && object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key]))
  - name: validator.optimizationjob.trainer.kubeflow.org
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
    clientConfig:
      service:
        name: kubeflow-trainer-controller-manager
        namespace: kubeflow-system
        path: /validate-trainer-kubeflow-org-v1alpha1-optimizationjob
    rules:
      - apiGroups: [trainer.kubeflow.org]
        apiVersions: [v1alpha1]
        resources: [optimizationjobs]
        operations: [CREATE]
  # The same check, for runtimes that may be applied together with the operator, before any webhook answers. These are
  # the shipped ones, and those with both labels of Kubeflow Trainer's, which a copy inherits.
  - name: validator.shipped-runtime.trainyard.dev
    admissionReviewVersions: [v1]
    failurePolicy: Ignore
    sideEffects: None
    clientConfig:
      service:
        name: kubeflow-trainer-controller-manager
        namespace: kubeflow-system
        path: /validate-trainer-kubeflow-org-v1alpha1-clustertrainingruntime
    rules:
      - apiGroups: [trainer.kubeflow.org]
        apiVersions: [v1alpha1]
        resources: [clustertrainingruntimes, trainingruntimes]
        operations: [CREATE, UPDATE]
    matchConditions:
      - name: is-new-or-edited
        expression: >-
          oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels != oldObject.metadata.?labels
          || object.metadata.?annotations != oldObject.metadata.?annotations
      - name: is-shipped-or-has-both-labels
        expression: >-
          object.metadata.?labels[?'trainer.kubeflow.org/webhook-validation'].orValue('') == 'disabled'
          ? object.metadata.?labels[?'trainer.kubeflow.org/framework'].hasValue()
          : object.kind == 'ClusterTrainingRuntime' && object.metadata.?name.orValue('') in
          ['deepspeed-distributed', 'jax-distributed', 'mlx-distributed', 'torch-distributed',
          'torchtune-llama3.2-1b', 'torchtune-llama3.2-3b', 'torchtune-qwen2.5-1.5b', 'xgboost-distributed']
