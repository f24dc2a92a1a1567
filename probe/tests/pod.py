"""A copy of the probe with a server that takes its reports, as a pod would have them."""

import http.server
import json
import os
import queue
import shutil
import ssl
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from pathlib import Path

SOURCES = Path(__file__).resolve().parent.parent
PATIENCE_SECONDS = 120


class PodTest(unittest.TestCase):
    def setUp(self):
        self.root = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.root, ignore_errors=True)
        self.probe = self.root / "probe"
        # The kubelet links each file of a volume to a directory within it.
        shutil.copytree(SOURCES, self.probe / "..data", ignore=shutil.ignore_patterns("tests"))
        for file in SOURCES.glob("*.py"):
            (self.probe / file.name).symlink_to(f"..data/{file.name}")
        self.requests = queue.Queue()

    def serve(self, answer=lambda body: None):
        key, certificate = self.root / "key", self.probe / "ca.crt"
        make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=operator"
        make = [*make.split(), "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
        subprocess.run(make, check=True, capture_output=True)
        requests = self.requests

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                requests.put((self.headers["Authorization"], body))
                # The operator holds its answers back too.
                time.sleep(0.1)
                self.send_response_only(200)
                self.end_headers()
                self.wfile.write(json.dumps(answer(body)).encode())

        server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
        # A supervisor hangs up when it has news.
        server.handle_error = lambda *_: None
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        (self.probe / "url").write_text(f"https://127.0.0.1:{server.server_port}/probe/reports")
        (self.probe / "token").write_text("the-token")

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def start(self, *arguments, python=sys.executable, **variables):
        """`PYTHONPATH` is the container's own, which gets the probe as the command's first words would add it."""
        theirs = variables.get("PYTHONPATH")
        variables["PYTHONPATH"] = f"{self.probe}:{theirs}" if theirs else f"{self.probe}/"
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        environment = {"PATH": os.environ["PATH"], **variables}
        process = subprocess.Popen([python, *arguments], env=environment, cwd=self.root, text=True, **pipes)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def run_python(self, *arguments, given="", **options):
        process = self.start(*arguments, **options)
        output, errors = process.communicate(given, timeout=PATIENCE_SECONDS)
        return process.returncode, output, errors

    def wait_for_report(self, holds):
        """Returns the ranks of the first report that `holds` accepts, and the report's bytes."""
        for _ in range(PATIENCE_SECONDS // 5):
            authorization, body = self.requests.get(timeout=PATIENCE_SECONDS)
            self.assertEqual(authorization, "Bearer the-token")
            ranks = {it["rank"]: it for it in json.loads(body)["ranks"]}
            if holds(ranks):
                return ranks, body
        self.fail(f"no such report came; the last was {body}")
