"""What the agent knows of one Python process, from its samples and from /proc."""

from __future__ import annotations

import json
import marshal
import os
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import trainyard_stack as stacks
from trainyard_pace import WINDOWS, Pauses, Waits
from trainyard_sampler import DUMP_SIGNAL
from trainyard_source import Sources

if TYPE_CHECKING:
    from trainyard_sampler import Sample, Stack

# A process that sends no sample for this long has a thread that holds the GIL, or is stopped.
SILENCE_SECONDS = 5.0
# Setting up takes a few collectives. A rank is stepping after this many, or after this many moves within a loop.
STEPPING_COLLECTIVES = 10
STEPPING_MOVES = 3
# The first of these that is set gives the rank, unless PyTorch does. Those of the second kind number the pods.
PROCESS_RANK_VARIABLES = (b"OMPI_COMM_WORLD_RANK", b"RANK")
POD_RANK_VARIABLES = (b"JAX_PROCESS_ID", b"DMLC_TASK_ID", b"PET_NODE_RANK", b"JOB_COMPLETION_INDEX")
DUMPED_THREAD = re.compile(r"(?:Current t|T)hread 0x(\w+)")
DUMPED_FRAME = re.compile(r'  File "(.*)", line (\d+) in (.*)')


class Process:
    def __init__(self, pid: int, now: float) -> None:
        self.pid = pid
        self.variables = rank_variables(pid)
        self.sources = Sources(pid)
        self.sample: Sample = {}
        self.stack: Stack = []
        self.connected = self.heard = self.asked = now
        self.is_helper = self.has_exited = self.is_in_dump = False
        self.first_step: float | None = None
        self.pauses = Pauses(now)
        self.waits = Waits(now)

    def read(self, line: bytes, now: float) -> None:
        if not line.startswith(b"="):
            self.read_dump(line.decode())
            return
        sample = marshal.loads(bytes.fromhex(line[1:].decode()))
        if "stack" in sample:
            self.add(sample, now)
        else:
            self.is_helper, self.has_exited = "is_helper" in sample, True

    def read_dump(self, line: str) -> None:
        """faulthandler writes each thread's innermost frame first."""
        if thread := DUMPED_THREAD.match(line):
            self.is_in_dump = int(thread[1], 16) == self.sample.get("main_thread")
            if self.is_in_dump:
                self.stack = []
        elif self.is_in_dump and (frame := DUMPED_FRAME.match(line)):
            self.stack.insert(0, (frame[1].encode().decode("unicode_escape"), int(frame[2]), frame[3]))

    def add(self, sample: Sample, now: float) -> None:
        stack, groups = sample["stack"], sample.get("groups")
        has_counted = groups != self.sample.get("groups")
        has_other_stack = stack != self.stack
        # A loop that polls changes its stack too, so only a change within a framework's code is a sign of training.
        has_computed = stacks.computing_frames(stack) not in ([], stacks.computing_frames(self.stack))
        if groups and not self.sample.get("groups"):
            # The moves so far were those of the imports.
            self.pauses.moves, self.first_step = 0, None
        self.sample, self.stack, self.heard = sample, stack, now
        is_active = has_counted or has_computed or (has_other_stack and bool(self.collective()))
        self.pauses.add(has_counted if groups else has_other_stack, is_active, stack, now)
        if self.first_step is None and self.is_stepping():
            self.first_step = now
        if groups:
            self.waits.add(has_counted, bool(self.is_waiting()), stack, now)

    def ask_for_stack(self, now: float) -> None:
        """The signal goes to the sampler's thread, because it would cut a sleep of the main thread short."""
        is_due = now - max(self.heard, self.asked) >= SILENCE_SECONDS
        if is_due and self.sample and self.state(now) == "Unresponsive":
            self.asked = now
            with suppress(OSError):
                os.kill(self.sample["sampler_thread"], DUMP_SIGNAL)

    def state(self, now: float) -> str:
        if self.has_exited or stacks.is_exiting(self.stack):
            return "Exited"
        if now - self.heard < SILENCE_SECONDS:
            return "Running"
        with suppress(OSError), open(f"/proc/{self.pid}/stat", "rb") as stat:
            if stat.read().rpartition(b") ")[2][:1] in b"Tt":
                return "Stopped"
        return "Unresponsive"

    def rank(self) -> tuple[int, int] | None:
        """The rank, and how sure it is that this process is that rank and not its launcher."""
        if self.is_helper or not self.sample:
            return None
        if self.sample["rank"] is not None:
            return self.sample["rank"], 3
        has_framework = int(bool(self.sample["frameworks"]))
        for name in PROCESS_RANK_VARIABLES + POD_RANK_VARIABLES:
            if name in self.variables:
                return self.variables[name], has_framework + (name in PROCESS_RANK_VARIABLES)
        return None

    def collective(self) -> str | None:
        return stacks.collective(self.stack, self.sample["frameworks"], self.sources)

    def is_waiting(self) -> bool | None:
        """The result is None if the rank counts its collectives, but has no record of which have ended."""
        if self.collective():
            return True
        groups = [
            it for dump in self.sample.get("statuses", []) for it in json.loads(dump).get("pg_status", {}).values()
        ]
        if not groups:
            return None if self.sample.get("groups") else False
        is_open = any(int(it["last_enqueued_collective"]) > int(it["last_completed_collective"]) for it in groups)
        # gloo's status has the collective that ended last, which need not be the one that began last.
        return is_open and self.sample["unfinished"] != []

    def is_stepping(self) -> bool:
        is_in_loop = any(stacks.loop_end(frame, self.sources) for frame in self.stack)
        counts = self.sample.get("groups")
        if not counts:
            return is_in_loop and bool(self.sample["frameworks"])
        return sum(counts.values()) >= STEPPING_COLLECTIVES or (is_in_loop and self.pauses.moves > STEPPING_MOVES)

    def describe(self, depth: int, now: float) -> dict[str, Any]:
        """The process's part of a report, without its rank."""
        state = self.state(now)
        stack = [] if state in ("Stopped", "Exited") else self.stack
        report: dict[str, Any] = {
            "state": state,
            "stack": stacks.describe(stack, self.sources, depth),
            "stillSeconds": int(now - self.pauses.moved),
            "idleSeconds": int(now - self.pauses.active),
            "usualPauseSeconds": int(self.pauses.usual_at(stack)),
            "isStepping": self.is_stepping(),
            "steppingSeconds": None if self.first_step is None else int(now - self.first_step),
            "isPreparing": stacks.is_preparing(stack),
            "groups": self.sample.get("groups", {}),
        }
        if stack:
            # The counters of a process that sends no samples are out of date.
            report["isWaiting"] = self.is_waiting() if state == "Running" else bool(self.collective())
            report["collective"] = self.collective()
        for group, number, name in self.sample.get("unfinished") or []:
            report["unfinished"] = {"group": group, "number": number, "name": name}
        if len(self.waits.percents) == WINDOWS:
            report["waitPercents"] = list(self.waits.percents)
            report["busiestStack"] = stacks.describe(self.waits.busiest, self.sources, min(depth, 3))
        return report


def rank_variables(pid: int) -> dict[bytes, int]:
    try:
        with open(f"/proc/{pid}/environ", "rb") as environ:
            pairs = [it.partition(b"=") for it in environ.read().split(b"\0")]
    except OSError:
        return {}
    names = PROCESS_RANK_VARIABLES + POD_RANK_VARIABLES
    return {name: int(value) for name, _, value in pairs if name in names and value.isdigit()}
