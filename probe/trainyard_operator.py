"""The connection to the operator."""

from __future__ import annotations

import http.client
import socket
import ssl
from pathlib import Path
from urllib.parse import urlsplit

CONNECT_SECONDS = 3
ANSWER_SECONDS = 6


class Refused(OSError):
    """The operator has answered, and has not taken the request."""


class Operator:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.connection: http.client.HTTPConnection | None = None
        # A Service keeps its address. Each lookup costs the cluster's DNS several queries, and a lost one costs 5 s.
        self.address: str | None = None

    def post(self, path: str, body: bytes) -> bytes:
        """The files are read each time, because the kubelet renews them."""
        url = urlsplit((self.directory / "url").read_text())
        token = (self.directory / "token").read_text()
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        try:
            self.connection = self.connection or self.connect(url.netloc)
            self.connection.request("POST", f"{url.path}/{path}", body, headers)
            response = self.connection.getresponse()
            answer = response.read()
        except (OSError, http.client.HTTPException) as error:
            self.close()
            raise ConnectionError from error
        if response.will_close or response.status >= 300:
            self.close()
        if response.status >= 300:
            raise (Refused if response.status < 500 else ConnectionError)(response.status)
        return answer

    def connect(self, server: str) -> http.client.HTTPConnection:
        connection = http.client.HTTPConnection(server)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_verify_locations(self.directory / "ca.crt")
        address, self.address = self.address or connection.host, None
        plain = socket.create_connection((address, connection.port), CONNECT_SECONDS)
        self.address = plain.getpeername()[0]
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        plain.settimeout(ANSWER_SECONDS)
        connection.sock = context.wrap_socket(plain, server_hostname=connection.host)
        return connection

    def close(self) -> None:
        connection, self.connection = self.connection, None
        if connection is not None:
            connection.close()
