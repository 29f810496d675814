"""Standard output and error."""

import io
import queue
import sys
import threading
from argparse import Namespace

from slapref.core.log import logged
from slapref.core.network import EVERY_ADDRESS

BACKLOG = 10_000


def write(line: str) -> None:
    print(line, flush=True)


def notice(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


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
            with logged(OSError):
                write(line)
