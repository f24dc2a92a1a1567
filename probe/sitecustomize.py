# Starts the probe, and then gives way to the sitecustomize that Python would have found without it.
#
# Every Python in the container runs this file, also Python 2, so it has no syntax that an old one lacks.
import os
import sys

directory = os.path.dirname(os.path.abspath(__file__))
entries = os.environ.get("PYTHONPATH", "").split(os.pathsep)
# The slash marks a PYTHONPATH that was empty. `$PYTHONPATH:/app` would then have begun with the working directory.
theirs = ["" if it == directory + "/" else it for it in entries if it != directory]

# No fault of the probe may stop the script, or show in its output.
try:
    if sys.version_info >= (3, 8):  # noqa: UP036
        import trainyard_sampler

        trainyard_sampler.start()
        if "TRAINYARD_RESTARTS_IN_PLACE" in os.environ and "TORCHELASTIC_RUN_ID" not in os.environ:
            import trainyard_torchrun

            trainyard_torchrun.install(directory)
except Exception:  # noqa: BLE001, S110
    pass

try:
    if directory + "/" in entries and len(entries) > 1 and os.getcwd() not in sys.path:
        sys.path.insert(sys.path.index(directory), os.getcwd())
except (OSError, ValueError):
    pass
sys.path[:] = [it for it in sys.path if it != directory]

# A worker of torchrun is a rank, and what it starts is none. Any other process may yet start the ranks.
if "TORCHELASTIC_RUN_ID" in os.environ:
    if any(theirs):
        os.environ["PYTHONPATH"] = os.pathsep.join(theirs)
    else:
        os.environ.pop("PYTHONPATH", None)

# Python 2 empties a module that has no reference left. If there is no other, Python expects this import's error.
this_module = sys.modules.pop("sitecustomize")
__import__("sitecustomize")
