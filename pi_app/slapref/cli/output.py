"""Standard output and error."""

import io
import queue
import sys
import threading

from slapref.core.log import logged

BACKLOG = 10_000


def write(line: str) -> None:
    print(line, flush=True)


def notice(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def invitation(address: str, port: int, key: str, pin: str) -> str:
    """How to open a page and pair with it, under a QR code that does both."""
    import segno

    segno.make(f"{address}/#{key}").terminal(code := io.StringIO(), border=2, compact=True)
    return (
        f"{code.getvalue()}Scan that with a phone, or open {address} and give the PIN {pin}.\n"
        f"On this computer: http://localhost:{port}/#{key}\n"
        f"For a TV or a projector: {address}/watch"
    )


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
            with logged(OSError):
                write(line)
