"""The firmware under real MicroPython, a cable that can misbehave, a pty, and the real driver."""

import os
import pty
import select
import subprocess
from contextlib import suppress
from pathlib import Path

from pico.pio import FIRMWARE
from slapref.core.clock import MS
from slapref.devices.pads.pico import PicoPads
from slapref.devices.pads.pico_port import Port
from slapref.devices.pads.wiring import PICO_PINS, parse_wiring

ORIGIN = 777_000 * MS


def waiting(descriptor):
    data = b""
    with suppress(OSError):
        while select.select([descriptor], [], [], 0)[0] and (more := os.read(descriptor, 65536)):
            data += more
    return data


class Rig:
    """`now` is the true time. Both ends' clocks follow it."""

    def __init__(self, micropython, folder, pins="piezo", model="Pico"):
        self._model = model
        self._micropython, self._link = micropython, folder / "pico"
        self.now = 0
        self.cable = lambda data: data
        self.edges, self.troubles, self.news = [], [], None
        self._changes, self._board = [], None
        self.restart()
        self.plug_in()
        wiring = parse_wiring(pins, pins.count(",") + 1 if "," in pins else 8, PICO_PINS)
        self.pads = PicoPads(wiring, Port(str(self._link)), lambda: ORIGIN + self.now)
        self.pads.start(ORIGIN)

    def restart(self):
        self._stop()
        theirs, self._orders = os.pipe()
        board = Path(__file__).with_name("board.py")
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [self._micropython, board, f"/dev/fd/{theirs}", FIRMWARE, self._model]
        self._board = subprocess.Popen(command, pass_fds=[theirs], bufsize=0, **pipes)
        os.close(theirs)
        self._booted = self.now
        self._let_it_work()

    def _let_it_work(self):
        assert self._board.stderr.readline() == b"\n", self._board.communicate()

    def plug_in(self):
        self._master, slave = pty.openpty()
        self._link.symlink_to(os.ttyname(slave))
        os.close(slave)

    def unplug(self):
        self._link.unlink()
        os.close(self._master)
        self._master = None

    def change(self, pad, level, after_us=0):
        """Returns its true time. It must fall within the next step."""
        t = self.now + round(after_us * 1000)
        self._changes.append(f"{pad}:{level}:{(t - self._booted) // 400}")
        return t

    def run(self, ms, step_ms=1):
        for _ in range(ms // step_ms):
            self.now += step_ms * MS
            os.write(self._orders, f"{step_ms * 1000} {' '.join(self._changes)}\n".encode())
            self._changes = []
            self._let_it_work()
            sent = waiting(self._board.stdout.fileno())
            if self._master is not None and self.pads.fileno() is not None:
                os.write(self._master, self.cable(sent))
                select.select([self.pads], [], [], 0)  # which makes the kernel pass it on
            self.news = self.pads.read(self.now)
            self.edges += self.news.edges
            self.troubles += self.news.troubles
            if self._master is not None:
                self._board.stdin.write(self.cable(waiting(self._master)))

    def _stop(self):
        if self._board:
            os.close(self._orders)
            self._board.communicate()

    def close(self):
        self.pads.close()
        self._stop()
        if self._master is not None:
            self.unplug()
