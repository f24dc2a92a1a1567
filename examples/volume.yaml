# A patch mounts the claim `data` in each training pod. `trainyard submit --mount data:/data` writes such a patch.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: with-data
spec:
  runtimeRef:
    name: torch-distributed
  trainer:
    command: [ls, /data]
  runtimePatches:
    - manager: example.com/team
      trainingRuntimeSpec:
        template:
          spec:
            replicatedJobs:
              - name: node
                template:
                  spec:
                    template:
                      spec:
                        volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
                        containers:
                          - name: node
                            volumeMounts: [{name: data, mountPath: /data}]
