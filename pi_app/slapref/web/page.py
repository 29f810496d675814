"""Starts the page's process, and passes views and commands to and fro on threads."""

import os
import socket
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from slapref.core.imports import import_quickly
from slapref.core.log import log, logged
from slapref.core.network import EVERY_ADDRESS, home_address, listening
from slapref.core.processes import spawn
from slapref.devices.camera import relay
from slapref.devices.pads.browser import PadMessage
from slapref.web import pairing

if TYPE_CHECKING:
    from slapref.protocol.views import View

RESTART_S = 1


def serve(listener: socket.socket, *arguments: Any) -> None:
    *details, referee = arguments
    server = import_quickly("slapref.web.server")  # only this process need load FastAPI
    server.serve(listener, referee, *details)


class Page:
    """The page's process, which is started again on the same socket if it dies."""

    def __init__(
        self, port: int | None, scratch: Path, host: str = EVERY_ADDRESS,
        slap: Callable[[PadMessage], None] = lambda _: None,
    ) -> None:  # fmt: skip
        self.key, self.pin = pairing.key(), pairing.new_pin()
        self._server, self._scratch = listening(port, host=host), scratch
        self._slap = slap
        os.environ[relay.ADDRESS] = relay.address_in(scratch)
        self.port = self._server.getsockname()[1]
        self.address = f"http://{home_address(host)}:{self.port}"
        self._commands: deque[object] = deque(maxlen=200)
        self._view: View | None = None
        self._changed, self._closing, self._lock = threading.Event(), False, threading.Lock()
        self._start()
        for work in (self._send, self._receive):
            threading.Thread(target=work, daemon=True).start()

    def _start(self) -> None:
        arguments = (self._server, self._scratch, self.key, self.pin, self.address)
        self._process, self._pipe = spawn(serve, *arguments)

    def commands(self) -> list[object]:
        return [self._commands.popleft() for _ in range(min(20, len(self._commands)))]

    def show(self, view: "View") -> None:
        """Pass a view on. A slow or frozen server misses some, and gets the latest when it can."""
        if view != self._view:
            self._view = view
            self._changed.set()

    def _send(self) -> None:
        while self._changed.wait():
            self._changed.clear()
            with logged(OSError):
                self._pipe.send(self._view)

    def _receive(self) -> None:
        while True:
            with suppress(OSError, EOFError):
                while True:
                    if isinstance(message := self._pipe.recv(), PadMessage):
                        self._slap(message)
                    else:
                        self._commands.append(message)
            time.sleep(RESTART_S)
            with self._lock:
                if self._closing:
                    return
                log.warning("the page's process stopped, and is started again")
                self._process.kill()
                self._start()
                self._commands.append({"do": "speak", "tab": None})  # its browsers are gone
            self._changed.set()

    def close(self) -> None:
        with self._lock:
            self._closing = True
            self._process.kill()
            self._process.join()
            self._server.close()
            os.environ.pop(relay.ADDRESS, None)
