"""Sends the desk a table's records and photo finishes, a part at a time as the desk asks.

They have a connection and a thread of their own, so that no score waits behind them.
"""

import hashlib
import io
import re
import threading
import time
from base64 import b64encode
from pathlib import Path
from typing import IO, Literal, NamedTuple

from slapref.core.disk_space import over_cap
from slapref.core.errors import BadInputError
from slapref.core.files import home
from slapref.core.log import log, logged
from slapref.link import evidence
from slapref.link.endpoints import RESEND_S, table_endpoint
from slapref.link.ticket import Ticket
from slapref.protocol.messages import ID, PART_BYTES, Offer, Part, Receipt
from slapref.storage import journal

MOST_MB = 500  # of a table's records
BUSY_S, IDLE_S, LOOK_S = 0.01, 0.1, 1.0
LAST_FRAMES_S = 2.0  # the longest wait for a call's clip, which may still be being filmed


class Challenged(NamedTuple):
    id: str
    match: Path
    t: float  # of the call


def records_folder() -> Path:
    return home() / "records"


def receipt_path(record: Path) -> Path:
    """Return the file that says what became of a record. Until it exists, the record is offered."""
    return record.with_suffix(".sent")


def records_in(folder: Path) -> list[Path]:
    """Return a table's records, oldest first."""
    named = (path for path in folder.glob("*.slapref") if re.fullmatch(ID, path.stem))
    return sorted(named, key=lambda path: path.stat().st_mtime_ns)


def prune(folder: Path, most_bytes: int = MOST_MB * 1_000_000) -> None:
    """Delete records until the rest fit: first those that the desk has answered, oldest first."""
    records = sorted(records_in(folder), key=lambda path: not receipt_path(path).exists())
    for path in over_cap(records, most_bytes / 1e6)[: len(records) - 1]:  # the newest stays
        log.info("deleting the record %s to make room", path.stem)
        path.unlink()
        receipt_path(path).unlink(missing_ok=True)


class Upload:
    def __init__(self, kind: Literal["record", "finish"], name: str, file: IO[bytes]) -> None:
        self.file, hasher = file, hashlib.sha256()
        while data := file.read(1_000_000):
            hasher.update(data)
        self.offer = Offer(kind=kind, id=name, size=file.tell(), sha256=hasher.hexdigest())

    def part(self, at: int) -> Part:
        self.file.seek(min(at, self.offer.size))
        return Part(offer=self.offer, at=at, data=b64encode(self.file.read(PART_BYTES)).decode())


class Uploader:
    def __init__(self, ticket: Ticket, records: Path | None = None) -> None:
        self.challenged: Challenged | None = None
        self._table, self._folder = ticket.table, records or records_folder()
        self._endpoint = table_endpoint(ticket, "files", "receipts")
        self._packed: Challenged | None = None
        self._finish: Upload | None = None
        self._record: Upload | None = None
        self._looked_at = self._sent_at = self._answered_at = -RESEND_S
        self._closing = threading.Event()
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        while not self._closing.wait(IDLE_S if self._since(self._answered_at) > 1 else BUSY_S):
            with logged(OSError, BadInputError, ValueError):
                self._choose()
                self._send()
        self._endpoint.transport.close()
        if self._record:
            self._record.file.close()

    @staticmethod
    def _since(then: float) -> float:
        return time.monotonic() - then

    def _choose(self) -> None:
        if (challenged := self.challenged) != self._packed:
            self._packed, self._finish, self._sent_at = challenged, None, -RESEND_S
            if challenged:
                if not journal.clip_path(challenged.match, challenged.t).exists():
                    self._closing.wait(LAST_FRAMES_S)
                data = evidence.packed(challenged.match, challenged.t)
                self._finish = Upload("finish", challenged.id, io.BytesIO(data))
        if not self._record and self._since(self._looked_at) >= LOOK_S:
            self._looked_at = time.monotonic()
            unsent = (path for path in records_in(self._folder) if not receipt_path(path).exists())
            if path := next(unsent, None):
                self._record, self._sent_at = (
                    Upload("record", path.stem, path.open("rb")),
                    -RESEND_S,
                )

    def _send(self) -> None:
        receipt = self._endpoint.collect(Receipt).get(self._table)
        if not (upload := self._finish or self._record):
            return
        if receipt and receipt.offer == upload.offer:
            self._sent_at = self._answered_at = time.monotonic()
            if receipt.fate:
                self._close(upload, receipt.fate)
            else:
                self._endpoint.send_once(self._table, upload.part(receipt.at))
        elif self._since(self._sent_at) >= RESEND_S:
            self._sent_at = time.monotonic()
            self._endpoint.send_once(self._table, Part(offer=upload.offer))

    def _close(self, upload: Upload, fate: str) -> None:
        upload.file.close()
        self._looked_at = self._sent_at = -RESEND_S
        if upload is self._finish:
            self._finish = None
        else:
            self._record = None
            receipt_path(self._folder / f"{upload.offer.id}.slapref").write_text(
                f"{fate}\n", "utf-8"
            )

    def close(self) -> None:
        self._closing.set()
