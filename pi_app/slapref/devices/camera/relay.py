"""Hands a phone's frames from the page's process to the camera's. Only the newest is ever kept."""

import os
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import AuthenticationError, current_process
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path

from slapref.core.errors import BadInputError

ADDRESS = "SLAPREF_RELAY"  # how child processes are told
WAIT_S = 0.5


@dataclass(frozen=True)
class PhoneFrame:
    run: int  # a phone that is turned or woken begins another
    t: int  # on the monotonic clock
    jpeg: bytes  # empty if the run has ended


class Relay:
    def __init__(self) -> None:
        self._newest: PhoneFrame | None = None
        self._changed = threading.Condition()

    def listen(self) -> None:
        with suppress(OSError):  # a page's process that died leaves its socket behind
            os.unlink(address())
        listener = Listener(address(), authkey=current_process().authkey)
        threading.Thread(target=self._serve, args=(listener,), daemon=True).start()

    def put(self, frame: PhoneFrame) -> None:
        with self._changed:
            self._newest = frame
            self._changed.notify()

    def take(self, seconds: float) -> PhoneFrame | None:
        with self._changed:
            self._changed.wait_for(lambda: self._newest, seconds)
            frame, self._newest = self._newest, None
        return frame

    def _serve(self, listener: Listener) -> None:
        while True:
            with suppress(OSError, EOFError, AuthenticationError), listener.accept() as camera:
                self.take(0)  # it was taken for the last camera
                while camera.recv():
                    camera.send(self.take(WAIT_S))


def address_in(scratch: Path) -> str:
    return rf"\\.\pipe\{scratch.name}" if sys.platform == "win32" else str(scratch / "relay")


def address() -> str:
    if not (found := os.environ.get(ADDRESS)):
        raise BadInputError(
            "a phone sends its pictures to the page. Use `slapref play`, without --headless."
        )
    return found


def connect() -> Connection:
    return Client(address(), authkey=current_process().authkey)
