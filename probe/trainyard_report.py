"""Makes the pod's report."""

from __future__ import annotations

import json

from trainyard_process import Process

# The operator refuses more than these.
MAX_BYTES = 128 << 10
MAX_RANKS = 256
DEPTHS = (40, 10, 3, 1)


def ranks_among(processes: list[Process]) -> dict[int, Process]:
    """A launcher or a rank's child may claim a rank too. The surest claims win, and of equal ones the oldest alive."""
    claims = [(claim, process) for process in processes if (claim := process.rank())]
    surest = max((sureness for (_, sureness), process in claims if not process.has_exited), default=0)
    alive = [process for (_, sureness), process in claims if sureness == surest and not process.has_exited]
    began = min((process.connected for process in alive), default=0)
    ranks: dict[int, Process] = {}
    for (rank, sureness), process in sorted(claims, key=lambda it: it[1].has_exited):
        is_of_earlier_run = process.has_exited and process.heard < began
        if sureness >= surest and not is_of_earlier_run and len(ranks) < MAX_RANKS:
            ranks.setdefault(rank, process)
    return ranks


def encode(ranks: dict[int, Process], now: float) -> bytes:
    """The stacks are cut as far as it takes for the report to fit."""
    for depth in DEPTHS:
        report = {"ranks": [{"rank": rank, **process.describe(depth, now)} for rank, process in ranks.items()]}
        body = json.dumps(report, separators=(",", ":")).encode()
        if len(body) <= MAX_BYTES:
            break
    return body
