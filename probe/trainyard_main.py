"""Starts the agent in the background, unless the container has one."""

import _socket
import os

from trainyard_sampler import agent_address


def main() -> None:
    os.closerange(3, min(os.sysconf("SC_OPEN_MAX"), 1 << 16))
    # Several ranks may start an agent at once. All but one end here, before the costly imports.
    listener = _socket.socket(_socket.AF_UNIX)
    listener.bind(agent_address())
    listener.listen(1024)
    # The sampler waits for this process, so that the script finds no child that it did not start.
    if os.fork():
        os._exit(0)
    os.setsid()
    os.chdir("/")

    import socket

    from trainyard_agent import Agent

    Agent(socket.socket(fileno=listener.detach())).run()
