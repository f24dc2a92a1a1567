"""The supervisor, around a stand-in for torchrun that has only the seams which it uses."""

import json
import signal

from pod import PodTest

LAUNCHER = """\
import os, subprocess, sys
class ChildFailedError(Exception): pass
def launch_agent(config, entrypoint, args):
    if subprocess.run([sys.executable, entrypoint, config.rdzv_endpoint], env={**os.environ, "TORCHELASTIC_RUN_ID": "1"}).returncode:
        raise ChildFailedError
"""
TORCHRUN = """\
from types import SimpleNamespace
from torch.distributed.launcher import api
print("once", flush=True)
config = SimpleNamespace(min_nodes=1, max_nodes=1, monitor_interval=5, rdzv_backend="c10d", rdzv_endpoint="own")
api.launch_agent(config, "rank.py", [])
"""
# Its first attempt leaves a child behind that holds the output open, and then fails.
RANK = """\
import os, subprocess, sys
attempt = os.environ["TRAINYARD_ATTEMPT"]
print(attempt, sys.argv[1], flush=True)
if attempt == "0":
    if "LEAVES_CHILD" in os.environ:
        subprocess.Popen(["sleep", "1000"], start_new_session=True)
    sys.exit(3)
"""
POD = {"TRAINYARD_RESTARTS_IN_PLACE": "true", "TRAINYARD_ATTEMPT": "0", "PET_NNODES": "1", "PET_NODE_RANK": "0"}


class Supervisor(PodTest):
    def setUp(self):
        super().setUp()
        self.write("torch/distributed/launcher/api.py", LAUNCHER)
        self.write("rank.py", RANK)

    def serve_orders(self, after_crash):
        self.serve(lambda body: after_crash if json.loads(body).get("state") == "Failed" else {"action": "Keep"})

    def test_an_order_ends_the_old_ranks_and_starts_new_ones_on_another_port(self):
        self.serve_orders({"action": "Run", "attempt": 1, "isGraceful": False})
        code, output, errors = self.run_python("-c", TORCHRUN, LEAVES_CHILD="1", **POD)
        self.assertEqual((code, output), (0, "once\n0 own\n1 127.0.0.1:29521\n"))
        self.assertTrue(errors.endswith("ChildFailedError\n\ntrainyard: attempt 1 starts, as node 0 of 1\n"), errors)

    def test_with_no_operator_it_exits_as_torchrun_would(self):
        self.assertEqual(self.run_python("-c", TORCHRUN, **POD)[:2], (1, "once\n0 own\n"))

    def test_it_exits_when_it_is_told_to(self):
        self.serve_orders({"action": "Exit"})
        self.assertEqual(self.run_python("-c", TORCHRUN, **POD)[:2], (1, "once\n0 own\n"))

    def test_a_pod_of_an_elastic_job_starts_no_rank_without_an_order_and_ends_on_sigterm(self):
        self.serve_orders(None)
        process = self.start("-c", TORCHRUN, TRAINYARD_MIN_NODES="1", **POD)
        while json.loads(self.requests.get(timeout=60)[1]).get("state") != "Waiting":
            pass
        process.send_signal(signal.SIGTERM)
        self.assertEqual((process.communicate(timeout=60)[0], process.returncode), ("once\n", 1))
