"""What the agent reports of real processes."""

import signal

from pod import PodTest

SCRIPT = """\
import ctypes, os, sys, threading, time
def sleeps(password): time.sleep(1000)
def reads(password): sys.stdin.read()
def holds_gil(password): input(); ctypes.PyDLL(None).sleep(1000)
def exits(password): input(); sys.exit()
def chatter():
    while True: print(end=""); time.sleep(0.01)
threading.Thread(target=chatter, daemon=True).start()
for step in range(10):
    globals()[sys.argv[1]]("hunter2")
"""


def go_on(process):
    print(file=process.stdin, flush=True)


class Reports(PodTest):
    def test_each_rank_is_reported_with_its_state_and_line_and_no_value(self):
        self.serve()
        script = self.write("train.py", SCRIPT)
        kinds = ["sleeps", "reads", "holds_gil", "sleeps", "exits"]
        processes = [self.start(script, kind, RANK=str(rank), TOKEN="hunter2") for rank, kind in enumerate(kinds)]
        self.wait_for_report(lambda ranks: len(ranks) == len(kinds))
        go_on(processes[2])
        processes[3].send_signal(signal.SIGSTOP)
        go_on(processes[4])

        states = ["Running", "Running", "Unresponsive", "Stopped", "Exited"]
        ranks, body = self.wait_for_report(lambda ranks: [ranks[it]["state"] for it in sorted(ranks)] == states)
        places = [[(it["function"], it["line"], it.get("loopEnd")) for it in ranks[rank]["stack"]] for rank in range(5)]
        loop = ("<module>", 10, 10)
        inner = [("sleeps", 2, None), ("reads", 3, None), ("holds_gil", 4, None)]
        self.assertEqual(places, [[loop, frame] for frame in inner] + [[], []])
        self.assertGreaterEqual(ranks[0]["stillSeconds"], 5)
        self.assertNotIn(b"hunter2", body)

    def test_a_rank_that_takes_the_gil_between_two_samples_is_shown_at_that_line(self):
        self.serve()
        process = self.start("-c", "import ctypes\ninput()\nctypes.PyDLL(None).sleep(1000)", RANK="3")
        self.wait_for_report(lambda ranks: ranks[3]["stack"][-1]["line"] == 2)
        go_on(process)
        ranks, _ = self.wait_for_report(lambda ranks: ranks[3]["stack"][-1]["line"] == 3)
        self.assertEqual(ranks[3]["state"], "Unresponsive")
        # The signal that asks for a stack has not cut the sleep short.
        self.assertIsNone(process.poll())

    def test_a_rank_that_only_imports_a_launcher_is_still_a_rank(self):
        self.serve()
        self.write("torch/distributed/launcher/api.py", "import time; time.sleep(3)")
        self.start("-c", "import torch.distributed.launcher.api\ninput()", RANK="0")
        self.wait_for_report(lambda ranks: [it["line"] for it in ranks[0]["stack"]] == [2])
