"""Finds the loops and the calls in the user's scripts. Only line numbers and known names leave the pod."""

from __future__ import annotations

import ast
import os
from dataclasses import dataclass, field

MAX_BYTES = 1 << 20
LOOPS = (ast.For, ast.AsyncFor, ast.While)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


@dataclass
class Source:
    # The last line of the outermost loop around each line, within the line's own function.
    loop_ends: dict[int, int] = field(default_factory=dict)
    # The names of the functions and methods that are called on each line.
    calls: dict[int, set[str]] = field(default_factory=dict)

    @staticmethod
    def parse(text: bytes) -> Source:
        source = Source()
        nodes: list[tuple[ast.AST, int | None]] = [(ast.parse(text), None)]
        for node, loop_end in nodes:
            if isinstance(node, FUNCTIONS):
                loop_end = None
            elif isinstance(node, LOOPS) and loop_end is None:
                loop_end = node.end_lineno
            if isinstance(node, (ast.stmt, ast.expr)) and loop_end is not None:
                source.loop_ends[node.lineno] = loop_end
            if isinstance(node, ast.Call):
                name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
                # Pythons differ in which line of a call they report.
                for line in range(node.lineno, (node.end_lineno or node.lineno) + 1):
                    source.calls.setdefault(line, set()).add(str(name))
            nodes.extend((child, loop_end) for child in ast.iter_child_nodes(node))
        return source


class Sources:
    """The scripts of one process, each parsed once."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.known: dict[str, Source] = {}

    def __getitem__(self, file: str) -> Source:
        if file not in self.known:
            try:
                self.known[file] = Source.parse(self.read(file))
            except (OSError, ValueError, SyntaxError, RecursionError, StopIteration):
                self.known[file] = Source()
        return self.known[file]

    def read(self, file: str) -> bytes:
        if file == "<string>":
            with open(f"/proc/{self.pid}/cmdline", "rb") as command:
                words = command.read().split(b"\0")
            return next(script for option, script in zip(words, words[1:]) if option[:1] + option[-1:] == b"-c")
        path = os.path.join(f"/proc/{self.pid}/cwd", file)
        # Reading a pipe, such as /dev/stdin, would take the user's input.
        if not os.path.isfile(path):
            raise FileNotFoundError(path)
        with open(path, "rb") as script:
            return script.read(MAX_BYTES)
