"""The one route of a kubelet that the API server needs for a pod's log. Tests put the logs into a directory."""

import argparse
import ssl
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit


class Logs(BaseHTTPRequestHandler):
    directory: Path

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        _, *names = url.path.strip("/").split("/")
        file = self.directory / "_".join([*names, "previous" if "previous" in query else "latest"])
        if not file.is_file():
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        with file.open("rb") as log:
            lines = log.readlines()
        body = b"".join(lines[-int(query.get("tailLines", 0)) :])
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def main() -> None:
    parser = argparse.ArgumentParser()
    for name in ("address", "certificate", "key"):
        parser.add_argument(name)
    parser.add_argument("directory", type=Path)
    options = parser.parse_args()
    Logs.directory = options.directory
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(options.certificate, options.key)
    server = ThreadingHTTPServer((options.address, 10250), Logs)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
