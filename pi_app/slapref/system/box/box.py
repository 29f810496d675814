"""The installed service's watchdog, address and hotspot. Slow work is done on a thread."""

import os
import sys
import threading
import time
from pathlib import Path

from slapref.core.log import log, logged
from slapref.core.network import home_address, local_name
from slapref.system.box import directions, hotspot
from slapref.system.box.nmcli import NetworkError
from slapref.system.box.watchdog import Watchdog

POLL_S = 5.0
ESTABLISHED = "01"


def page_is_open(port: int) -> bool:
    with logged(OSError):
        rows = (line.split() for line in Path("/proc/net/tcp").read_text().splitlines())
        return any(row[1].endswith(f":{port:04X}") and row[3] == ESTABLISHED for row in rows)
    return False


class Box:
    def __init__(self, port: int, pin: str) -> None:
        self._port, self._pin = port, pin
        # Only the installed service is given these, so nothing else ever touches the network.
        self._name = os.environ.get("SLAPREF_HOTSPOT_NAME", "")
        self._password = os.environ.get("SLAPREF_HOTSPOT_PASSWORD", "")
        self._watchdog, self._hotspot = Watchdog(), hotspot.Hotspot(time.monotonic())
        self._host, self._trouble = home_address(), ""
        self._playing = self._asked = False
        self._closing = threading.Event()
        threading.Thread(target=self._watch_network, name="box", daemon=True).start()

    def beat(self, playing: bool) -> None:
        self._playing = playing
        self._watchdog.beat(time.monotonic())

    def address(self) -> str:
        return f"http://{hotspot.ADDRESS if self._hotspot.up else self._host}:{self._port}"

    def directions(self) -> str:
        self._asked = True  # someone is about to join, so the hotspot must stay
        if self._hotspot.up:
            page = directions.opening([local_name(), hotspot.ADDRESS], self._port, self._pin)
            return f"{directions.joining(self._name, self._password)} {page}"
        if self._host != local_name():
            return directions.opening([local_name(), self._host], self._port, self._pin)
        if self._name and not self._trouble:
            return "There is no network yet. Ask me again in a minute."
        return "There is no network, and I cannot start a hotspot. Plug in a network cable."

    def close(self) -> None:
        """Stop, but leave the hotspot as it is, so that phones stay on it through a restart."""
        self._closing.set()
        self._watchdog.close()

    def _watch_network(self) -> None:
        while not self._closing.is_set():
            if self._name:
                self._update_hotspot()
            with logged(OSError):
                self._host = home_address()
            self._closing.wait(POLL_S)

    def _update_hotspot(self) -> None:
        asked, self._asked = self._asked, False
        try:
            self._hotspot.step(time.monotonic(), self._playing, asked or page_is_open(self._port))
        except NetworkError as error:
            trouble = f"No hotspot: {error}. See 'The hotspot' in docs/box.md."
            if trouble != self._trouble:
                log.warning("%s", trouble)
                print(trouble, file=sys.stderr, flush=True)
            self._trouble = trouble
        else:
            self._trouble = "" if self._hotspot.up or self._host != local_name() else self._trouble
