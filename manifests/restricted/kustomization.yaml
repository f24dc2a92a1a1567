# The shipped runtimes, for namespaces that enforce the `restricted` Pod Security Standard.
# OpenShift needs none of this: it sets these fields itself, and refuses a fixed UID.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../runtimes
patches:
  - target:
      kind: ClusterTrainingRuntime
    patch: |
      - op: add
        path: /spec/template/spec/replicatedJobs/0/template/spec/template/spec/securityContext
        value:
          runAsNonRoot: true
          # The images run as root. No image has a home for this UID, so Trainyard supplies one.
          runAsUser: 65536
          seccompProfile: {type: RuntimeDefault}
      - op: add
        path: /spec/template/spec/replicatedJobs/0/template/spec/template/spec/containers/0/securityContext
        value:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
