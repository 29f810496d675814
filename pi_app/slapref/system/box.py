"""What only the installed service does: see docs/box.md. Slow work is done on a thread."""

import os
import re
import socket
import sys
import threading
import time
from pathlib import Path

from slapref.core.log import log, logged
from slapref.core.network import EVERY_ADDRESS, home_address, local_name
from slapref.system import hotspot

POLL_S = 5.0
ESTABLISHED = "01"


class Watchdog:
    """Tells systemd that the main loop is going round. It never waits, and needs no systemd."""

    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = f"\0{address[1:]}" if address.startswith("@") else address
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        self._message, self._due = b"READY=1", float("-inf")

    def beat(self, now: float) -> None:
        if now >= self._due and self._send(self._message):
            self._message, self._due = b"WATCHDOG=1", now + 1

    def close(self) -> None:
        self._send(b"STOPPING=1")
        self._socket.close()

    def _send(self, message: bytes) -> bool:
        if not self._address:
            return True
        with logged(OSError):  # systemd is busy: the next tick tries again
            return bool(self._socket.sendto(message, self._address))
        return False


def spelt(text: str) -> str:
    """Spell out punctuation and digits for a voice, with a pause after every three or four."""

    def digits(number: re.Match[str]) -> str:
        size = 3 if len(number[0]) % 3 == 0 and len(number[0]) < 12 else 4
        groups = (number[0][at : at + size] for at in range(0, len(number[0]), size))
        return f" {', '.join(' '.join(group) for group in groups)} "

    for mark, word in ((".", ", dot "), (":", ", colon "), ("-", " dash ")):
        text = text.replace(mark, word)
    return " ".join(re.sub(r"[0-9]+", digits, text).split()).replace(" ,", ",")


def page_is_open(port: int) -> bool:
    with logged(OSError):
        rows = (line.split() for line in Path("/proc/net/tcp").read_text().splitlines())
        return any(row[1].endswith(f":{port:04X}") and row[3] == ESTABLISHED for row in rows)
    return False


class Box:
    def __init__(self, port: int, pin: str, listens_on: str = EVERY_ADDRESS) -> None:
        self._port, self._pin, self._listens_on = port, pin, listens_on
        # Only the installed service is given these, so nothing else ever touches the network.
        self._name = os.environ.get("SLAPREF_HOTSPOT_NAME", "")
        self._password = os.environ.get("SLAPREF_HOTSPOT_PASSWORD", "")
        self._watchdog, self._hotspot = Watchdog(), hotspot.Hotspot(time.monotonic())
        self._host, self._trouble = home_address(self._listens_on), ""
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
            wifi = f"the Wi-Fi called {spelt(self._name)}. Its password is {spelt(self._password)}"
            return f"Join {wifi}. {self._way_to(hotspot.ADDRESS)}"
        if self._host != local_name():
            return self._way_to(self._host)
        if self._name and not self._trouble:
            return "There is no network yet. Ask me again in a minute."
        return "There is no network, and I cannot start a hotspot. Plug in a network cable."

    def _way_to(self, host: str) -> str:
        places = ". Or ".join(spelt(f"{each}:{self._port}") for each in (local_name(), host))
        return f"Open {places}. The pin is {spelt(self._pin)}."  # "PIN" would be spelt out

    def close(self) -> None:
        """Stop, but leave the hotspot as it is, so that phones stay on it through a restart."""
        self._closing.set()
        self._watchdog.close()

    def _watch_network(self) -> None:
        while not self._closing.is_set():
            if self._name:
                self._update_hotspot()
            with logged(OSError):
                self._host = home_address(self._listens_on)
            self._closing.wait(POLL_S)

    def _update_hotspot(self) -> None:
        asked, self._asked = self._asked, False
        try:
            self._hotspot.step(time.monotonic(), self._playing, asked or page_is_open(self._port))
        except hotspot.NetworkError as error:
            trouble = f"No hotspot: {error}. See 'The hotspot' in docs/box.md."
            if trouble != self._trouble:
                log.warning("%s", trouble)
                print(trouble, file=sys.stderr, flush=True)
            self._trouble = trouble
        else:
            self._trouble = "" if self._hotspot.up or self._host != local_name() else self._trouble
