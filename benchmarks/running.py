"""Runs a table's real processes, with browsers on its page, and weighs them."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection, connect

from slapref.web import pairing

PATIENCE_S = 30
ONE_CORE = ("taskset", "--cpu-list", str(max(os.sched_getaffinity(0))))
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}  # as `slapref` sets

View = dict[str, Any]


class Browser:
    def __init__(self, port: int) -> None:
        self.view: View = {}
        self.calls: dict[tuple[str, float], int] = {}  # when each was first shown
        self._changed = threading.Condition()
        self._socket = connected(port)
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        with suppress(ConnectionClosed):
            for message in self._socket:
                with self._changed:
                    self.view = json.loads(message)
                    for call in (self.view["match"] or {}).get("calls", {}).values():
                        self.calls.setdefault((call["call"], call["t"]), time.monotonic_ns())
                    self._changed.notify()

    def send(self, do: str, **fields: object) -> None:
        self._socket.send(json.dumps({"do": do, **fields}))

    def until(self, shown: Callable[[View], object]) -> None:
        with self._changed:
            if not self._changed.wait_for(lambda: self.view and shown(self.view), PATIENCE_S):
                raise TimeoutError(self.view)


def connected(port: int) -> ClientConnection:
    host, until = f"127.0.0.1:{port}", time.monotonic() + PATIENCE_S
    headers = {"Cookie": f"slapref={pairing.key()}", "Origin": f"http://{host}"}
    while True:
        try:
            return connect(f"ws://{host}/live", additional_headers=headers, proxy=None).__enter__()
        except ConnectionRefusedError:
            if time.monotonic() > until:
                raise
            time.sleep(0.02)


class Running:
    def __init__(self, arguments: Sequence[str], browsers: int = 1, **environment: str) -> None:
        pairing.key()  # before the table makes one
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = port = spare.getsockname()[1]
        self.stamps: list[tuple[str, Any, int]] = []
        self.began = time.monotonic_ns()
        self.process = subprocess.Popen(
            [*ONE_CORE, sys.executable, *arguments, "--port", str(port)], text=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
            env=os.environ | ONE_THREAD | environment,
        )  # fmt: skip
        threading.Thread(target=self._listen, daemon=True).start()
        try:
            self.browsers = [Browser(port) for _ in range(browsers)]
        except BaseException:
            self.process.kill()
            raise

    def _listen(self) -> None:
        broken = False
        for line in self.process.stderr or ():
            if line.startswith("stamp "):
                self.stamps.append(json.loads(line[6:]))
            elif broken := broken or line.startswith(("Traceback", "slapref:")):
                print(line, end="", file=sys.stderr)

    def megabytes(self) -> float:
        """PSS. What other programs share with it, this one included, is charged to it in full."""
        own, shared = 0, Counter[tuple[str, str]]()
        for process in family(self.process.pid):
            with suppress(OSError):
                for mapping, kilobytes in mappings(process):
                    own += kilobytes["Anonymous:"]
                    mapped = kilobytes["Rss:"] - kilobytes["Anonymous:"]
                    shared[mapping] = max(shared[mapping], mapped)
        return max(own + shared.total(), self._pss()) * 1024 / 1e6

    def _pss(self) -> int:
        total = 0
        for process in family(self.process.pid):
            with suppress(OSError):
                total += sum(kilobytes["Pss:"] for _, kilobytes in mappings(process))
        return total

    def close(self) -> None:
        self.process.send_signal(signal.SIGTERM)
        self.process.wait()


def family(process: int) -> Iterator[int]:
    yield process
    with suppress(OSError):
        for listing in Path(f"/proc/{process}/task").glob("*/children"):
            for child in listing.read_text().split():
                yield from family(int(child))


def mappings(process: int) -> list[tuple[tuple[str, str], dict[str, int]]]:
    """Each by its file and its place in that."""
    found: list[tuple[tuple[str, str], dict[str, int]]] = []
    for words in map(str.split, Path(f"/proc/{process}/smaps").read_text().splitlines()):
        if not words[0].endswith(":"):
            found.append(((words[4], words[2]), {}))
        elif words[-1] == "kB":
            found[-1][1][words[0]] = int(words[1])
    return found
