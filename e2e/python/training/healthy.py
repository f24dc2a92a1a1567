"""Trains for SECONDS with DDP, prints nothing, and has the habit that its argument names."""

import http.server
import random
import sys
import tempfile
import threading
import time

import torch
import torch.distributed as dist

habit, seconds = sys.argv[1], int(sys.argv[2])
STEP_SECONDS = 0.2
PAUSE_SECONDS = 45
STEPS_BETWEEN_PAUSES = 300


class SlowServer(http.server.BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        time.sleep(PAUSE_SECONDS)
        self.send_response_only(200)
        self.end_headers()


def download() -> None:
    server = http.server.HTTPServer(("127.0.0.1", 0), SlowServer)
    threading.Thread(target=server.handle_request).start()
    torch.hub.download_url_to_file(f"http://127.0.0.1:{server.server_port}", tempfile.mktemp(), progress=False)


def checkpoint() -> None:
    with tempfile.TemporaryFile() as file:
        torch.save(network.state_dict(), file)
    time.sleep(PAUSE_SECONDS)


def evaluate() -> None:
    end = time.monotonic() + PAUSE_SECONDS
    with torch.no_grad():
        while time.monotonic() < end:
            network(torch.randn(20000, 8))
            time.sleep(0.02)


dist.init_process_group("gloo")
rank = dist.get_rank()
network = torch.nn.Sequential(torch.nn.Linear(8, 64), torch.nn.Tanh(), torch.nn.Linear(64, 1))
model = torch.nn.parallel.DistributedDataParallel(network)
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
began = time.monotonic()
if habit == "slow-start" and rank == 1:
    time.sleep(2 * PAUSE_SECONDS)

step, is_done = 0, torch.zeros(1)
while not is_done:
    step += 1
    time.sleep(random.expovariate(1 / STEP_SECONDS) if habit == "uneven-data" else STEP_SECONDS)
    optimizer.zero_grad()
    model(torch.randn(4, 8)).square().mean().backward()
    optimizer.step()
    if step % STEPS_BETWEEN_PAUSES == 0:
        if habit == "sharded-checkpoints" or (habit == "checkpoints" and rank == 0):
            checkpoint()
        elif habit == "evaluation" and rank == 0:
            evaluate()
        elif habit == "downloads" and rank == 0:
            download()
    is_done[0] = time.monotonic() - began > seconds
    dist.all_reduce(is_done)
dist.destroy_process_group()
