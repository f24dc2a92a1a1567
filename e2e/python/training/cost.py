"""Measures the probe in a pod, by turns with and without it, and prints the figures as JSON.

Its arguments are the words that the operator puts before a Python command.
"""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

STARTS = 40
PAIRS = 12
SECONDS = 6


def cpu_seconds(process: Path) -> float:
    return int((process / "schedstat").read_text().split()[0]) / 1e9


def probe_cpu_seconds() -> float:
    """The sampler is the first thread that a process starts. The agent's threads end, so its ticks are counted."""
    sampler = min(
        (it for it in Path("/proc/self/task").iterdir() if int(it.name) > os.getpid()), key=lambda it: int(it.name)
    )
    agents = [it for it in Path("/proc").glob("[0-9]*") if b"trainyard_main.main()" in (it / "cmdline").read_bytes()]
    ticks = sum(int(field) for it in agents for field in (it / "stat").read_text().rpartition(") ")[2].split()[11:13])
    return cpu_seconds(sampler) + ticks / os.sysconf("SC_CLK_TCK")


def train(measures_probe: bool) -> dict[str, float]:
    """Small steps hold the GIL for most of their time, which is the worst case for a sampler."""
    import torch
    import torch.distributed as dist

    torch.set_num_threads(1)
    dist.init_process_group("gloo", store=dist.HashStore(), rank=0, world_size=1)
    model = torch.nn.parallel.DistributedDataParallel(torch.nn.Sequential(*[torch.nn.Linear(64, 64) for _ in range(8)]))
    optimizer, batch = torch.optim.SGD(model.parameters(), lr=0.001), torch.randn(32, 64)
    for seconds in 1, SECONDS:
        steps, began, used = 0, time.monotonic(), probe_cpu_seconds() if measures_probe else 0
        while time.monotonic() - began < seconds:
            optimizer.zero_grad()
            model(batch).square().mean().backward()
            optimizer.step()
            steps += 1
    used = probe_cpu_seconds() - used if measures_probe else 0
    dist.destroy_process_group()
    return {"step_ms": 1000 * (time.monotonic() - began) / steps, "cpu_percent": 100 * used / SECONDS}


def run(command: list[str]) -> tuple[float, bytes]:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    began = time.monotonic()
    output = subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout
    return 1000 * (time.monotonic() - began), output


def main(wrapper: list[str]) -> dict[str, float]:
    ways = {"with": wrapper, "without": []}
    starts: dict[str, list[float]] = {way: [] for way in ways}
    runs: dict[str, list[dict[str, float]]] = {way: [] for way in ways}
    # The first Python stands for a launcher, and the second for its worker.
    launcher = ["python", "-c", "import os; os.execvp('python', ['python', '-c', ''])"]
    for _ in range(STARTS):
        for way, words in ways.items():
            starts[way].append(run(words + launcher)[0])
    for _ in range(PAIRS):
        for way, words in ways.items():
            runs[way].append(json.loads(run([*words, "python", __file__, way])[1]))
    figures = {f"start_{way}_ms": statistics.median(starts[way]) for way in ways}
    figures.update({f"step_{way}_ms": statistics.median(it["step_ms"] for it in runs[way]) for way in ways})
    return {**figures, "cpu_percent": statistics.mean(it["cpu_percent"] for it in runs["with"])}


if __name__ == "__main__":
    print(json.dumps(train(sys.argv[1] == "with") if len(sys.argv) == 2 else main(sys.argv[1:])))
