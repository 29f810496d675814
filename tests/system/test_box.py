"""The service's watchdog, hotspot and directions, against a mock of nmcli and of systemd."""

import socket
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest

from slapref.system import box, hotspot
from slapref.system.box import Box, Watchdog

SYSTEM = Path(__file__).parents[2] / "system"
ALONE, HOME = "wifi:disconnected:", r"wifi:connected:Our\:home"
OURS = "wifi:connected:slapref-hotspot"
MOCK = f"""#!/bin/sh
cd "${{0%/*}}"
[ "$LC_ALL" = C ] || exit 2
[ ! -f slow ] || /bin/sleep 1
case "$*" in
  "--terse --fields TYPE,STATE,CONNECTION device status")
    /bin/cat radio cable; echo; echo "loopback:connected (externally):lo" ;;
  "--terse --fields TYPE,NAME connection show")
    /bin/cat known; echo 802-11-wireless:slapref-hotspot; echo 802-3-ethernet:Wired ;;
  "--terse --wait 30 connection up id slapref-hotspot")
    [ ! -f refuses ] || {{ echo "Error: No suitable device found." >&2; exit 4; }}
    echo {OURS} >radio ;;
  "--terse --wait 30 connection down id slapref-hotspot") echo {ALONE} >radio ;;
  *) exit 2 ;;
esac
"""


class Network:
    def __init__(self, folder):
        self.folder, self.now = folder, 0
        (folder / "nmcli").write_text(MOCK)
        (folder / "nmcli").chmod(0o755)
        self.set(radio=ALONE, cable="ethernet:unavailable:", known="802-11-wireless:Our home")
        self.hotspot = hotspot.Hotspot(0)

    def set(self, **files):
        for name, text in files.items():
            (self.folder / name).write_text(f"{text}\n")

    def offered_after(self, seconds, playing=False, in_use=False):
        self.now += seconds
        self.hotspot.step(self.now, playing, in_use)
        assert self.hotspot.up == (OURS in (self.folder / "radio").read_text())
        return self.hotspot.up


@pytest.fixture(autouse=True)
def network(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))  # so that no real nmcli can be found
    monkeypatch.delenv("NOTIFY_SOCKET", raising=False)
    monkeypatch.setenv("SLAPREF_HOTSPOT_NAME", "slapref-0042")
    monkeypatch.setenv("SLAPREF_HOTSPOT_PASSWORD", "111122223333")
    monkeypatch.setattr(socket, "gethostname", lambda: "pi.lan")
    monkeypatch.setattr(box, "home_address", lambda _: "pi.local")
    monkeypatch.setattr(box, "POLL_S", 0.01)
    yield Network(tmp_path)
    for thread in threading.enumerate():
        if thread.name == "box":
            thread.join()  # before the real PATH is back


def soon(condition):
    deadline = time.monotonic() + 10
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_the_hotspot_comes_with_no_network_and_goes_to_look_for_one(network):
    assert [network.offered_after(s) for s in (29, 1, 299, 1, 29, 1)] == [0, 1, 1, 0, 0, 1]
    assert not network.offered_after(300)
    network.set(radio="wifi:connecting (getting IP configuration):Our home")
    assert not network.offered_after(60)
    network.set(radio=HOME)
    assert not network.offered_after(9999)


def test_a_network_that_never_lets_it_in(network):
    network.set(radio="wifi:connecting (need authentication):Our home")
    assert network.offered_after(90)


@pytest.mark.parametrize("use", ["playing", "in_use"])
def test_the_hotspot_stays_while_it_is_used(network, use):
    assert network.offered_after(30, **{use: True})
    assert network.offered_after(9999, **{use: True})
    assert [network.offered_after(s) for s in (299, 1)] == [1, 0]


def test_with_no_known_network_only_a_cable_ends_the_hotspot(network):
    network.set(known="")
    assert [network.offered_after(s) for s in (30, 9999)] == [1, 1]
    network.set(cable="ethernet:connected:Wired")
    assert [network.offered_after(s) for s in (1, 9999)] == [0, 0]


def test_a_network_lost_in_a_game_is_waited_for(network):
    network.set(radio=HOME)
    network.offered_after(0)
    network.set(radio=ALONE)
    assert not network.offered_after(999, playing=True)
    assert network.offered_after(1)


def test_the_installed_profile_is_the_one_that_is_used():
    lines = (SYSTEM / "hotspot.nmconnection").read_text().splitlines()
    assert {f"id={hotspot.PROFILE}", f"address1={hotspot.ADDRESS}/24"} <= set(lines)


def test_directions_follow_the_network(network, monkeypatch):
    with closing(Box(8420, "012345")) as ours:
        assert "no network yet" in ours.directions()
        monkeypatch.setattr(box, "home_address", lambda _: "192.168.1.20")
        soon(lambda: ours.address() == "http://192.168.1.20:8420")
        assert ours.directions() == (
            "Open pi, dot local, colon 8 4 2 0. Or 1 9 2, dot 1 6 8, dot 1, dot 2 0, "
            "colon 8 4 2 0. The pin is 0 1 2, 3 4 5."
        )
        monkeypatch.setattr(hotspot, "ALONE_S", 0)
        soon(lambda: ours.address() == "http://10.42.0.1:8420")
        assert ours.directions().startswith(
            "Join the Wi-Fi called slapref dash 0 0 4 2. "
            "Its password is 1 1 1 1, 2 2 2 2, 3 3 3 3. Open pi, dot local"
        )
    assert box.spelt("pi4-b") == "pi 4 dash b"


@pytest.mark.parametrize("cause", ["No suitable device", "not installed"])
def test_a_hotspot_that_will_not_start_is_told_once(network, monkeypatch, capsys, cause):
    network.set(refuses="")
    if cause == "not installed":
        (network.folder / "nmcli").unlink()
    monkeypatch.setattr(hotspot, "ALONE_S", 0)
    with closing(Box(8420, "012345")) as ours:
        soon(lambda: "Plug in a network cable" in ours.directions())
        time.sleep(0.2)
    assert capsys.readouterr().err.count(cause) == 1


def test_only_the_installed_service_touches_the_network(network, monkeypatch):
    monkeypatch.delenv("SLAPREF_HOTSPOT_NAME")
    monkeypatch.setattr(hotspot, "ALONE_S", 0)
    with closing(Box(8420, "012345")):
        time.sleep(0.3)
    assert OURS not in (network.folder / "radio").read_text()


def test_a_slow_network_manager_holds_nothing_up(network):
    network.set(slow="")
    start = time.monotonic()
    with closing(Box(8420, "012345")) as ours:
        ours.beat(False)
        ours.directions()
    assert time.monotonic() - start < 0.8


def test_an_open_page_is_noticed():
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        assert not box.page_is_open(port)
        with socket.create_connection(("127.0.0.1", port)):
            soon(lambda: box.page_is_open(port))


@pytest.mark.parametrize("abstract", [False, True])
def test_systemd_hears_ready_then_a_beat_each_second(tmp_path, monkeypatch, abstract):
    monkeypatch.chdir(tmp_path)  # a socket's name is short
    name = f"@slapref-{time.monotonic_ns()}" if abstract else "notify"
    monkeypatch.setenv("NOTIFY_SOCKET", name)
    watchdog = Watchdog()
    watchdog.beat(0)  # nobody is listening yet
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(name.replace("@", "\0"))
        systemd.settimeout(1)
        for tenth in range(25):
            watchdog.beat(tenth / 10)
        watchdog.close()
        heard = [systemd.recv(99) for _ in range(4)]
    assert heard == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1", b"STOPPING=1"]
