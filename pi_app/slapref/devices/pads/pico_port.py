"""Finds a Pico's serial port, talks over it, and installs the program on it."""

import errno
import io
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import serial

from slapref.core.errors import BadInputError
from slapref.core.log import log, logged
from slapref.core.waiting import wait_for_any

MICROPYTHON_ON_A_PICO = (0x2E8A, 0x0005)  # USB vendor and product
PROGRAM = ("stamp.py", "main.py")


def find_port() -> str:
    from serial.tools import list_ports  # which loads libraries of the platform's

    ports = [p.device for p in list_ports.comports() if (p.vid, p.pid) == MICROPYTHON_ON_A_PICO]
    if not ports:
        raise BadInputError(
            "no Pico with MicroPython is connected. Plug it in with a cable that carries data; "
            "if it is new, first install MicroPython on it from micropython.org."
        )
    if len(ports) > 1:
        raise BadInputError(f"several Picos are connected. Choose one, as in pico:{min(ports)}.")
    return ports[0]


class Port:
    """The Pico's serial port, found afresh at each opening since its name may change."""

    def __init__(self, path: str | None = None) -> None:
        self._path = path
        self._serial: serial.Serial | None = None

    @property
    def is_open(self) -> bool:
        return self._serial is not None

    def open(self) -> str:
        path = self._path or find_port()
        try:
            self._serial = serial.Serial(path, 115_200, timeout=0, write_timeout=0, exclusive=True)
        except OSError as error:
            mend = {
                errno.EACCES: "Run `sudo usermod -aG dialout $USER`, then log in again.",
                errno.EAGAIN: "Close the program that is using it.",
            }.get(error.errno or 0, "Check its name and cable, and close programs that use it.")
            raise BadInputError(f"the Pico at {path} cannot be opened. {mend}") from None
        log.info("opened the Pico at %s", path)
        return path

    def wait(self, seconds: float) -> None:
        wait_for_any([self.fileno()], seconds)

    def read(self) -> bytes:
        return self._serial.read(65_536) if self._serial else b""

    def discard(self) -> None:
        with logged(OSError):  # the next read will find that it has gone
            while self.read():
                pass

    def write(self, line: str) -> None:
        """Send a line if that needs no waiting. A request that is dropped is made again."""
        if self._serial:
            with suppress(serial.SerialTimeoutException):
                self._serial.write(f"\n{line}\n".encode())

    def fileno(self) -> int | None:
        with suppress(io.UnsupportedOperation):  # Windows has none
            return self._serial.fileno() if self._serial else None
        return None

    def close(self) -> None:
        if self._serial:
            self._serial.close()
        self._serial = None


def program() -> list[Path]:
    package = Path(__file__).parents[2]
    folder = package / "firmware"  # in a wheel
    return [(folder if folder.is_dir() else package.parents[1] / "firmware") / n for n in PROGRAM]


def flash(port: Port) -> str:
    path = port.open()
    port.close()
    copies = [word for file in program() for word in ("fs", "cp", str(file), f":{file.name}", "+")]
    steps = ("connect", f"port:{path}", "resume", *copies, "reset")
    command = (sys.executable, "-m", "mpremote", *steps)
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    except subprocess.TimeoutExpired:
        raise BadInputError("the Pico does not answer. Unplug it, and try again.") from None
    if done.returncode:
        cause = (done.stderr or done.stdout).strip().rpartition("\n")[2][:200]
        raise BadInputError(f"the Pico was not flashed ({cause}). Unplug it, and try again.")
    return path
