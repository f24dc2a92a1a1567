"""A small network learns to tell two spirals apart. Each rank has points of its own.

trainyard submit --nodes 2 -- torchrun train.py
trainyard submit --sweep lr=1e-4,1e-2 --maximize accuracy -- torchrun train.py
"""

import argparse
import os

import torch
import torch.distributed as dist
from data import spirals
from torch import nn

parser = argparse.ArgumentParser()
parser.add_argument("--lr", type=float, default=os.environ.get("KUBEFLOW_TRAINER_OPT_LR", "0.01"))
options = parser.parse_args()

torch.set_num_threads(1)
dist.init_process_group("gloo")
points, labels = spirals(512, seed=dist.get_rank())
torch.manual_seed(0)
network = nn.Sequential(nn.Linear(2, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 2))
model = nn.parallel.DistributedDataParallel(network)
optimizer = torch.optim.Adam(model.parameters(), lr=options.lr)
for step in range(201):
    optimizer.zero_grad()
    loss = nn.functional.cross_entropy(model(points), labels)
    loss.backward()
    optimizer.step()
    if step % 40 == 0:
        print(f"step={step} loss={loss.item():.4f}")

if dist.get_rank() == 0:
    unseen, truth = spirals(2000, seed=dist.get_world_size())
    print(f"accuracy={(network(unseen).argmax(dim=1) == truth).float().mean():.3f}")
dist.barrier()
dist.destroy_process_group()
