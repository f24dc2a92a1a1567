"""What a stack shows that its rank is doing."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from trainyard_source import Sources

if TYPE_CHECKING:
    from trainyard_sampler import Frame, Stack

LIBRARY = re.compile(r".*/((?:site|dist)-packages/.*)|.*(/lib/python3.*)|(<frozen .*)")
# The kubelet keeps a ConfigMap's files in such a directory, which has another name in each pod.
VOLUME_VERSION = re.compile(r"/\.\.\d{4}_[\d_.]+/")
# These are the collectives of torch.distributed, mpi4py, Horovod and XGBoost, and the calls in which JAX waits.
COLLECTIVE = re.compile(
    r"_?(all_?reduce|all_?gather|all_?to_?all|reduce_scatter|(monitored_)?barrier|broadcast|bcast|reduce|gather|scatter"
    r"|i?send|i?recv|sendrecv|batch_isend_irecv|process_allgather|sync_global_devices|block_until_ready)"
    r"(v|_object|_object_list|_into_tensor|_tensor|_single|_base|_one_to_all)?",
    re.IGNORECASE,
)
COLLECTIVE_FILES = re.compile(
    r"/(torch/distributed/distributed_c10d|xgboost/collective|jax/experimental/multihost_utils|horovod/\w+/mpi_ops)\.py$"
)
# Files and sockets have methods of these names too.
AMBIGUOUS_CALLS = {"send", "recv", "reduce", "gather", "scatter"}
# A line with one of these calls waits for something other than its peers.
BLOCKING_CALLS = {"sleep", "read", "readline", "recv", "accept", "select", "acquire", "wait", "open", "pause", "system"}
BLOCKING_CALLS |= {"write", "flush", "fsync", "flock", "lockf", "kill", "input"}
COMPUTING_FILES = re.compile(r"-packages/(torch/(nn|autograd|optim|distributed)|jax|xgboost|tensorflow|keras)/")
# A rank in one of these takes long once, and for a good reason.
PREPARING_FILES = re.compile(
    r"/torch/(_dynamo/(convert_frame|symbolic_convert)|_inductor/(compile_fx|codecache|async_compile)|hub"
    r"|utils/cpp_extension|utils/file_baton)\.py$"
    r"|/triton/(compiler/|runtime/(autotuner|build)\.py)|/deepspeed/ops/op_builder/|/jax/_src/compiler\.py$"
    r"|/huggingface_hub/(file_download|_snapshot_download)\.py$|/datasets/(builder|load)\.py$"
    r"|/torchvision/datasets/utils\.py$"
)
PREPARING_FUNCTIONS = {"urlretrieve", "from_pretrained"}
MAX_NAME_CHARACTERS = 200


def is_users(frame: Frame) -> bool:
    return not LIBRARY.match(frame[0])


def place(stack: Stack) -> Frame | None:
    """The innermost frame of the user's own code, or else the innermost of all."""
    return next((frame for frame in reversed(stack) if is_users(frame)), stack[-1] if stack else None)


def collective(stack: Stack, frameworks: list[str], sources: Sources) -> str | None:
    """The name of the call in which the rank waits for its peers, if the stack shows one."""
    for file, _, function in stack:
        if COLLECTIVE_FILES.search(file) and COLLECTIVE.fullmatch(function):
            return function
    if not stack:
        return None
    file, line, function = stack[-1]
    if file.endswith("/xgboost/core.py") and function in ("update", "boost", "eval_set"):
        return function
    if "-packages/jax/" in file:
        return "jax"
    if not is_users(stack[-1]):
        return None
    # mpi4py and a function that JAX has compiled have no frames of their own.
    calls = sources[file].calls.get(line, set())
    if "mpi4py" in frameworks:
        named = sorted(name for name in calls - AMBIGUOUS_CALLS if COLLECTIVE.fullmatch(name))
        if named:
            return named[0]
    return "jax" if "jax" in frameworks and "torch" not in frameworks and calls and not calls & BLOCKING_CALLS else None


def computing_frames(stack: Stack) -> Stack:
    return [frame for frame in stack if COMPUTING_FILES.search(frame[0])]


def is_preparing(stack: Stack) -> bool:
    return any(PREPARING_FILES.search(file) or function in PREPARING_FUNCTIONS for file, _, function in stack)


def is_exiting(stack: Stack) -> bool:
    """True once the script has ended, while Python waits for its other threads."""
    return bool(stack) and stack[0][0].endswith("/threading.py") and stack[0][2] == "_shutdown"


def loop_end(frame: Frame, sources: Sources) -> int | None:
    """XGBoost has the training loop in its own code."""
    file, line, _ = frame
    return sources[file].loop_ends.get(line) if is_users(frame) or file.endswith("/xgboost/training.py") else None


def describe(stack: Stack, sources: Sources, depth: int) -> list[dict[str, Any]]:
    """At most `depth` frames for a report. The user's own are kept before others, and inner ones before outer ones."""
    by_worth = sorted(range(len(stack)), key=lambda at: (at == len(stack) - 1 or is_users(stack[at]), at))
    frames = []
    for at in sorted(by_worth[-depth:]):
        file, line, function = stack[at]
        library = LIBRARY.match(file)
        file = "".join(library.groups("")) if library else VOLUME_VERSION.sub("/", file)
        frame = {"file": text(file), "line": max(line, 0), "function": text(function)}
        end = loop_end(stack[at], sources)
        frames.append(frame if end is None else {**frame, "loopEnd": end})
    return frames


def text(name: str) -> str:
    """A file's name need not be valid Unicode."""
    return name[-MAX_NAME_CHARACTERS:].encode(errors="replace").decode()
