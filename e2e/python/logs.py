"""The one route of a kubelet that the API server needs for a pod's log. Tests put the logs into a directory."""

import argparse
import ssl
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit


def join_entries(entries: list[bytes], with_times: bool) -> bytes:
    """Each is `time P|F text`, and only F ends a line. As from a kubelet, a line has the time of its first entry."""
    parts, is_new_line = [], True
    for entry in entries:
        time, tag, text = entry.split(b" ", 2)
        parts += [time + b" " if with_times and is_new_line else b"", text if tag == b"F" else text[:-1]]
        is_new_line = tag == b"F"
    return b"".join(parts)


class Logs(BaseHTTPRequestHandler):
    directory: Path

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        _, *names = url.path.strip("/").split("/")
        runs = ["previous"] if "previous" in query else ["latest", "running"]
        file = next(filter(Path.is_file, (self.directory / "_".join([*names, run]) for run in runs)), None)
        if not file:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        with file.open("rb") as log:
            lines = log.readlines()[-int(query.get("tailLines", 0)) :]
        body = join_entries(lines, "timestamps" in query) if file.name.endswith("_running") else b"".join(lines)
        body = body[: int(query.get("limitBytes", len(body)))]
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
