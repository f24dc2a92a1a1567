"""What happens in each of the supervisor's forks: torchrun starts the ranks of one attempt."""

from __future__ import annotations

import atexit
import fcntl
import os
import signal
import socket
import sys
import termios
import threading
import time
from contextlib import suppress
from typing import Any, Callable

from trainyard_supervisor import DID_NOT_MEET, Order, Supervisor

# torchrun's own default.
GRACE_SECONDS = 30
# Each attempt meets on another port, so no rank of an old attempt can find a new one.
PORTS = range(29520, 29584)
# The other pods come once their old ranks have ended, which takes the grace period at most.
MEETING_SECONDS = 120
MONITOR_SECONDS = 0.1
LOG_SECONDS = 1


def supervised(launch_agent: Callable[..., Any]) -> Callable[..., Any]:
    def launch(config: Any, entrypoint: Any, *rest: Any, **named: Any) -> Any:
        supervisor = None
        with suppress(Exception):
            supervisor = supervisor_for(config, entrypoint)
        if supervisor is None:
            return launch_agent(config, entrypoint, *rest, **named)
        order = supervisor.fork()
        config.monitor_interval = min(config.monitor_interval, MONITOR_SECONDS)
        with suppress(Exception):
            set_how_ranks_stop(supervisor.grace_seconds, has_own_timeout=hasattr(config, "shutdown_timeout"))
        try:
            if order is not None:
                obey(order, config, supervisor.grace_seconds + MEETING_SECONDS)
            return launch_agent(config, entrypoint, *rest, **named)
        except Exception as error:
            did_meet = type(error).__name__ in ("ChildFailedError", "SignalException")
            may_try_again = supervisor.is_elastic and order is None and not did_meet
            atexit.register(exit_at_once, DID_NOT_MEET if may_try_again else 1)
            raise

    return launch


def supervisor_for(config: Any, entrypoint: Any) -> Supervisor | None:
    """A launch that is not the whole job's, or that has its own way of growing and shrinking, is left alone."""
    is_elastic = "TRAINYARD_MIN_NODES" in os.environ
    is_whole_job = config.max_nodes == int(os.environ["PET_NNODES"])
    is_fixed = config.min_nodes == config.max_nodes
    is_main_thread = threading.current_thread() is threading.main_thread()
    if not (isinstance(entrypoint, str) and is_main_thread and is_whole_job and (is_elastic or is_fixed)):
        return None
    grace = getattr(config, "shutdown_timeout", None) or os.environ.get("TORCH_ELASTIC_SHUTDOWN_TIMEOUT")
    return Supervisor(is_elastic, int(grace or GRACE_SECONDS))


def set_how_ranks_stop(grace_seconds: int, has_own_timeout: bool) -> None:
    """After a crash the other ranks are killed. They could not save without it, and half a checkpoint is worse."""
    context: Any = sys.modules["torch.distributed.elastic.multiprocessing.api"].PContext
    close = context.close

    def close_in_time(self: Any, death_sig: signal.Signals | None = None, timeout: int = GRACE_SECONDS) -> None:
        close(self, death_sig or signal.SIGKILL, timeout if has_own_timeout else grace_seconds)

    context.close = close_in_time


def obey(order: Order, config: Any, timeout: int) -> None:
    if "place" in order:
        place = order["place"]
        os.environ.update(PET_NNODES=str(place["nodes"]), PET_NODE_RANK=str(place["rank"]))
        os.environ["PET_MASTER_ADDR"] = place["address"]
    nodes, rank = int(os.environ["PET_NNODES"]), int(os.environ["PET_NODE_RANK"])
    host = os.environ["PET_MASTER_ADDR"] if nodes > 1 else "127.0.0.1"
    if "place" not in order and config.rdzv_backend == "static":
        host, rank = config.rdzv_endpoint.rpartition(":")[0].strip("[]"), config.rdzv_configs["rank"]
    port = PORTS[order["attempt"] % len(PORTS)]
    os.environ.update(TRAINYARD_ATTEMPT=str(order["attempt"]), PET_MASTER_PORT=str(port))
    config.min_nodes = config.max_nodes = nodes
    config.rdzv_backend, config.rdzv_configs = "static", {"rank": rank, "timeout": timeout}
    config.rdzv_endpoint = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    # The operator and `trainyard logs` tell the attempts in a log apart by this line.
    print(f"\ntrainyard: attempt {order['attempt']} starts, as node {rank} of {nodes}", file=sys.stderr, flush=True)
    if rank != 0:
        wait_for_port(host, port, timeout)


def wait_for_port(host: str, port: int, timeout: int) -> None:
    """PyTorch would wait for seconds between its own tries."""
    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection((host, port), timeout=1):
            return
        time.sleep(0.1)
    raise TimeoutError(f"the first node does not listen at {host}:{port}")


def exit_at_once(code: int) -> None:
    """Python has printed the error by now, unless something caught it, and would take long to unload PyTorch."""
    if hasattr(sys, "last_value"):
        with suppress(OSError, ValueError):
            sys.stdout.flush()
            sys.stderr.flush()
            wait_for_log()
        os._exit(code)


def wait_for_log() -> None:
    """The operator reads the log as soon as it hears of the failure, and the last lines may still be in a pipe."""
    deadline = time.monotonic() + LOG_SECONDS
    while any(fcntl.ioctl(2, termios.FIONREAD, bytes(4))) and time.monotonic() < deadline:
        time.sleep(0.01)
    time.sleep(0.1)
