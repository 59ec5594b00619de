"""Ports for processes that we start on this machine."""

import random
import socket

_given: set[int] = set()


def free_port() -> int:
    """The port is on loopback, and below those that the system lends to outgoing connections.

    One of those could be taken before its server starts, or while it restarts.
    """
    while True:
        port = random.SystemRandom().randrange(20_000, 32_000)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        if port not in _given:
            _given.add(port)
            return port
