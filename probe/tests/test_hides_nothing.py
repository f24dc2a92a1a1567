"""A script behaves as it would without the probe."""

import os
import sys

from pod import PodTest

# It runs for long enough that the sampler starts the agent.
SCRIPT = """
import os, sys, time
time.sleep(2)
print(repr((sys.argv[1:], sys.stdin.read())))
sys.exit(7)
"""
RESULT = (7, "(['a b'], 'input')\n", "")


class HidesNothing(PodTest):
    def test_arguments_streams_and_the_exit_code_stand_with_no_operator(self):
        self.assertEqual(self.run_python("-c", SCRIPT, "a b", given="input", RANK="0"), RESULT)

    def test_an_old_python_is_left_alone(self):
        for python in os.environ["OLD_PYTHONS"].split(":"):
            self.assertEqual(self.run_python("-c", SCRIPT, "a b", given="input", python=python), RESULT)

    def test_a_broken_probe_changes_nothing(self):
        for name in ["trainyard_agent.py", "trainyard_torch.py"]:
            (self.probe / name).write_text("broken(")
            self.assertEqual(self.run_python("-c", SCRIPT, "a b", given="input"), RESULT)

    def test_a_script_finds_no_child_that_it_did_not_start(self):
        self.serve()
        process = self.start("-c", "import os; input(); os.waitpid(-1, os.WNOHANG)", RANK="0")
        self.wait_for_report(bool)
        self.assertIn("ChildProcessError", process.communicate("\n")[1])

    def test_the_users_path_and_sitecustomize_stand(self):
        own = self.write("own/sitecustomize.py", "print('own')").parent
        script = "import sys, sitecustomize; print(sitecustomize.__file__, sys.path[1])"
        expected = f"own\n{own}/sitecustomize.py {own}\n"
        self.assertEqual(self.run_python("-c", script, PYTHONPATH=str(own)), (0, expected, ""))

    def test_a_path_that_was_appended_to_an_empty_one_still_has_the_working_directory(self):
        self.write("local.py", "")
        script = self.write("scripts/train.py", "import local")
        command = 'PYTHONPATH=$PYTHONPATH:/app python "$0"'
        self.assertEqual(self.run_python("-c", command, str(script), python="sh"), (0, "", ""))
        self.assertEqual(self.run_python(str(script))[0], 1)

    def test_a_worker_of_torchrun_sees_the_containers_own_path(self):
        script = "import os; print(os.environ.get('PYTHONPATH'))"
        self.assertEqual(self.run_python("-c", script, TORCHELASTIC_RUN_ID="1")[1], "None\n")
        self.assertEqual(self.run_python("-c", script, TORCHELASTIC_RUN_ID="1", PYTHONPATH="/a:/b")[1], "/a:/b\n")

    def test_no_framework_and_no_module_that_a_script_could_shadow_is_imported(self):
        self.write("own/torch.py", "")
        script = "import sys, time; time.sleep(2); print({'torch', 'json', 'socket', 'typing'} & set(sys.modules))"
        self.assertEqual(self.run_python("-c", script, PYTHONPATH=str(self.root / "own"))[1], "set()\n")

    def test_a_fork_draws_no_warning(self):
        script = "import os, time; time.sleep(1.5); pid = os.fork(); os.waitpid(pid, 0) if pid else os._exit(0)"
        self.assertEqual(self.run_python("-c", script), (0, "", ""))
        own_thread = "import threading; threading.Thread(target=threading.Event().wait, daemon=True).start(); "
        errors = self.run_python("-c", f"{script}; {own_thread}{script}")[2]
        self.assertEqual("multi-threaded" in errors, sys.version_info >= (3, 12))

    def test_a_signal_that_the_script_has_blocked_waits_for_it(self):
        block = "import os, signal, time; time.sleep(1.5); signal.pthread_sigmask(signal.SIG_BLOCK, [15])"
        script = f"{block}; os.kill(os.getpid(), 15); time.sleep(1); print(int(signal.sigwait([15])))"
        self.assertEqual(self.run_python("-c", script), (0, "15\n", ""))

    def test_the_start_of_the_agent_interrupts_no_system_call(self):
        wait = "epoll_wait(libc.epoll_create(1), ctypes.create_string_buffer(64), 1, 4000)"
        script = f"import ctypes; libc = ctypes.CDLL(None); print(libc.{wait})"
        self.assertEqual(self.run_python("-c", script), (0, "0\n", ""))
