# Your own variables are kept, and may refer to the framework's. Each pod prints what it was given.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: environment
spec:
  runtimeRef:
    name: torch-distributed
  trainer:
    numNodes: 2
    command: [env]
    env:
      # This replaces the default of 1.
      - {name: PYTHONUNBUFFERED, value: ""}
      - {name: SHARD, value: "/data/$(PET_NODE_RANK)-of-$(PET_NNODES)"}
      # A literal RANK would be refused.
      - {name: RANK, value: "$(PET_NODE_RANK)"}
