"""The broker that the desk's page starts and stops."""

import socket
import subprocess
import threading
import time
from typing import Literal

from slapref.core.errors import BadInputError
from slapref.core.files import save
from slapref.link import broker, supervisor

STARTS_WITHIN_S = 5


class DeskBroker:
    """It ends with the desk. Unless it was stopped, the next desk starts it again."""

    def __init__(self, host: str) -> None:
        self.notice = ""
        self._host, self._lock = host, threading.RLock()
        self._wanted = broker.folder() / "started-by-desk"
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def state(self) -> Literal["stopped", "running", "elsewhere", "failed"]:
        with self._lock:
            if self._process:
                return "running" if self._process.poll() is None else "failed"
            return "elsewhere" if self._answers() else "stopped"

    def _answers(self) -> bool:
        for ticket in broker.stored_tickets(lambda _: None)[:1]:
            with socket.socket() as probe:
                probe.settimeout(1)
                return probe.connect_ex((broker.LOOPBACK, ticket.port)) == 0
        return False

    def carry_on(self) -> None:
        """Start it if it was running when the desk last ended."""
        try:
            if self._wanted.exists() and self.state == "stopped":
                self.start()
        except BadInputError as error:
            self.notice = f"the broker did not start again: {error}"

    def start(self, tables: int | None = None, port: int | None = None) -> None:
        with self._lock:
            if self.state == "elsewhere":
                raise BadInputError(
                    "a broker is running from a terminal. Use it, or stop it there."
                )
            self.close()
            notices: list[str] = []
            tickets = broker.issue(notices.append, self._host, tables, port)
            self._process = supervisor.start(broker.configure(tickets, self._host))
            self.notice = " ".join(notices)
            until = time.monotonic() + STARTS_WITHIN_S
            while self.state == "running" and not self._answers() and time.monotonic() < until:
                time.sleep(0.02)
            if self.state == "failed":
                raise BadInputError("Mosquitto did not start. Run `slapref broker` to see why.")
            save(self._wanted, b"")

    def stop(self) -> None:
        with self._lock:
            self.close()
            self.notice = ""
            self._wanted.unlink(missing_ok=True)

    def close(self) -> None:
        with self._lock:
            if self._process:
                self._process.communicate()  # which closes its input
            self._process = None
