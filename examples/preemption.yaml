# A PyTorch job that loses no work when one of its pods is evicted. Try it with `kubectl drain` or `kubectl delete pod`.
#
# Every rank gets SIGTERM, they agree on a step to stop at, and rank 0 saves. The next attempt goes on from that step.
# The result does not depend on the number of nodes, so the job can also have `trainyard.dev/min-nodes: "1"`.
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
  name: torch-preemption
  annotations:
    trainyard.dev/grace-period: 90s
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
      # This delay leaves you time to evict a pod.
      - {name: SECONDS_PER_STEP, value: "0.5"}
    command: [torchrun, --no-python, python, -c]
    args:
      - |
        import os
        import signal
        import sys
        import time
        from pathlib import Path
        import torch
        import torch.distributed as dist
        from torch import nn

        STEPS, CHECKPOINT = 400, Path("/checkpoints/latest.pt")

        torch.set_num_threads(1)
        torch.set_default_dtype(torch.float64)
        torch.manual_seed(0)
        dist.init_process_group("gloo")
        rank, world = dist.get_rank(), dist.get_world_size()
        network = nn.Linear(3, 1, bias=False)
        optimizer = torch.optim.SGD(network.parameters(), lr=0.002, momentum=0.5)
        done = 0
        if CHECKPOINT.exists():
            saved = torch.load(CHECKPOINT)
            network.load_state_dict(saved["network"])
            optimizer.load_state_dict(saved["optimizer"])
            done = saved["step"]
        model = nn.parallel.DistributedDataParallel(network)

        # The handler only takes note, because the signal can come in the middle of a step.
        signals = []
        signal.signal(signal.SIGTERM, lambda number, frame: signals.append(number))
        print(f"attempt {os.environ['TRAINYARD_ATTEMPT']} goes on after step {done}")

        for step in range(done + 1, STEPS + 1):
            points = torch.randn(48, 3, generator=torch.Generator().manual_seed(step))[rank::world]
            optimizer.zero_grad()
            loss = nn.functional.mse_loss(model(points), points @ torch.tensor([[1.0], [2.0], [3.0]]))
            loss.backward()
            optimizer.step()
            time.sleep(float(os.environ["SECONDS_PER_STEP"]))

            # The ranks get the signal at different moments, and must all stop at the same step.
            stopping = torch.tensor(len(signals))
            dist.all_reduce(stopping)
            if stopping or step % 50 == 0:
                if rank == 0:
                    # The checkpoint is renamed into place, so that a restart never finds half a file.
                    saved = {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "step": step}
                    torch.save(saved, CHECKPOINT.with_suffix(".new"))
                    CHECKPOINT.with_suffix(".new").replace(CHECKPOINT)
                dist.barrier()
                print(f"saved step {step}, loss {loss.item():.6f}")
            if stopping:
                sys.exit(128 + signal.SIGTERM)

        print("weights", [round(weight, 10) for weight in network.weight[0].tolist()])
        dist.destroy_process_group()
