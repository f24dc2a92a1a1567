# A Training Operator v1 job, whose script finds its peers without torchrun. To run it as a TrainJob:
#
#   trainyard convert -f examples/v1/pytorchjob.yaml | kubectl apply -f -
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: line-fit
spec:
  runPolicy:
    backoffLimit: 3
    activeDeadlineSeconds: 600
  pytorchReplicaSpecs:
    Master:
      replicas: 1
      restartPolicy: OnFailure
      template: &template
        spec:
          volumes:
            - name: scratch
              emptyDir: {}
          containers:
            - name: pytorch
              image: pytorch/pytorch:2.13.0-cuda13.0-cudnn9-runtime
              env:
                - {name: PYTHONUNBUFFERED, value: "0"}
              resources:
                requests: {cpu: 100m}
              volumeMounts:
                - {name: scratch, mountPath: /scratch}
              command: [python, -c]
              args:
                - |
                  import os
                  import torch
                  import torch.distributed as dist

                  rank, world = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
                  address = f"tcp://{os.environ['MASTER_ADDR']}:{os.environ['MASTER_PORT']}"
                  dist.init_process_group("gloo", init_method=address, rank=rank, world_size=world)

                  # Each rank's points have another slope, so only together do they find the mean.
                  torch.set_num_threads(1)
                  x = torch.linspace(-1, 1, 32).unsqueeze(1)
                  model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(1, 1, bias=False))
                  optimizer = torch.optim.SGD(model.parameters(), lr=0.5)
                  for _ in range(50):
                      optimizer.zero_grad()
                      torch.nn.functional.mse_loss(model(x), (rank + 1) * x).backward()
                      optimizer.step()

                  torch.save(model.state_dict(), "/scratch/model.pt")
                  slope, unbuffered = model.module.weight.item(), os.environ["PYTHONUNBUFFERED"]
                  print(f"rank {rank} of {world}: slope {slope:.2f}, PYTHONUNBUFFERED={unbuffered}", flush=True)
                  dist.barrier()
                  dist.destroy_process_group()
    Worker:
      replicas: 2
      restartPolicy: OnFailure
      template: *template
