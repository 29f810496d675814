"""Listening sockets, and this computer's address on its network."""

import errno
import socket

from slapref.core.errors import BadInputError

USUAL_PORT = 8420
VIRTUAL_ADAPTERS = ("lo", "docker", "veth", "br-", "tun")


def listening(port: int | None, usual: int = USUAL_PORT) -> socket.socket:
    """Return a socket that listens on a port or, given none, on the usual or any free one."""
    try:
        return socket.create_server(("", usual if port is None else port))
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return listening(0)
        raise BadInputError(
            f"port {port} cannot be used ({error.strerror}). Give another --port."
        ) from None


def local_name() -> str:
    return f"{socket.gethostname().partition('.')[0]}.local"


def home_address() -> str:
    """Return this computer's IPv4 address on its network, or else its .local name."""
    import ifaddr

    adapters = (a for a in ifaddr.get_adapters() if not a.name.startswith(VIRTUAL_ADAPTERS))
    return next((str(ip.ip) for a in adapters for ip in a.ips if ip.is_IPv4), local_name())
