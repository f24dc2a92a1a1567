# Fills Trainyard's home with links to what the container's own home holds.
import os
import sys


def link(source, target):
    """A directory that cannot be written to is made anew, so that files can be added beside the links."""
    try:
        # The SDK's command makes its working directory there, and a lock file must be writable.
        if target == ours + "/work" or (source.endswith(".lock") and not os.path.getsize(source)):
            return
        is_closed = os.path.isdir(source) and not os.access(source, os.W_OK)
        if is_closed and not os.path.islink(source) and not os.path.ismount(source) and len(queue) < 20000:
            os.mkdir(target)
            queue.append((source, target))
        else:
            os.symlink(source, target)
    except OSError:
        pass


ours, home = sys.argv[1], os.path.abspath(os.path.expanduser("~"))
packages = os.path.realpath(os.environ.get("PYTHONUSERBASE") or os.path.join(home, ".local"))
queue = [] if home in ("/", ours) else [(home, ours)]
try:
    # pip may as well install to a home on a volume. Anywhere else, the directory would go with this container.
    os.makedirs(packages)
    if os.stat(packages).st_dev == os.stat("/").st_dev:
        os.rmdir(packages)
except OSError:
    pass
if not os.path.lexists(ours):
    # Our home is not a mount if the container's own may be on a volume, where new files must go too.
    if os.access(home, os.W_OK) and os.stat(home).st_dev != os.stat("/").st_dev:
        os.symlink(home, ours)
    else:
        os.mkdir(ours)
if os.path.islink(ours):
    sys.exit()
if os.path.isdir(packages) and not packages.startswith(ours + "/"):
    link(packages, ours + "/.local")
for source, target in queue:
    for name in os.listdir(source) if os.access(source, os.R_OK) and os.path.isdir(source) else []:
        link(os.path.join(source, name), os.path.join(target, name))
