"""Trains with DDP until /state/finish exists, and saves now and then and on SIGTERM.

Each rank notes what happens to it in /state/journal. At the end it trains again alone, and fails if the weights differ.
"""

from __future__ import annotations

import itertools
import json
import os
import signal
import sys
import time
from pathlib import Path

STATE = Path("/state")
CHECKPOINT = STATE / "latest.pt"
STEP_SECONDS = 0.1
STEPS_BETWEEN_SAVES = 20
attempt, rank, world = (int(os.environ[name]) for name in ("TRAINYARD_ATTEMPT", "RANK", "WORLD_SIZE"))


def note(event: str, step: int = 0) -> None:
    entry = {"event": event, "attempt": attempt, "rank": rank, "world": world, "step": step, "time": time.time()}
    with (STATE / "journal").open("a") as journal:
        journal.write(json.dumps({**entry, "host": os.uname().nodename, "pid": os.getpid()}) + "\n")


def main() -> None:
    note("start")
    if (STATE / f"crash-{attempt}").exists():
        os._exit(3)
    # The import comes after the note, since it is most of the script's own start.
    import torch
    import torch.distributed as dist
    from faults import obey

    def new_model() -> tuple[torch.nn.Module, torch.optim.Optimizer]:
        torch.manual_seed(0)
        network = torch.nn.Linear(3, 1, dtype=torch.float64)
        return network, torch.optim.SGD(network.parameters(), lr=0.0005, momentum=0.5)

    def learn(model: torch.nn.Module, optimizer: torch.optim.Optimizer, step: int, part: slice) -> None:
        points = torch.randn(48, 3, dtype=torch.float64, generator=torch.Generator().manual_seed(step))[part]
        optimizer.zero_grad()
        (model(points) - points.sum(1, keepdim=True)).square().mean().backward()
        optimizer.step()

    torch.set_num_threads(1)
    dist.init_process_group("gloo")
    attempts = torch.tensor([attempt, -attempt])
    dist.all_reduce(attempts, dist.ReduceOp.MAX)
    if attempts.sum() != 0:
        note("mixed")
    (network, optimizer), done = new_model(), 0
    if CHECKPOINT.exists():
        weights, state, done = torch.load(CHECKPOINT)
        network.load_state_dict(weights)
        optimizer.load_state_dict(state)
    model = torch.nn.parallel.DistributedDataParallel(network)
    signals: list[None] = []
    signal.signal(signal.SIGTERM, lambda *_: signals.append(note("signal")))

    for step in itertools.count(done + 1):
        obey(rank, step)
        learn(model, optimizer, step, slice(rank, None, world))
        if step in (done + 1, done + STEPS_BETWEEN_SAVES):
            note("first-step" if step == done + 1 else "training", step)
        time.sleep(STEP_SECONDS)
        stops = torch.tensor([len(signals), (STATE / "finish").exists()])
        dist.all_reduce(stops)
        if stops[1]:
            break
        if stops[0] or step % STEPS_BETWEEN_SAVES == 0:
            if rank == 0:
                time.sleep(float(os.environ.get("SAVE_SECONDS", "0")) if stops[0] else 0)
                torch.save((network.state_dict(), optimizer.state_dict(), step), STATE / f"{attempt}.pt")
                (STATE / f"{attempt}.pt").replace(CHECKPOINT)
                print(f"step {step}")
            dist.barrier()
        if stops[0]:
            note("saved", step)
            sys.exit(0)

    alone, its_optimizer = new_model()
    for again in range(1, step + 1):
        learn(alone, its_optimizer, again, slice(None))
    torch.testing.assert_close(network.state_dict(), alone.state_dict(), rtol=0, atol=1e-12)
    note("same-weights", step)
    dist.destroy_process_group()


main()
