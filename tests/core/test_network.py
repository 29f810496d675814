import errno
import socket

import ifaddr
import pytest

from slapref.core.errors import BadInputError
from slapref.core.network import addresses, home_address, listening

WIFI = ("Intel(R) Wi-Fi 6 AX201 160MHz", "10.0.0.23", 24)


@pytest.mark.parametrize(
    "other",
    [
        ("lo", "127.0.0.1", 8),
        ("wg0", "192.168.77.2", 24),
        ("utun3", "10.8.0.6", 24),
        ("tailscale0", "100.101.5.9", 32),
        ("corp", "192.168.200.7", 32),
        ("docker0", "172.17.0.1", 16),
        ("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1", 24),
        ("Hyper-V Virtual Ethernet Adapter", "172.28.16.1", 20),
        ("TAP-Windows Adapter V9", "10.8.0.2", 24),
        ("Bluetooth Device (Personal Area Network)", "169.254.9.9", 16),
    ],
)
def test_the_address_for_a_phone_is_the_home_networks(monkeypatch, other):
    adapters = [
        ifaddr.Adapter(f"{{{n}}}", name, [ifaddr.IP(ip, prefix, name)])
        for n, (name, ip, prefix) in enumerate([other, WIFI])
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert home_address() == WIFI[1]
    assert (other[1] in addresses()) == (other[0] != "lo")


def test_it_listens_only_on_the_host_that_is_given():
    with listening(0, host="127.0.0.1") as server:
        assert server.getsockname()[0] == home_address("127.0.0.1") == "127.0.0.1"


def test_a_host_that_is_not_this_computer(monkeypatch):
    def refuse(_):
        raise OSError(errno.EADDRNOTAVAIL, "no such address")

    monkeypatch.setattr(socket, "create_server", refuse)
    with pytest.raises(BadInputError, match=r"not this computer.*127\.0\.0\.1"):
        listening(None, host="192.0.2.7")
