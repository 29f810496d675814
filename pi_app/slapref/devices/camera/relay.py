"""Hands a phone's frames from the page's process to the camera's. Only the newest is ever kept."""

import os
import threading
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import current_process
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path

from slapref.core.errors import BadInputError
from slapref.core.files import save

ADDRESS_FILE = "SLAPREF_RELAY"  # how child processes are told where the relay's address is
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
        listener = Listener(authkey=current_process().authkey)
        save(Path(os.environ[ADDRESS_FILE]), str(listener.address).encode(), sync=False)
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
            with suppress(OSError, EOFError), listener.accept() as camera:
                self.take(0)  # it was taken for the last camera
                while camera.recv():
                    camera.send(self.take(WAIT_S))


def address_file() -> Path:
    if not (path := os.environ.get(ADDRESS_FILE)):
        raise BadInputError(
            "a phone sends its pictures to the page. Use `slapref play`, without --headless."
        )
    return Path(path)


def connect() -> Connection:
    return Client(address_file().read_text("utf-8"), authkey=current_process().authkey)
