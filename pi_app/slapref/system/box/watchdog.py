"""Tells systemd that the main loop is going round. It never waits, and needs no systemd."""

import os
import socket

from slapref.core.log import logged


class Watchdog:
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
