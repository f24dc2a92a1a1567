"""Keeps torchrun's process alive from one attempt to the next, and does what the operator orders.

Each attempt is a fork, so it needs no new imports, and leaves nothing behind. The supervisor decides nothing. With no
answer from the operator it exits as torchrun would have, and the job gets new pods.
"""

from __future__ import annotations

import json
import os
import signal
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Dict, NoReturn

import trainyard_ranks as ranks
from trainyard_operator import Operator, Refused
from trainyard_sampler import DIRECTORY, agent_address

Order = Dict[str, Any]

# A fork exits with this if it started without an order, and the other pods did not come.
DID_NOT_MEET = 75
STOP_SIGNALS = {signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT}
FORWARDED_SIGNALS = STOP_SIGNALS | {signal.SIGUSR1, signal.SIGUSR2}
LONGEST_WAIT_AFTER_CRASH = 60
# An elastic job starts at its full size once the operator has been away for this long. A failover takes less.
FAILOVER_SECONDS = 20
RETRY_SECONDS = 1


class Interrupted(Exception):
    """A signal has come while the supervisor waited."""


class Supervisor:
    def __init__(self, is_elastic: bool, grace_seconds: int) -> None:
        # A pod has one supervisor, so this fails in a second torchrun that runs at the same time.
        self.lock = socket.socket(socket.AF_UNIX)
        self.lock.bind(f"{agent_address()}supervisor")
        self.is_elastic, self.grace_seconds = is_elastic, grace_seconds
        self.operator = Operator(Path(DIRECTORY))
        self.state, self.child, self.exit_code = "Waiting", 0, 1
        # This is the order of the current run, or of the next while one is stopping. The first run may have none.
        self.order: Order | None = None
        self.started = self.changed = self.answered = time.monotonic()
        self.is_told_to_stop = self.has_news = self.may_interrupt = False
        self.oom_kills = ranks.oom_kills()
        self.handlers: dict[int, Any] = {}

    def fork(self) -> Order | None:
        """Returns in each fork, with the order that it must obey, and never in the supervisor."""
        self.handlers = {it: signal.signal(it, self.on_signal) for it in FORWARDED_SIGNALS | {signal.SIGCHLD}}
        is_due = not self.is_elastic
        while not (is_due and self.start() == 0):
            is_due = self.step_or_stand_aside()
        return self.order

    def step_or_stand_aside(self) -> bool:
        """A fault of the supervisor must not end the training."""
        with suppress(Exception):
            return self.step()
        self.may_interrupt = False
        while self.child:
            time.sleep(0.1)
            self.follow_child()
        self.exit()

    def on_signal(self, number: int, _: object) -> None:
        # A second SIGTERM would reach the ranks in the middle of their save.
        if self.child and number != signal.SIGCHLD and self.state != "Stopping":
            with suppress(OSError):
                os.kill(self.child, number)
        self.is_told_to_stop |= number in STOP_SIGNALS
        self.has_news = True
        if self.may_interrupt:
            self.may_interrupt = False
            raise Interrupted

    def enter(self, state: str) -> None:
        self.state, self.changed = state, time.monotonic()

    def start(self) -> int:
        self.operator.close()
        sys.stdout.flush()
        sys.stderr.flush()
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, self.handlers)
        self.child = os.fork()
        if self.child == 0:
            for number, handler in self.handlers.items():
                signal.signal(number, handler)
            ranks.mark_descendants()
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        self.enter("Running")
        self.started = self.changed
        return self.child

    def step(self) -> bool:
        """Returns whether a run is due."""
        self.has_news = False
        was_stopping = self.state == "Stopping"
        self.follow_child()
        if self.is_told_to_stop:
            if not self.child:
                self.exit()
            self.ask(is_only_pause=True)
            return False
        if was_stopping and self.state == "Waiting" and self.order is not None:
            return True
        answer = self.ask()
        if self.has_news:
            return False
        now = time.monotonic()
        if answer is not None and answer["action"] in ("Run", "Wait") and self.state != "Stopping":
            return self.take(answer)
        if self.state == "Succeeded" or (self.state == "Failed" and self.is_given_up(answer, now)):
            self.exit()
        return self.state == "Waiting" and now - self.answered > FAILOVER_SECONDS

    def is_given_up(self, answer: Order | None, now: float) -> bool:
        """An operator that has heard of the crash may have counted a restart for it, so it gets time to fail over."""
        if answer is not None:
            return answer["action"] == "Exit" or now - self.changed > LONGEST_WAIT_AFTER_CRASH
        if self.answered > self.changed:
            return now - self.answered > FAILOVER_SECONDS
        return now - self.changed > RETRY_SECONDS

    def take(self, order: Order) -> bool:
        self.order = order if order["action"] == "Run" else None
        os.environ["TRAINYARD_ATTEMPT"] = str(order["attempt"])
        if self.child and order["isGraceful"]:
            os.kill(self.child, signal.SIGTERM)
            ranks.send(signal.SIGCONT, self.child)
            self.enter("Stopping")
            return False
        self.clean_up()
        return self.order is not None

    def clean_up(self) -> None:
        if not ranks.kill_all(self.child):
            self.exit_code = 128 + signal.SIGKILL
            self.exit()
        self.child = 0
        self.enter("Waiting")

    def follow_child(self) -> None:
        code = ranks.reap(self.child)
        if code is not None:
            self.child, self.exit_code = 0, code
        if self.state == "Stopping":
            # torchrun kills its ranks at the end of the grace period, unless it hangs itself.
            if code is not None or time.monotonic() - self.changed > self.grace_seconds + 2:
                self.clean_up()
        elif code == DID_NOT_MEET:
            self.enter("Waiting")
        elif code is not None:
            self.enter("Failed" if code else "Succeeded")
            # Only the container's end tells the node of this, and new pods also free the shared memory.
            if code and ranks.oom_kills() > self.oom_kills:
                self.exit()

    def ask(self, is_only_pause: bool = False) -> Order | None:
        """The operator holds its answer back for a few seconds, unless it has news. A signal ends the wait."""
        report = {
            "state": self.state,
            "attempt": self.order["attempt"] if self.order and self.state != "Stopping" else None,
            "exitCode": self.exit_code if self.state == "Failed" else None,
            "runSeconds": int(time.monotonic() - self.started),
        }
        began = time.monotonic()
        try:
            self.may_interrupt = True
            answer = None if self.has_news or is_only_pause else self.exchange(report)
            if answer is None and not self.has_news and self.state != "Succeeded":
                time.sleep(max(began + RETRY_SECONDS - time.monotonic(), 0))
            self.may_interrupt = False
        except Interrupted:
            self.operator.close()
            return None
        return answer

    def exchange(self, report: dict[str, Any]) -> Order | None:
        try:
            answer: Order = json.loads(self.operator.post("supervisors", json.dumps(report).encode()))
        except Refused:
            self.answered = time.monotonic()
            return {"action": "Exit"} if self.state == "Failed" else None
        except (OSError, ValueError):
            return None
        self.answered = time.monotonic()
        return answer

    def exit(self) -> NoReturn:
        os._exit(self.exit_code)
