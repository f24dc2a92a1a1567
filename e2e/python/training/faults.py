"""Makes one rank misbehave when a test writes "KIND RANK" to ORDER. Each hang ends when the test has ended it."""

from __future__ import annotations

import ctypes
import os
import signal
import threading
import time
from pathlib import Path

ORDER = Path("/dev/shm/order")
STEPPING = Path("/dev/shm/stepping")
PIPE = "/dev/shm/pipe"
STOPPED = Path("/dev/shm/stopped")
FIRST_STEP = 20


def sleep() -> None:
    while ORDER.exists():
        time.sleep(1)


def read() -> None:
    os.read(os.open(PIPE, os.O_RDWR), 1)


def gil() -> None:
    ctypes.PyDLL(None).read(os.open(PIPE, os.O_RDWR), ctypes.create_string_buffer(1), 1)


def stop() -> None:
    STOPPED.write_text(str(os.getpid()))
    os.kill(os.getpid(), signal.SIGSTOP)


def ecc() -> None:
    raise RuntimeError("CUDA error: uncorrectable ECC error encountered")


def slow() -> None:
    time.sleep(0.1)


def chatter() -> None:
    threading.Thread(target=keep_printing, daemon=True).start()
    sleep()


def keep_printing() -> None:
    while ORDER.exists():
        print("still alive", flush=True)
        time.sleep(0.5)


def obey(rank: int, step: int) -> str:
    """Returns the order, for those that only the script can follow."""
    if step == FIRST_STEP:
        STEPPING.touch()
    try:
        kind, wanted = ORDER.read_text().split()
    except (OSError, ValueError):
        return ""
    if int(wanted) != rank:
        return ""
    if kind in globals():
        globals()[kind]()
    return kind
