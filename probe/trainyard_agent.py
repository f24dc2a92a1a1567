"""One process in each container, which follows the ranks' samples and reports for all of them.

It is a process of its own so that it still speaks when a rank is stopped or holds the GIL. The first sampler starts it.
"""

from __future__ import annotations

import selectors
import socket
import threading
from contextlib import closing, suppress
from pathlib import Path
from time import monotonic

import trainyard_report as reports
from trainyard_operator import Operator
from trainyard_process import Process
from trainyard_sampler import DIRECTORY, peer_pid

REPORT_SECONDS = 5.0
# Reports come faster while a rank has stood still for so long that it may soon be named.
URGENT_REPORT_SECONDS = 2.0
# The operator refuses a report within a second of the last.
LEAST_REPORT_SECONDS = 1.3
URGENT_WHILE_STILL_SECONDS = (12.0, 30.0)
# Once no process is left, the agent goes on for this long, to say that the ranks have exited.
LINGER_SECONDS = 10.0


class Agent:
    def __init__(self, listener: socket.socket) -> None:
        self.listener = listener
        self.selector = selectors.DefaultSelector()
        self.selector.register(listener, selectors.EVENT_READ)
        self.processes: list[Process] = []
        self.unread: dict[socket.socket, bytes] = {}
        self.operator = Operator(Path(DIRECTORY))
        self.sender = threading.Thread()
        self.has_told_of_steps = False

    def run(self) -> None:
        reported = last_seen = monotonic()
        while monotonic() - last_seen < LINGER_SECONDS:
            for key, _ in self.selector.select(timeout=0.5):
                if key.data is None:
                    self.accept()
                else:
                    self.receive(*key.data)
            now = monotonic()
            if self.unread:
                last_seen = now
            for process in self.processes:
                process.ask_for_stack(now)
            if now - reported >= self.interval(now) and not self.sender.is_alive():
                reported = now
                # A rank that hangs cannot start another agent, so no fault in one report may end this one.
                with suppress(Exception):
                    self.report(now)

    def accept(self) -> None:
        connection, _ = self.listener.accept()
        pid = peer_pid(connection)
        if not pid:
            connection.close()
            return
        process = Process(pid, monotonic())
        # A process that connects again, or has run another script, takes its own place.
        self.processes = [it for it in self.processes if it.pid != pid] + [process]
        self.unread[connection] = b""
        self.selector.register(connection, selectors.EVENT_READ, (connection, process))

    def receive(self, connection: socket.socket, process: Process) -> None:
        data = b""
        with suppress(OSError):
            data = connection.recv(1 << 18)
        if not data:
            process.has_exited = True
            self.selector.unregister(connection)
            del self.unread[connection]
            connection.close()
            return
        *lines, self.unread[connection] = (self.unread[connection] + data).split(b"\n")
        for line in lines:
            with suppress(Exception):
                process.read(line, monotonic())

    def interval(self, now: float) -> float:
        least, most = URGENT_WHILE_STILL_SECONDS
        is_urgent = any(least <= now - process.pauses.moved <= most for process in self.processes)
        # A crash is restarted in place only if the ranks had been stepping, so that is told at once.
        if not self.has_told_of_steps and any(process.sample and process.is_stepping() for process in self.processes):
            return LEAST_REPORT_SECONDS
        return URGENT_REPORT_SECONDS if is_urgent else REPORT_SECONDS

    def report(self, now: float) -> None:
        ranks = reports.ranks_among(self.processes)
        self.processes = [it for it in self.processes if not it.has_exited or it in ranks.values()]
        self.has_told_of_steps |= any(process.sample and process.is_stepping() for process in self.processes)
        if ranks:
            # A thread sends it, so that no sample waits for the network. The next report makes up for a lost one.
            self.sender = threading.Thread(target=self.send, args=(reports.encode(ranks, now),), daemon=True)
            self.sender.start()

    def send(self, body: bytes) -> None:
        """The connection is not kept, because the operator has room for fewer of those than there may be pods."""
        with closing(self.operator), suppress(OSError):
            self.operator.post("reports", body)
