"""What the agent makes of samples."""

import json
import marshal
import os
import tempfile
import unittest

import trainyard_report as reports
from trainyard_process import Process

TORCH = "/opt/venv/lib/python3.12/site-packages/torch"
BARRIER = (f"{TORCH}/distributed/distributed_c10d.py", 4000, "barrier")
FORWARD = (f"{TORCH}/nn/modules/linear.py", 100, "forward")


def main(line):
    return ("/app/train.py", line, "main")


def status(enqueued, completed):
    group = {"last_enqueued_collective": str(enqueued), "last_completed_collective": str(completed)}
    return [json.dumps({"pg_status": {"0": group}}).encode()]


class Rank:
    """Sends five samples a second."""

    def __init__(self, rank=0, frameworks=("torch",)):
        self.process, self.now, self.count = Process(os.getpid(), 0), 0, 0
        self.process.variables = {}
        self.sample = {"rank": rank, "frameworks": list(frameworks), "unfinished": None}

    def stay(self, seconds, *stack, **fields):
        for _ in range(round(seconds * 5)):
            self.now += 0.2
            sample = {**self.sample, "stack": list(stack), "groups": {"0": self.count}, **fields}
            self.process.read(b"=" + marshal.dumps(sample).hex().encode(), self.now)

    def step(self, count, busy=0.2, waiting=0.0):
        for _ in range(count):
            self.stay(busy, main(10), statuses=status(self.count, self.count))
            self.count += 1
            self.stay(waiting, main(11), statuses=status(self.count, self.count - 1))

    def report(self):
        return self.process.describe(40, self.now + 0.01)


class Judgement(unittest.TestCase):
    def test_a_pause_is_learned_for_its_place_alone(self):
        rank = Rank()
        rank.step(20)
        rank.stay(45.4, main(20))
        self.assertEqual((rank.report()["stillSeconds"], rank.report()["usualPauseSeconds"]), (45, 0))
        rank.step(20)
        rank.stay(1, main(20))
        self.assertEqual(rank.report()["usualPauseSeconds"], 45)
        rank.stay(1, main(30))
        self.assertEqual(rank.report()["usualPauseSeconds"], 0)

    def test_a_loop_that_polls_is_idle_and_an_evaluation_is_not(self):
        for inner, idle in [(("/app/train.py", 5, "poll"), 30), (FORWARD, 0)]:
            rank = Rank()
            rank.step(20)
            rank.stay(0.2, main(10))
            for _ in range(75):
                rank.stay(0.2, main(20))
                rank.stay(0.2, main(20), inner)
            self.assertEqual((rank.report()["stillSeconds"], rank.report()["idleSeconds"]), (30, idle))

    def test_a_loop_that_polls_within_a_model_is_idle(self):
        rank = Rank()
        rank.step(20)
        for _ in range(76):
            rank.stay(0.2, main(20), FORWARD, ("/app/model.py", 5, "forward"))
            rank.stay(0.2, main(20), FORWARD, ("/app/model.py", 6, "forward"))
        self.assertEqual(rank.report()["idleSeconds"], 30)

    def test_an_evaluation_teaches_no_pause(self):
        rank = Rank()
        rank.step(20)
        for _ in range(200):
            rank.stay(0.2, main(20))
            rank.stay(0.2, main(21), FORWARD)
        rank.step(1)
        rank.stay(1, main(20))
        self.assertEqual(rank.report()["usualPauseSeconds"], 0)

    def test_a_barrier_in_a_loop_of_the_set_up_is_no_step(self):
        with tempfile.NamedTemporaryFile("w", suffix=".py") as script:
            script.write("for split in splits:\n    dist.barrier()\n")
            script.flush()
            rank = Rank()
            for line in range(10):
                rank.stay(0.2, main(line), groups=None)
            rank.stay(30, (script.name, 2, "<module>"), BARRIER)
            self.assertFalse(rank.report()["isStepping"])

    def test_a_rank_of_an_earlier_run_is_left_out(self):
        earlier, later = Rank(rank=7), Rank(rank=3)
        later.now = later.process.connected = 5
        for it in [earlier, later]:
            it.stay(1, main(1))
        earlier.process.has_exited = True
        self.assertEqual(list(reports.ranks_among([earlier.process, later.process])), [3])

    def test_a_rank_waits_by_its_stack_or_by_its_recorder_and_an_old_pytorch_does_not_tell(self):
        cases = [
            ([BARRIER], {}, True),
            ([], {"statuses": status(5, 4)}, True),
            ([], {"statuses": status(5, 4), "unfinished": []}, False),
            ([], {"statuses": status(5, 5)}, False),
            ([], {}, None),
        ]
        for inner, fields, expected in cases:
            rank = Rank()
            rank.stay(1, main(1), *inner, **fields)
            self.assertIs(rank.report()["isWaiting"], expected, fields)

    def test_a_call_of_mpi4py_is_found_in_the_source(self):
        with tempfile.NamedTemporaryFile("w", suffix=".py") as script:
            script.write("for step in steps:\n    comm.Allreduce(a, b)\n    socket.recv(1)\n")
            script.flush()
            for line, expected in [(2, "Allreduce"), (3, None)]:
                rank = Rank(frameworks=["mpi4py"])
                rank.stay(1, (script.name, line, "<module>"), groups={})
                self.assertEqual((rank.report()["collective"], rank.report()["isStepping"]), (expected, True))

    def test_setting_up_compiling_and_downloading_are_told_from_stepping(self):
        rank = Rank()
        rank.step(3)
        self.assertFalse(rank.report()["isStepping"])
        rank.step(10)
        for file, expected in [("_inductor/compile_fx.py", True), ("hub.py", True), ("serialization.py", False)]:
            rank.stay(1, main(1), (f"{TORCH}/{file}", 1, "f"))
            self.assertEqual((rank.report()["isStepping"], rank.report()["isPreparing"]), (True, expected))

    def test_the_share_of_waiting_is_that_of_each_step_and_not_of_a_rare_pause(self):
        steady, paused = Rank(), Rank()
        steady.step(80, busy=0.2, waiting=0.6)
        self.assertEqual(steady.report()["waitPercents"], [75] * 5)
        self.assertEqual(steady.report()["busiestStack"][-1]["line"], 10)
        for _ in range(8):
            paused.step(30)
            paused.stay(4, main(20), BARRIER)
        self.assertEqual(paused.report()["waitPercents"], [0] * 5)

    def test_a_launcher_gives_way_to_the_ranks_that_it_started(self):
        launcher, worker = Rank(rank=None), Rank(rank=5)
        launcher.process.variables = {b"PET_NODE_RANK": 1}
        for it in [launcher, worker]:
            it.stay(1, main(1))
        self.assertEqual(list(reports.ranks_among([launcher.process])), [1])
        self.assertEqual(list(reports.ranks_among([launcher.process, worker.process])), [5])

    def test_a_report_of_many_deep_stacks_fits_and_keeps_the_users_line(self):
        rank = Rank()
        rank.stay(1, main(7), *[(f"{TORCH}/{'x' * 80}\udcff.py", line, "f") for line in range(150)])
        body = reports.encode(dict.fromkeys(range(64), rank.process), rank.now)
        self.assertLessEqual(len(body), reports.MAX_BYTES)
        stack = json.loads(body)["ranks"][63]["stack"]
        self.assertEqual([stack[0]["line"], stack[-1]["line"]], [7, 149])
        self.assertTrue(stack[-1]["file"].startswith("site-packages/torch/"))
