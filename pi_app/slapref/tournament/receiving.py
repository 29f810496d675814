"""Takes in the files that tables offer, a few at a time, and has each record verified."""

import hashlib
import threading
import time
from base64 import b64decode
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from slapref.core.disk_space import SPARE_MB, free_mb
from slapref.core.errors import BadInputError
from slapref.core.files import flush_folder, flush_to_disk
from slapref.core.log import log, logged
from slapref.link.endpoints import SILENT_S, DeskEndpoint
from slapref.protocol.messages import MOST_BYTES, PART_BYTES, Offer, Part, Receipt
from slapref.tournament import disputes, records, recovery
from slapref.tournament.desk import Desk

AT_ONCE = 4  # records; more would fill a slow network's queues, and scores would wait in them
BUSY_S, IDLE_S, LOOK_S = 0.01, 0.1, 10
STORED = "stored"


class Download:
    def __init__(self, offer: Offer, draft: Path, target: Path) -> None:
        self.offer, self.draft, self.target = offer, draft, target
        self.at, self.hasher, self.moved_at = 0, hashlib.sha256(), time.monotonic()
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(b"")

    def add(self, part: Part) -> bool:
        """Keep a part if it is the next, and whole. Return whether it was."""
        with suppress(ValueError):
            data = b64decode(part.data)
            if (part.at, len(data)) == (self.at, min(PART_BYTES, self.offer.size - self.at)):
                with self.draft.open("ab") as file:
                    file.write(data)
                self.hasher.update(data)
                self.at, self.moved_at = self.at + len(data), time.monotonic()
                return True
        return False


class Receiver:
    """Answers the tables' parts. It holds the desk's lock only to look up whose a game is."""

    def __init__(self, desk: Desk) -> None:
        self.trouble = ""
        self.arrived = threading.Event()
        self.downloads: dict[tuple[int, str], Download] = {}  # by table and kind
        self._desk = desk
        for draft in records.root().glob("*.part"):
            draft.unlink()

    def answer(self, table: int, part: Part) -> Receipt | None:
        """Return what to tell a table, or None if it must wait and offer again."""
        offer, key = part.offer, (table, part.offer.kind)
        download = self.downloads.get(key)
        if not download or download.offer != offer:
            self._drop(key)
            return self._begin(table, offer)
        if part.data and not download.add(part):
            return None  # a repeat: to answer it would have every later part sent twice
        if download.at < offer.size:
            return Receipt(offer=offer, at=download.at)
        try:
            return self._keep(download)
        finally:
            self._drop(key)

    def drop_silent(self) -> None:
        for key, download in [*self.downloads.items()]:
            if time.monotonic() - download.moved_at > 2 * SILENT_S:
                self._drop(key)

    def _drop(self, key: tuple[int, str]) -> None:
        if download := self.downloads.pop(key, None):
            download.draft.unlink(missing_ok=True)

    def _begin(self, table: int, offer: Offer) -> Receipt | None:
        desk, is_record = self._desk, offer.kind == "record"
        if recovery.is_waiting():  # until then the desk knows no game, and would refuse them all
            return None
        if is_record:
            with desk.lock:
                event = desk.store.sent_to(offer.id, table)
            if not event:
                return Receipt(offer=offer, fate="this table was not given that game")
            target = records.record_path(event, offer.id)
        elif disputes.find(current := desk.event, table, offer.id):
            target = records.finish_path(current.id, table, offer.id)
        else:
            return None  # the news of its challenge may be on its way
        if offer.size > MOST_BYTES[offer.kind]:
            fate = f"it is over the limit of {MOST_BYTES[offer.kind] // 10**6} MB"
            if is_record and not self._has(target):
                records.store_verdict(target, "refused", f"{fate}. Get it from the table's page.")
                self._changed()
            return Receipt(offer=offer, fate=fate)
        if self._has(target):
            return Receipt(offer=offer, fate=STORED)
        if is_record and sum(kind == "record" for _, kind in self.downloads) >= AT_ONCE:
            return None
        full = free_mb() < SPARE_MB + offer.size / 1e6
        self.trouble = (
            "the disk is nearly full, so tables keep their records. Free some space." * full
        )
        if full:
            return None
        draft = records.root() / f"{table}.{offer.kind}.part"
        self.downloads[table, offer.kind] = Download(offer, draft, target)
        return Receipt(offer=offer)

    @staticmethod
    def _has(target: Path) -> bool:
        return target.exists() or records.verdict_path(target).exists()

    def _keep(self, download: Download) -> Receipt | None:
        if download.hasher.hexdigest() != download.offer.sha256:
            return Receipt(offer=download.offer, fate="its bytes are not those that were offered")
        flush_to_disk(download.draft)
        download.target.parent.mkdir(exist_ok=True)
        download.draft.replace(download.target)
        flush_folder(download.target.parent)
        self.arrived.set()
        self._changed()
        return Receipt(offer=download.offer, fate=STORED)

    def check_records(self, stopping: threading.Event) -> None:
        """Verify the records that have no verdict yet, and then make room."""
        for record in records.unchecked():
            if not stopping.is_set():
                with logged(OSError, BadInputError):
                    records.check(record)
                    self._changed()
        records.prune(records.MOST_MB * 1_000_000)

    def _changed(self) -> None:
        with self._desk.lock:
            self._desk.version += 1


@contextmanager
def receiving(desk: Desk) -> Iterator[Receiver]:
    """Take in files and verify records, on two threads, until the block ends."""
    receiver, stopping = Receiver(desk), threading.Event()

    def take_in() -> None:
        with closing(DeskEndpoint("receipts", "files")) as link:
            while not stopping.wait(BUSY_S if receiver.downloads else IDLE_S):
                for table, part in link.receive(Part).items():
                    with logged(OSError, BadInputError):
                        receipt, endpoint = receiver.answer(table, part), link.route(table)
                        if receipt and endpoint:
                            endpoint.send_once(table, receipt)
                        if receipt and receipt.fate not in ("", STORED):
                            log.warning("refused table %d's %s", table, part.offer.kind)
                with logged(OSError):
                    receiver.drop_silent()

    def verify() -> None:
        while not stopping.is_set():
            receiver.arrived.clear()
            with logged(OSError):
                receiver.check_records(stopping)
            receiver.arrived.wait(LOOK_S)

    taking = threading.Thread(target=take_in, daemon=True)
    taking.start()
    threading.Thread(target=verify, daemon=True).start()
    try:
        yield receiver
    finally:
        stopping.set()
        receiver.arrived.set()
        taking.join()
