"""Listening sockets, and this computer's address on its network."""

import errno
import fcntl
import socket
import struct
from contextlib import suppress

from slapref.core.errors import BadInputError

USUAL_PORT = 8420
GET_ADDRESS = 0x8915  # Linux's SIOCGIFADDR


def listening(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("", USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return listening(0)
        raise BadInputError(
            f"port {port} cannot be used ({error.strerror}). Give another --port."
        ) from None


def local_name() -> str:
    return f"{socket.gethostname().partition('.')[0]}.local"


def home_address(server: socket.socket) -> str:
    for _, name in socket.if_nameindex():
        if not name.startswith(("lo", "docker", "veth", "br-", "tun")):
            with suppress(OSError):
                answer = fcntl.ioctl(server, GET_ADDRESS, struct.pack("256s", name.encode()))
                return socket.inet_ntoa(answer[20:24])
    return local_name()
