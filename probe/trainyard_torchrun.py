"""Puts the supervisor around torchrun, once a script has imported that."""

from __future__ import annotations

import sys

from trainyard_guard import ignoring_errors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Any

# torchrun, accelerate and torchtune all start their ranks through this module's `launch_agent`.
MODULE = "torch.distributed.launcher.api"


class Finder:
    def __init__(self, directory: str) -> None:
        self.directory = directory

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name != MODULE:
            return None
        from importlib.machinery import PathFinder

        spec: Any = PathFinder.find_spec(name, path)
        if spec is not None:
            execute = spec.loader.exec_module

            def execute_and_wrap(module: Any) -> None:
                execute(module)
                with ignoring_errors:
                    self.wrap(module)

            spec.loader.exec_module = execute_and_wrap
        return spec  # type: ignore[no-any-return]

    def wrap(self, module: Any) -> None:
        sys.path.append(self.directory)
        try:
            from trainyard_launch import supervised
        finally:
            sys.path.remove(self.directory)
        module.launch_agent = supervised(module.launch_agent)


def install(directory: str) -> None:
    sys.meta_path.insert(0, Finder(directory))
