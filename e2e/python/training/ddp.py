"""Trains with DDP for ever, and prints nothing."""

import itertools
import os
import time
from datetime import timedelta

import torch
import torch.distributed as dist
from faults import obey

# Without a launcher, each pod is one rank.
for name, source in {"RANK": "NODE_RANK", "WORLD_SIZE": "NNODES", "MASTER_ADDR": "", "MASTER_PORT": ""}.items():
    if name not in os.environ:
        os.environ[name] = os.environ[f"PET_{source or name}"]
dist.init_process_group("gloo", timeout=timedelta(seconds=int(os.environ.get("TIMEOUT", "1800"))))
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(8, 1))
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)


def train() -> None:
    for step in itertools.count():
        order = obey(dist.get_rank(), step)
        if order == "leave":
            break
        if order == "broadcast":
            dist.broadcast(torch.zeros(9), 0)
        # This stands for the work of a GPU, and leaves the cores to other pods.
        time.sleep(0.1)
        optimizer.zero_grad()
        model(torch.randn(4, 8)).square().mean().backward()
        optimizer.step()


train()
dist.barrier()
