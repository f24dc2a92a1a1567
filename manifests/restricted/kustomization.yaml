# The shipped runtimes, for namespaces that enforce the `restricted` Pod Security Standard.
# OpenShift needs none of this: it sets these fields itself, and refuses a fixed UID.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../runtimes
patches:
  # These images run as root. No image has a home for this UID, so Trainyard supplies one.
  - target:
      labelSelector: trainer.kubeflow.org/framework in (jax, torch, xgboost)
    patch: |
      - op: add
        path: /spec/template/spec/replicatedJobs/0/template/spec/template/spec/securityContext
        value: {runAsNonRoot: true, runAsUser: 65536, seccompProfile: {type: RuntimeDefault}}
      - op: add
        path: /spec/template/spec/replicatedJobs/0/template/spec/template/spec/containers/0/securityContext
        value: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  # These images run as root too, and also need a group that may write to the claim.
  - target:
      labelSelector: trainer.kubeflow.org/framework=torchtune
    patch: |
      - op: add
        path: /spec/template/spec/replicatedJobs/0/template/spec/template/spec/securityContext
        value: &pod {runAsNonRoot: true, runAsUser: 65536, fsGroup: 65536, seccompProfile: {type: RuntimeDefault}}
      - op: add
        path: /spec/template/spec/replicatedJobs/0/template/spec/template/spec/containers/0/securityContext
        value: &container {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      - op: add
        path: /spec/template/spec/replicatedJobs/1/template/spec/template/spec/securityContext
        value: *pod
      - op: add
        path: /spec/template/spec/replicatedJobs/1/template/spec/template/spec/containers/0/securityContext
        value: *container
      - op: add
        path: /spec/template/spec/replicatedJobs/2/template/spec/template/spec/securityContext
        value: *pod
      - op: add
        path: /spec/template/spec/replicatedJobs/2/template/spec/template/spec/containers/0/securityContext
        value: *container
  # ssh needs a user that the image knows.
  - target:
      labelSelector: trainer.kubeflow.org/framework in (deepspeed, mlx)
    patch: |
      - op: add
        path: /spec/template/spec/replicatedJobs/0/template/spec/template/spec/securityContext
        value: &pod {runAsNonRoot: true, runAsUser: 1000, fsGroup: 1000, seccompProfile: {type: RuntimeDefault}}
      - op: add
        path: /spec/template/spec/replicatedJobs/0/template/spec/template/spec/containers/0/securityContext
        value: &container {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      - op: add
        path: /spec/template/spec/replicatedJobs/1/template/spec/template/spec/securityContext
        value: *pod
      - op: add
        path: /spec/template/spec/replicatedJobs/1/template/spec/template/spec/containers/0/securityContext
        value: *container
