"""Ports on loopback: free ones for the servers, and the one that the user chose for the web page."""

import errno
import random
import socket

from wuphf_domain.errors import Conflict, Invalid

LOOPBACK = "127.0.0.1"
DEFAULT_WEB_PORT = 7891

# Below the range of outgoing connections, one of which could take a server's port while it restarts.
_INNER_PORTS = range(20_000, 32_000)

# A port that was handed out looks free until its server has started.
_handed_out: set[int] = set()


def free_port() -> int:
    # Not the shared generator: two processes that seeded it alike would pick the same ports.
    for port in random.SystemRandom().sample(_INNER_PORTS, len(_INNER_PORTS)):
        if port not in _handed_out and _bind_error(port) is None:
            _handed_out.add(port)
            return port
    raise Conflict(f"No port from {_INNER_PORTS[0]} to {_INNER_PORTS[-1]} is free on {LOOPBACK}.")


def claim_web_port(port: int, flag: str = "--web-port") -> None:
    """Refuse a port that the broker could not listen on."""
    error = _bind_error(port)
    # macOS lets a bind to loopback succeed beside another program's bind to every address.
    if is_listening(port) or (error and error.errno == errno.EADDRINUSE):
        raise Conflict(f"Port {port} is taken: stop what uses it, or choose another with {flag}.")
    if error:
        raise Invalid(f"Port {port} cannot be used ({error.strerror}): choose another with {flag}.")
    _handed_out.add(port)


def is_listening(port: int) -> bool:
    try:
        socket.create_connection((LOOPBACK, port), timeout=1).close()
    except OSError:
        return False
    return True


def _bind_error(port: int) -> OSError | None:
    with socket.socket() as probe:
        # As the servers do, so that the closed connections of the last run are no obstacle.
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((LOOPBACK, port))
        except OSError as error:
            return error
    return None
