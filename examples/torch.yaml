# Two PyTorch nodes learn to tell two spirals apart. Each rank sees its own points; all end with the same weights.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: torch-spirals
spec:
  runtimeRef:
    name: torch-distributed
  trainer:
    numNodes: 2
    command: [torchrun, --no-python, python, -c]
    args:
      - |
        import hashlib
        import torch
        import torch.distributed as dist
        from torch import nn

        def spirals(count, seed):
            random = torch.Generator().manual_seed(seed)
            labels = torch.randint(2, (count,), generator=random)
            radius = 0.2 + torch.rand(count, generator=random)
            angle = 7 * radius + torch.pi * labels + 0.2 * torch.randn(count, generator=random)
            return torch.stack([radius * angle.cos(), radius * angle.sin()], dim=1), labels

        def digest(tensor):
            return hashlib.sha256(tensor.detach().numpy().tobytes()).hexdigest()[:12]

        torch.set_num_threads(1)
        dist.init_process_group("gloo")
        rank, world = dist.get_rank(), dist.get_world_size()
        points, labels = spirals(512, seed=rank)
        torch.manual_seed(0)
        network = nn.Sequential(nn.Linear(2, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 2))
        model = nn.parallel.DistributedDataParallel(network)
        optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
        for step in range(201):
            optimizer.zero_grad()
            loss = nn.functional.cross_entropy(model(points), labels)
            loss.backward()
            optimizer.step()
            if step % 40 == 0:
                print(f"rank {rank} step {step:3} loss {loss.item():.4f}\n", end="")

        unseen, truth = spirals(2000, seed=world)
        accuracy = (network(unseen).argmax(dim=1) == truth).float().mean()
        weights = nn.utils.parameters_to_vector(network.parameters())
        # Each line is one write, because the ranks of a node share their output.
        print(f"result rank={rank} world={world} data={digest(points)} weights={digest(weights)} "
              f"accuracy={accuracy:.3f}\n", end="")
        dist.barrier()
        dist.destroy_process_group()
