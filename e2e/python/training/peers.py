"""Each rank gives a label and a host name. All print the labels once they have resolved every name, and then wait."""

import os
import signal
import socket
import sys
import time

import torch.distributed as dist


def resolve(name: str) -> None:
    """The cluster's DNS learns of a pod a moment after it has started."""
    while True:
        try:
            socket.gethostbyname(name)
        except OSError:
            time.sleep(0.5)
        else:
            return


dist.init_process_group("gloo")
peers = [("", "")] * dist.get_world_size()
dist.all_gather_object(peers, (sys.argv[1], sys.argv[2]))
for _, host in peers:
    resolve(host)
# One write keeps the lines of a pod's ranks apart.
os.write(1, f"met {' '.join(sorted(label for label, _ in peers))}.\n".encode())
signal.pause()
