"""Makes the pod's report, and sends it to the operator."""

from __future__ import annotations

import http.client
import json
import socket
import ssl
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlsplit

from trainyard_process import Process

# The operator refuses more than these.
MAX_BYTES = 128 << 10
MAX_RANKS = 256
DEPTHS = (40, 10, 3, 1)
TIMEOUT_SECONDS = 6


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


@lru_cache(maxsize=1)
def address_of(host: str) -> str:
    """A Service keeps its address. Each lookup costs the cluster's DNS several queries, and a lost one costs 5 s."""
    return str(socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)[0][4][0])


def send(directory: Path, body: bytes) -> int:
    """Returns the status code. The files are read each time, because the kubelet renews them."""
    url = urlsplit((directory / "url").read_text())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(directory / "ca.crt")
    headers = {"Authorization": f"Bearer {(directory / 'token').read_text()}", "Content-Type": "application/json"}
    with closing(http.client.HTTPConnection(url.netloc)) as connection:
        try:
            plain = socket.create_connection((address_of(connection.host), connection.port), TIMEOUT_SECONDS)
            connection.sock = context.wrap_socket(plain, server_hostname=connection.host)
        except OSError:
            address_of.cache_clear()
            raise
        connection.request("POST", url.path, body, headers)
        return connection.getresponse().status
