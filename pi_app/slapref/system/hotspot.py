"""Switches the box's own Wi-Fi on and off, through NetworkManager. A step may take seconds."""

import os
import subprocess
from dataclasses import dataclass

from slapref.core.log import log

PROFILE = "slapref-hotspot"  # which the installer made
LONGEST_S = 40  # of one call to nmcli
ADDRESS = "10.42.0.1"  # as in its profile
ALONE_S, JOINING_S = 30, 90  # with no network, before it is offered
UNUSED_S = 300  # before it is given up


class NetworkError(Exception):
    """NetworkManager failed, with a message of its own."""


@dataclass(frozen=True)
class Links:
    hotspot: bool
    network: bool  # by cable, or on someone else's Wi-Fi
    joining: bool


def nmcli(*words: str) -> list[str]:
    try:
        done = subprocess.run(
            ["nmcli", "--terse", *words],
            env=os.environ | {"LC_ALL": "C"},  # states are translated
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=LONGEST_S,
            check=False,
        )
    except OSError:
        raise NetworkError("NetworkManager is not installed") from None
    except subprocess.TimeoutExpired:
        raise NetworkError("NetworkManager does not answer") from None
    if done.returncode:
        raise NetworkError(done.stderr.strip().partition("\n")[0].rstrip("."))
    return done.stdout.splitlines()


def current_links() -> Links:
    lines = nmcli("--fields", "TYPE,STATE,CONNECTION", "device", "status")
    ours = f"wifi:connected:{PROFILE}"
    others = [line for line in lines if line != ours]
    return Links(
        hotspot=ours in lines,
        network=any(line.startswith(("wifi:connected", "ethernet:connected")) for line in others),
        joining=any(line.startswith("wifi:connecting") for line in others),
    )


def knows_a_network() -> bool:
    lines = nmcli("--fields", "TYPE,NAME", "connection", "show")
    wifi = "802-11-wireless:"
    return any(line.startswith(wifi) and line != wifi + PROFILE for line in lines)


class Hotspot:
    def __init__(self, now: float) -> None:
        self.up = False
        self._had_network = False
        self._since = now  # if it is up, when it was last used; if not, when a network last was

    def step(self, now: float, playing: bool, in_use: bool) -> None:
        links = current_links()
        if links.hotspot != self.up:  # it outlives a restart, and its owner may switch it
            self.up, self._since = links.hotspot, now
        if self.up:
            if playing or in_use:
                self._since = now
            # The one radio cannot look for a known network while it is a hotspot.
            elif now - self._since >= UNUSED_S and (links.network or knows_a_network()):
                self._switch(False, now)
        elif links.network:
            self._had_network, self._since = True, now
        elif playing and self._had_network:
            return  # it may come back, and an event's desk is on it
        elif now - self._since >= (JOINING_S if links.joining else ALONE_S):
            self._switch(True, now)

    def _switch(self, on: bool, now: float) -> None:
        self._since = now  # so that a refusal is not tried again at once
        log.info("switching the hotspot %s", "on" if on else "off")
        nmcli("--wait", "30", "connection", "up" if on else "down", "id", PROFILE)
        self.up, self._had_network = on, False
