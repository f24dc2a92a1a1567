"""Trains with DDP for STEPS steps, and suffers each fault in FAULTS once. It saves now and then, and on SIGTERM.

It uses nothing of Trainyard's, so that it runs unchanged under any operator.
"""

from __future__ import annotations

import hashlib
import json
import os
import signal
import sys
import time
from datetime import timedelta
from pathlib import Path

STATE = Path("/state")
CHECKPOINT = STATE / "latest.pt"
STEP_SECONDS = 0.1
STEPS_BETWEEN_SAVES = 10
rank, world, node = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"]), os.environ["NODE"]
faults = {fault["step"]: fault["kind"] for fault in json.loads(os.environ["FAULTS"]) if fault["rank"] == rank}


def note(event: str, **facts: object) -> None:
    entry = {"event": event, "rank": rank, "host": os.uname().nodename, "time": time.time(), **facts}
    with (STATE / "journal").open("a") as journal:
        journal.write(json.dumps(entry) + "\n")


def suffer(step: int) -> None:
    """The benchmark carries out an eviction, when it finds that in the journal."""
    suffered, broken = STATE / f"fault-{step}", STATE / f"broken-{node}"
    if step in faults and not suffered.exists():
        suffered.touch()
        note("fault", kind=faults[step], step=step, node=node)
        if faults[step] == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        if faults[step] == "node":
            broken.touch()
        while faults[step] == "hang":
            time.sleep(1)
    if broken.exists():
        raise RuntimeError("CUDA error: uncorrectable ECC error encountered")


def main() -> None:
    note("start")
    import torch
    import torch.distributed as dist

    torch.set_num_threads(1)
    torch.manual_seed(0)
    dist.init_process_group("gloo", timeout=timedelta(seconds=float(os.environ["TIMEOUT_SECONDS"])))
    network = torch.nn.Sequential(torch.nn.Linear(16, 64), torch.nn.Tanh(), torch.nn.Linear(64, 1))
    optimizer, done = torch.optim.SGD(network.parameters(), lr=0.001, momentum=0.9), 0
    if CHECKPOINT.exists():
        weights, state, done = torch.load(CHECKPOINT)
        network.load_state_dict(weights)
        optimizer.load_state_dict(state)
    model = torch.nn.parallel.DistributedDataParallel(network)
    signals: list[None] = []
    signal.signal(signal.SIGTERM, lambda *_: signals.append(None))

    note("ready")
    for step in range(done + 1, int(os.environ["STEPS"]) + 1):
        suffer(step)
        points = torch.randn(64, 16, generator=torch.Generator().manual_seed(step))[rank::world]
        optimizer.zero_grad()
        loss = (model(points) - points.sin().sum(1, keepdim=True)).square().mean()
        loss.backward()
        optimizer.step()
        # This stands for a GPU's work, which leaves the cores to the cluster.
        time.sleep(STEP_SECONDS)
        stops = torch.tensor([len(signals)])
        dist.all_reduce(stops)
        if rank == 0:
            note("step", step=step)
        if stops or step % STEPS_BETWEEN_SAVES == 0:
            if rank == 0:
                torch.save((network.state_dict(), optimizer.state_dict(), step), STATE / "next.pt")
                (STATE / "next.pt").replace(CHECKPOINT)
                print(f"step {step} loss {loss.item():.3f}", flush=True)
            dist.barrier()
        if stops:
            # With 0, Kubernetes alone would take the job for complete.
            sys.exit(1)

    values = torch.cat([weights.flatten() for weights in network.state_dict().values()]).tolist()
    note("weights", hash=hashlib.sha256(repr(values).encode()).hexdigest())
    dist.destroy_process_group()


main()
