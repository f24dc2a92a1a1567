"""Reads PyTorch's counts of collectives, once the script has imported it and made a process group.

All of these interfaces are private, so a failure of one only leaves its part of the sample out.
"""

from __future__ import annotations

import sys
from time import monotonic

from trainyard_guard import ignoring_errors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_GROUPS = 16
# NCCL has a flight recorder of its own, from PyTorch 2.5 on in this form. gloo has the other from 2.8 on.
RECORDERS = ("_dump_nccl_trace_json", "_dump_fr_trace_json")
# A recorder's entries take a thousand times as long to read as its status, so they are read once in a long wait.
READ_ENTRIES_AFTER_SECONDS = 12.0


class Counters:
    def __init__(self) -> None:
        self.rank: int | None = None
        self.statuses: list[bytes] = []
        self.changed = monotonic()
        self.unfinished: list[tuple[str, int, str]] | None = None

    def read(self) -> dict[str, Any]:
        sample: dict[str, Any] = {}
        with ignoring_errors:
            world = getattr(sys.modules.get("torch.distributed.distributed_c10d"), "_world", None)
            if world is not None and world.default_pg is not None:
                self.rank = int(world.default_pg.rank())
                try:
                    self.read_recorders(sys.modules["torch._C._distributed_c10d"], sample)
                finally:
                    sample["groups"] = sequence_numbers(world)
        sample["rank"] = self.rank
        return sample

    def read_recorders(self, c10d: Any, sample: dict[str, Any]) -> None:
        recorders = [getattr(c10d, name) for name in RECORDERS if hasattr(c10d, name)]
        statuses = [bytes(dump(includeCollectives=False)) for dump in recorders]
        if statuses != self.statuses:
            self.statuses, self.changed, self.unfinished = statuses, monotonic(), None
        elif self.unfinished is None and monotonic() - self.changed >= READ_ENTRIES_AFTER_SECONDS:
            # A read that fails is not tried again.
            self.changed = float("inf")
            self.unfinished = [it for dump in recorders for it in unfinished_in(dump(onlyActive=True))][:1]
        sample.update(statuses=statuses, unfinished=self.unfinished)


def sequence_numbers(world: Any) -> dict[str, int]:
    """How many collectives this rank has begun in each group. A group has the same name on all its ranks."""
    numbers = {}
    for group, name in list(world.pg_names.items())[:MAX_GROUPS]:
        # The backend for MPI counts nothing.
        with ignoring_errors:
            numbers[str(name)] = int(group._get_sequence_number_for_group())
    return numbers


def unfinished_in(dump: bytes) -> list[tuple[str, int, str]]:
    """The group, the number and the name of each collective that has not ended. Sends and receives come last."""
    entries = [it for it in sys.modules["json"].loads(dump).get("entries", []) if not it["retired"]]
    entries.sort(key=lambda it: it["is_p2p"])
    return [(it["process_group"][0], it["collective_seq_id"], it["profiling_name"].split(":")[-1]) for it in entries]
