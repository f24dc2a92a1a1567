# Two PyTorch nodes that get over a hang. Freeze one while it trains, with the process id from its log:
#
#   kubectl exec POD -- sh -c 'kill -STOP ID'
#
# Two minutes later the job is Stalled. Both ranks are restarted, and go on from the last checkpoint.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: checkpoints
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: torch-recovery
  annotations:
    trainyard.dev/progress-timeout: 2m
    trainyard.dev/on-stall: restart
spec:
  runtimeRef:
    name: torch-distributed
  runtimePatches:
    - manager: example.com/checkpoints
      trainingRuntimeSpec:
        template:
          spec:
            replicatedJobs:
              - name: node
                template:
                  spec:
                    template:
                      spec:
                        volumes:
                          - name: checkpoints
                            persistentVolumeClaim: {claimName: checkpoints}
                        containers:
                          - name: node
                            volumeMounts:
                              - {name: checkpoints, mountPath: /checkpoints}
  trainer:
    numNodes: 2
    env:
      # This delay leaves you time to freeze a rank.
      - {name: SECONDS_PER_STEP, value: "1"}
    command: [torchrun, --no-python, python, -c]
    args:
      - |
        import os
        import time
        from pathlib import Path
        import torch
        import torch.distributed as dist
        from torch import nn

        STEPS, CHECKPOINT = 120, Path("/checkpoints/latest.pt")

        torch.set_num_threads(1)
        dist.init_process_group("gloo")
        rank = dist.get_rank()
        print(f"rank {rank} is process {os.getpid()}")
        network = nn.Linear(3, 1, bias=False)
        optimizer = torch.optim.SGD(network.parameters(), lr=0.05, momentum=0.5)
        done = 0
        if CHECKPOINT.exists():
            saved = torch.load(CHECKPOINT)
            network.load_state_dict(saved["network"])
            optimizer.load_state_dict(saved["optimizer"])
            done = saved["step"]
            print(f"resumed after step {done}")

        model = nn.parallel.DistributedDataParallel(network)
        for step in range(done + 1, STEPS + 1):
            points = torch.randn(64, 3, generator=torch.Generator().manual_seed(2 * step + rank))
            optimizer.zero_grad()
            loss = nn.functional.mse_loss(model(points), points @ torch.tensor([[1.0], [2.0], [3.0]]))
            loss.backward()
            optimizer.step()
            if step % 10 == 0:
                if rank == 0:
                    # The checkpoint is renamed into place, so that a restart never finds half a file.
                    saved = {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "step": step}
                    torch.save(saved, CHECKPOINT.with_suffix(".new"))
                    CHECKPOINT.with_suffix(".new").replace(CHECKPOINT)
                dist.barrier()
                print(f"step {step} loss {loss.item():.6f}")
            time.sleep(float(os.environ["SECONDS_PER_STEP"]))

        print("weights", [round(weight, 2) for weight in network.weight[0].tolist()])
        dist.destroy_process_group()
