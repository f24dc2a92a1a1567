# Two scratch volumes, and a DataLoader whose workers pass batches of 96 MB through /dev/shm.
# Add `trainyard.dev/shared-memory: never`, and the loader fails.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: empty-dirs
  annotations:
    trainyard.dev/empty-dirs: |
      - {mountPath: /scratch, sizeLimit: 1Gi}
      - {mountPath: /fast, name: fast, medium: Memory, sizeLimit: 32Mi}
spec:
  runtimeRef:
    name: torch-distributed
  trainer:
    numNodes: 2
    command: [python, -c]
    args:
      - |
        import os
        import shutil
        import torch

        for directory in "/scratch", "/fast":
            open(f"{directory}/{os.environ['PET_NODE_RANK']}", "w").close()
            print(directory, "holds", *os.listdir(directory))
        print("/fast has", shutil.disk_usage("/fast").total >> 20, "MiB")

        samples = torch.ones(1).expand(2, 24_000_000)
        loader = torch.utils.data.DataLoader(samples, num_workers=1, timeout=30)
        print("moved", sum(batch.nbytes for batch in loader) // 10**6, "MB")
