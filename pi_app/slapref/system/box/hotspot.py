"""Decides when the box offers its own Wi-Fi, and when it stops. A step may take seconds."""

from slapref.core.log import log
from slapref.system.box import nmcli

ADDRESS = "10.42.0.1"  # as in its profile
ALONE_S, JOINING_S = 30, 90  # with no network, before it is offered
UNUSED_S = 300  # before it is given up


class Hotspot:
    def __init__(self, now: float) -> None:
        self.up = False
        self._had_network = False
        self._since = now  # if it is up, when it was last used; if not, when a network last was

    def step(self, now: float, playing: bool, in_use: bool) -> None:
        links = nmcli.links()
        if links.hotspot != self.up:  # it outlives a restart, and its owner may switch it
            self.up, self._since = links.hotspot, now
        if self.up:
            if playing or in_use:
                self._since = now
            # The one radio cannot look for a known network while it is a hotspot.
            elif now - self._since >= UNUSED_S and (links.network or nmcli.knows_a_network()):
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
        nmcli.switch(on)
        self.up, self._had_network = on, False
