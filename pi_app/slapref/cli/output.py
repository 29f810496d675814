"""Standard output and error."""

import errno
import io
import os
import queue
import sys
import threading
from argparse import Namespace
from typing import TextIO

from slapref.core.errors import BadInputError
from slapref.core.log import logged
from slapref.core.network import EVERY_ADDRESS

BACKLOG = 10_000

reader_has_gone = threading.Event()  # as `head` does; a command that has no end then stops


def write(line: str) -> None:
    """Print a line. If its reader has gone, the command still works on to its true status."""
    try:
        print(line, flush=True)
    except OSError as error:
        discard(sys.stdout)
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is Windows'
            raise BadInputError(f"cannot print ({error.strerror}). Send it elsewhere.") from None
        reader_has_gone.set()


def notice(line: str) -> None:
    try:
        print(line, file=sys.stderr, flush=True)
    except OSError:
        discard(sys.stderr)


def discard(stream: TextIO) -> None:
    """Send the rest of a stream nowhere, or Python would complain of it on leaving."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def qr_code(link: str) -> str:
    import segno

    segno.make(link).terminal(code := io.StringIO(), border=2, compact=True)
    return code.getvalue()


def invite(options: Namespace, address: str, port: int, key: str, pin: str) -> None:
    """Say how to open a page and pair with it, under a QR code that does both."""
    here = "localhost" if options.host == EVERY_ADDRESS else options.host
    paired = f"http://{here}:{port}/#{key}"
    notice(
        f"{qr_code(f'{address}/#{key}')}"
        f"Scan that with a phone, or open {address} and give the PIN {pin}.\n"
        f"On this computer: {paired}\n"
        f"If a phone cannot open it, join the same Wi-Fi, and let Python through the firewall.\n"
        f"For a TV or a projector: {address}/watch"
    )
    if options.open:
        import webbrowser

        threading.Thread(target=webbrowser.open, args=(paired,), daemon=True).start()


class Printer:
    """Prints on a thread, so that a slow terminal or a full pipe holds up no call."""

    def __init__(self) -> None:
        self._lines: queue.Queue[str | None] = queue.Queue(BACKLOG)
        self._thread = threading.Thread(target=self._print_all, daemon=True)
        self._thread.start()

    def write(self, line: str) -> None:
        with logged(queue.Full):  # nobody is reading, and the journal has it
            self._lines.put_nowait(line)

    def close(self) -> None:
        self._lines.put(None)
        self._thread.join()

    def _print_all(self) -> None:
        while (line := self._lines.get()) is not None:
            with logged(BadInputError):
                write(line)
