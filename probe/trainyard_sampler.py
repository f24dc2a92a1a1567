"""A thread in each Python process, which tells the pod's agent where the main thread is.

This is the only part of the probe that runs in the user's process. It imports only what is built into Python, and
leaves all judgement to the agent. A sample is one line on a Unix socket. If C code holds the GIL, the agent signals this
thread, and faulthandler writes the stacks to the same socket.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _socket
import _thread
import atexit
import faulthandler
import gc
import marshal
import os
import sys
from time import monotonic

from trainyard_guard import ignoring_errors
from trainyard_torch import Counters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Dict, List, Tuple

    Frame = Tuple[str, int, str]
    Stack = List[Frame]
    Sample = Dict[str, Any]

DIRECTORY = os.path.dirname(os.path.abspath(__file__))
# Python would follow a script's link into a directory that the kubelet replaces.
AGENT_SCRIPT = f"import sys; sys.path[0] = {DIRECTORY!r}; import trainyard_main; trainyard_main.main()"
# A program that ends sooner than this starts no agent.
FIRST_SAMPLE_SECONDS = 1.0
SAMPLE_SECONDS = 0.2
MAX_FRAMES = 200
MAX_AGENT_STARTS = 3
# Nothing happens to a process that gets this signal and has no handler for it.
DUMP_SIGNAL = _signal.SIGURG
THREAD_SIGNALS = {DUMP_SIGNAL, _signal.SIGSEGV, _signal.SIGBUS, _signal.SIGILL, _signal.SIGFPE}
FORK_WARNING = r"This process \(pid=\d+\) is multi-threaded, use of fork"
FRAMEWORKS = ("torch", "jax", "xgboost", "mpi4py", "horovod", "tensorflow")
# A process with one of these on its stack starts or serves ranks, and is none itself.
HELPER_FILES = (
    "/accelerate/commands/launch.py",
    "/deepspeed/launcher/launch.py",
    "/deepspeed/launcher/runner.py",
    "/multiprocessing/forkserver.py",
    "/multiprocessing/resource_tracker.py",
    "/pip/_internal/cli/main.py",
    "/torch/_inductor/compile_worker/__main__.py",
    "/torch/distributed/launcher/api.py",
    "/torch/utils/data/_utils/worker.py",
)


def agent_address() -> str:
    """An abstract socket needs no writable directory. Containers may share a network, so the name has their own part."""
    return f"\0trainyard-probe{DIRECTORY[-48:]}{os.readlink('/proc/self/ns/pid')}"


def peer_pid(connection: _socket.socket) -> int:
    """The result is 0 for a process of another container."""
    return int.from_bytes(connection.getsockopt(_socket.SOL_SOCKET, _socket.SO_PEERCRED, 12)[:4], sys.byteorder)


def is_helper(stack: Stack) -> bool:
    """A rank imports some of those files too."""
    imported = {frame[0] for caller, frame in zip(stack, stack[1:]) if caller[0].startswith("<frozen importlib")}
    return any(file.endswith(HELPER_FILES) and file not in imported for file, _, _ in stack)


class Sampler:
    def __init__(self) -> None:
        self.main_thread = _thread.get_ident()
        self.counters = Counters()
        self.connection: _socket.socket | None = None
        self.agent_starts = 0
        # Both locks are held while the thread runs. Releasing the first ends its sleep, and the thread.
        self.goes_on = _thread.allocate_lock()
        self.running = _thread.allocate_lock()

    def start(self) -> None:
        self.goes_on.acquire()
        self.running.acquire()
        # The thread inherits this mask. Otherwise it would take the signals that the script has blocked.
        mask = _signal.pthread_sigmask(_signal.SIG_SETMASK, _signal.valid_signals() - THREAD_SIGNALS)
        try:
            _thread.start_new_thread(self.run, ())
        except RuntimeError:
            self.running.release()
        finally:
            _signal.pthread_sigmask(_signal.SIG_SETMASK, mask)

    def run(self) -> None:
        with ignoring_errors:
            self.send(self.sample_to_the_end())
        self.disconnect()
        self.running.release()

    def sample_to_the_end(self) -> Sample:
        """Returns the last word to the agent."""
        pause = FIRST_SAMPLE_SECONDS
        while not self.goes_on.acquire(timeout=pause):
            stack = self.stack()
            if is_helper(stack):
                return {"is_helper": True}
            sample = self.sample(stack)
            # The agent becomes a child of process 1, and a launcher there may wait for all of its children.
            if self.connection is None and (sample["frameworks"] or os.getpid() != 1):
                self.connect()
            self.send(sample)
            # An even beat could fall on the same part of each step.
            pause = SAMPLE_SECONDS * (0.5 + monotonic() * 1e6 % 997 / 997)
        return {"has_exited": True}

    def stop(self) -> None:
        """Python would end the thread wherever it is, which aborts the process if that is in PyTorch."""
        if self.goes_on.locked():
            self.goes_on.release()
        self.running.acquire(timeout=1)

    def stack(self) -> Stack:
        """The outermost frame comes first."""
        stack: Stack = []
        # In early releases of Python 3.11, a collection of garbage within this call can deadlock.
        pauses_collector = sys.version_info[:2] == (3, 11) and gc.isenabled()
        if pauses_collector:
            gc.disable()
        frame = sys._current_frames().get(self.main_thread)
        if pauses_collector:
            gc.enable()
        while frame is not None and len(stack) < MAX_FRAMES:
            stack.append((frame.f_code.co_filename, frame.f_lineno or 0, frame.f_code.co_name))
            frame = frame.f_back
        return stack[::-1]

    def sample(self, stack: Stack) -> Sample:
        return {
            "stack": stack,
            "main_thread": self.main_thread,
            "sampler_thread": _thread.get_native_id(),
            "frameworks": [name for name in FRAMEWORKS if name in sys.modules],
            **self.counters.read(),
        }

    def connect(self) -> None:
        connection = _socket.socket(_socket.AF_UNIX)
        connection.setblocking(False)
        if connection.connect_ex(agent_address()) != 0 or not peer_pid(connection):
            connection.close()
            self.start_agent()
            return
        self.connection = connection
        faulthandler.register(DUMP_SIGNAL, connection.fileno(), chain=True)

    def start_agent(self) -> None:
        if self.agent_starts == MAX_AGENT_STARTS:
            raise ConnectionError("the agent does not start")
        self.agent_starts += 1
        command = [sys.executable, "-S", "-B", "-c", AGENT_SCRIPT]
        variables = {name: os.environ[name] for name in ("PYTHONHOME", "LD_LIBRARY_PATH") if name in os.environ}
        # A pipeline would not end while the agent had its pipe open.
        no_streams = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in range(3)]
        # Linux drops the child's signal only if this thread does not block it. Otherwise it would interrupt the script.
        _signal.pthread_sigmask(_signal.SIG_UNBLOCK, {_signal.SIGCHLD})
        with ignoring_errors:
            os.waitpid(os.posix_spawn(sys.executable, command, variables, file_actions=no_streams, setsigmask=()), 0)
        _signal.pthread_sigmask(_signal.SIG_BLOCK, {_signal.SIGCHLD})

    def send(self, sample: Sample) -> None:
        if self.connection is not None:
            try:
                self.connection.sendall(b"=%b\n" % marshal.dumps(sample, 2).hex().encode(), _socket.MSG_NOSIGNAL)
            except OSError:
                self.disconnect()

    def disconnect(self) -> None:
        connection, self.connection = self.connection, None
        if connection is not None:
            with ignoring_errors:
                faulthandler.unregister(DUMP_SIGNAL)
                connection.close()


sampler = Sampler()


def restart_in_child() -> None:
    """A fork has no thread. It may be a rank, unless its parent is one."""
    global sampler
    parent, sampler = sampler, Sampler()
    parent.disconnect()
    if parent.running.locked() and parent.counters.rank is None:
        sampler.start()


def hide_own_thread() -> None:
    """From 3.12 on, Python warns of a fork among threads. That must show only if the script has one of its own."""
    with ignoring_errors:
        import warnings

        filters: Any = warnings.filters
        filters[:] = [it for it in filters if getattr(it[1], "pattern", None) != FORK_WARNING]
        if sampler.running.locked() and len(os.listdir("/proc/self/task")) == 2:
            warnings.filterwarnings("ignore", FORK_WARNING, DeprecationWarning)


def start() -> None:
    sampler.start()
    atexit.register(lambda: sampler.stop())
    os.register_at_fork(after_in_child=restart_in_child)
    if sys.version_info >= (3, 12):
        os.register_at_fork(before=hide_own_thread)
