# An arbitrary UID and a read-only root, as on OpenShift. Home, cache and temporary files still work.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: restricted
spec:
  runtimeRef:
    name: torch-distributed
  trainer:
    command: [python, -c]
    args:
      - |
        import os
        import site
        import tempfile

        for directory in site.getusersitepackages(), os.path.expanduser("~/.cache"), tempfile.gettempdir():
            os.makedirs(directory, exist_ok=True)
            with tempfile.TemporaryFile(dir=directory):
                print(os.getuid(), "wrote to", directory)
  runtimePatches:
    - manager: example.com/restricted
      trainingRuntimeSpec:
        template:
          spec:
            replicatedJobs:
              - name: node
                template:
                  spec:
                    template:
                      spec:
                        securityContext:
                          # On OpenShift, leave this out: the cluster picks the UID.
                          runAsUser: 1000650000
                          runAsNonRoot: true
                          seccompProfile: {type: RuntimeDefault}
                        containers:
                          - name: node
                            securityContext:
                              readOnlyRootFilesystem: true
                              allowPrivilegeEscalation: false
                              capabilities: {drop: [ALL]}
