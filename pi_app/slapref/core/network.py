"""Listening sockets, and this computer's addresses on its networks."""

import errno
import re
import socket
from ipaddress import IPv4Address

from slapref.core.errors import BadInputError

USUAL_PORT = 8420
EVERY_ADDRESS = "0.0.0.0"
# The adapters of VPNs, containers and virtual machines, on Linux, macOS and Windows.
VIRTUAL = re.compile(
    r"^(docker|veth|br-|virbr|u?tun|tap|wg|ppp|zt|bridge|vmnet|vboxnet)"
    r"|vpn|virtual|hyper-v|wireguard|wintun|tailscale|zerotier|tunnel|anyconnect|lynx",
    re.IGNORECASE,
)


def listening(
    port: int | None, usual: int = USUAL_PORT, host: str = EVERY_ADDRESS
) -> socket.socket:
    """Return a socket that listens on a port or, given none, on the usual or any free one."""
    try:
        return socket.create_server((host, usual if port is None else port))
    except OSError as error:
        if error.errno == errno.EADDRNOTAVAIL:
            ours = ", ".join([*addresses(), "127.0.0.1"])
            raise BadInputError(
                f"{host} is not this computer. Give --host one of {ours}."
            ) from None
        if port is None:
            return listening(0, host=host)
        raise BadInputError(
            f"port {port} cannot be used ({error.strerror}). Give another --port."
        ) from None


def local_name() -> str:
    return f"{socket.gethostname().partition('.')[0]}.local"


def addresses() -> list[str]:
    """Return this computer's IPv4 addresses, first the one that a phone should reach."""
    import ifaddr

    ranks = {}
    for adapter in ifaddr.get_adapters():
        for ip in (ip for ip in adapter.ips if ip.is_IPv4):
            address = IPv4Address(ip.ip)
            alone = ip.network_prefix > 30  # nothing else is on its network
            virtual = alone or bool(VIRTUAL.search(adapter.nice_name))
            usual = str(address).startswith("192.168.")
            ranks[address] = (address.is_link_local, virtual, not address.is_private, not usual)
    return [str(each) for each in sorted(ranks, key=ranks.__getitem__) if not each.is_loopback]


def home_address(host: str = EVERY_ADDRESS) -> str:
    """Return where to find what listens on `host`: an address, or else the .local name."""
    return next(iter(addresses()), local_name()) if host == EVERY_ADDRESS else host
