"""The connection to the operator."""

from __future__ import annotations

import http.client
import socket
import ssl
import threading
from contextlib import suppress
from pathlib import Path
from urllib.parse import urljoin, urlsplit

CONNECT_SECONDS = 3
ANSWER_SECONDS = 6


class Refused(OSError):
    """The operator takes no request from this pod, as when the pod is being deleted or its job has ended."""


class Operator:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.connection: http.client.HTTPConnection | None = None
        # A Service keeps its address. Each lookup costs the cluster's DNS several queries, and a lost one costs 5 s.
        self.address: str | None = None
        self.has_failed = False
        self.lookup = threading.Thread()

    def post(self, path: str, body: bytes) -> bytes:
        """The files are read each time, because the kubelet renews them."""
        url = urlsplit((self.directory / "url").read_text())
        token = (self.directory / "token").read_text()
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        try:
            self.connection = self.connection or self.connect(url.netloc)
            self.connection.request("POST", urljoin(url.path, path), body, headers)
            response = self.connection.getresponse()
            answer = response.read()
        except (OSError, http.client.HTTPException) as error:
            self.close()
            self.has_failed = True
            raise ConnectionError from error
        self.has_failed = False
        if response.will_close or response.status >= 300:
            self.close()
        if response.status >= 300:
            raise (Refused if response.status == 403 else ConnectionError)(response.status)
        return answer

    def connect(self, server: str) -> http.client.HTTPConnection:
        connection = http.client.HTTPConnection(server)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_verify_locations(self.directory / "ca.crt")
        plain = socket.create_connection((self.address_of(connection.host), connection.port), CONNECT_SECONDS)
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        plain.settimeout(ANSWER_SECONDS)
        connection.sock = context.wrap_socket(plain, server_hostname=connection.host)
        return connection

    def address_of(self, host: str) -> str:
        """A thread asks the DNS, because no signal's handler could run meanwhile."""

        def look_up() -> None:
            with suppress(OSError):
                self.address = str(socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)[0][4][0])

        if (self.address is None or self.has_failed) and not self.lookup.is_alive():
            self.lookup = threading.Thread(target=look_up, daemon=True)
            self.lookup.start()
        if self.address is None:
            self.lookup.join(CONNECT_SECONDS)
        if self.address is None:
            raise ConnectionError(f"{host} does not resolve")
        return self.address

    def close(self) -> None:
        connection, self.connection = self.connection, None
        if connection is not None:
            connection.close()
