"""Crowds the operator's ports on loopback with clients that say nothing or little, until its input ends."""

import resource
import socket
import ssl
import sys

CROWDS = {9443: 600, 10443: 4200, 8443: 600, 8081: 600}
REVIEW = b"POST /validate-trainer-kubeflow-org-v1alpha1-trainjob HTTP/1.1\r\nContent-Type: application/json\r\n"


def connect(port: int) -> socket.socket:
    # Not the address that the API server and the probes come from.
    return socket.create_connection(("127.0.0.1", port), timeout=60, source_address=("127.0.0.2", 0))


def begin_review(size: int) -> ssl.SSLSocket:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    client = context.wrap_socket(connect(9443))
    client.sendall(REVIEW + b"Content-Length: %d\r\n\r\n{" % size)
    return client


def code_of(client: ssl.SSLSocket) -> str:
    return client.recv(100).split()[1].decode()


def main() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    print(code_of(begin_review((8 << 20) + 1)), flush=True)
    idle = [connect(port) for port, count in CROWDS.items() for _ in range(count)]
    slow = [begin_review(8 << 20) for _ in range(20)]
    print(len(idle), flush=True)
    sys.stdin.read()
    print(*{code_of(client) for client in slow})


if __name__ == "__main__":
    main()
