"""Finds and ends the processes of an attempt, and none of the container's others."""

from __future__ import annotations

import os
import re
import signal
import time
from contextlib import suppress
from pathlib import Path

from trainyard_sampler import AGENT_SCRIPT

# A process inherits this from the supervisor's fork, and keeps it when its parent dies.
MARK = "TRAINYARD_SUPERVISOR"
# A process that a driver holds for longer than this needs a new pod.
KILL_SECONDS = 30
MEMORY_EVENTS = ("/sys/fs/cgroup/memory.events", "/sys/fs/cgroup/memory/memory.oom_control")


def mark_descendants() -> None:
    os.environ[MARK] = str(os.getppid())


def find(child: int) -> set[int]:
    mark = f"\0{MARK}={os.getpid()}\0".encode()
    parents: dict[int, int] = {}
    found: set[int] = set()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if has_threads(int(process.name)):
                parents[int(process.name)] = int((process / "stat").read_bytes().rpartition(b") ")[2].split()[1])
                if mark in b"\0" + (process / "environ").read_bytes():
                    found.add(int(process.name))
    found |= {child} & parents.keys()
    while more := {pid for pid, parent in parents.items() if parent in found} - found:
        found |= more
    return found


def send(number: int, child: int) -> set[int]:
    found = find(child)
    for pid in found:
        with suppress(OSError):
            os.kill(pid, number)
    return found


def kill_all(child: int) -> bool:
    """Returns whether all have ended. The probe's agent goes too, so that it reports nothing of the old ranks."""
    deadline = time.monotonic() + KILL_SECONDS
    killed: set[int] = set()
    # A process that is ending has no variables and no parent any more, so it is followed by its id.
    while killed := send(signal.SIGKILL, child) | set(filter(has_threads, killed)):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cmdline").read_bytes().endswith(f"{AGENT_SCRIPT}\0".encode()):
                os.kill(int(process.name), signal.SIGKILL)
    return True


def has_threads(pid: int) -> bool:
    """A process is a zombie as soon as its main thread has ended, and its other threads may still hold a GPU."""
    with suppress(OSError):
        is_zombie = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2].startswith(b"Z")
        return not is_zombie or len(os.listdir(f"/proc/{pid}/task")) > 1
    return False


def reap(child: int) -> int | None:
    """Returns the child's exit code if it has ended. As process 1, the supervisor also gets the container's orphans."""
    code = None
    with suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            pid, status = ended
            if pid == child:
                code = os.WEXITSTATUS(status) if os.WIFEXITED(status) else 128 + os.WTERMSIG(status)
    return code


def oom_kills() -> int:
    for file in MEMORY_EVENTS:
        with suppress(OSError):
            return sum(map(int, re.findall(r"^oom_kill (\d+)", Path(file).read_text(), re.MULTILINE)))
    return 0
