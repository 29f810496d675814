"""Matches on disk: one SQLite file each, holding the observations and the calls as they were made.

Observations are stored as lines of a table script, so there is one format to keep readable.
"""

import json
import os
import re
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from slapref import __version__
from slapref.core import disk_space
from slapref.core.calls import Call, Kind
from slapref.core.clock import SECOND
from slapref.core.errors import BadInputError, unknown
from slapref.core.files import flush_folder, flush_to_disk, home, replacing, unwritable
from slapref.core.log import log, logged
from slapref.core.observations import Join, Observation, Pad
from slapref.devices.pads.edges import Edge
from slapref.notation import script, words
from slapref.notation.script import line_for
from slapref.referee.pad_map import with_newcomers
from slapref.rules.game import Deal
from slapref.rules.state import Table
from slapref.storage.versions import versions

FORMAT = 1
LOST = "lost"  # the kind of entry that stands for those that could not be read
SYNC_EVERY_S = 0.4
MOST_EDGES = 200_000
PRAGMAS = """
PRAGMA synchronous = OFF;
PRAGMA journal_mode = WAL;
PRAGMA wal_autocheckpoint = 0;
"""
SCHEMA = f"""
PRAGMA user_version = {FORMAT};
CREATE TABLE match (started TEXT NOT NULL, release TEXT NOT NULL, header TEXT NOT NULL);
CREATE TABLE entry (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, body TEXT NOT NULL);
"""


def stored_matches() -> dict[int, Path]:
    """The stored matches by number, since a Pi's clock cannot be trusted to put them in order."""
    paths = (home() / "matches").glob("*.sqlite")
    return dict(sorted((int(path.stem), path) for path in paths if path.stem.isdecimal()))


def claim_number() -> Path:
    (home() / "matches").mkdir(parents=True, exist_ok=True)
    while True:
        path = home() / "matches" / f"{max(stored_matches(), default=0) + 1}.sqlite"
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            return path


@dataclass(frozen=True)
class Seating:
    """A match's `table` entry."""

    deck: str
    pads: Sequence[Pad]  # each seat's first
    spoken: Sequence[str]  # the names, as the voice says them
    simulated: bool = False
    headless: bool = False
    recorded: bool = False  # the cards and pads were a recording's
    coached: bool = False


class Journal:
    """Hands each entry to the kernel, so that a crash loses none. A thread syncs the disk."""

    def __init__(
        self,
        deal: Deal,
        seating: Seating,
        warn: Callable[[str], None],
        resumed: "StoredMatch | None" = None,
    ) -> None:
        self._warn = warn
        self._unwritten: list[tuple[str, str]] = []
        self._warned, self._edges, self._retried_at = False, 0, 0
        disk_space.free_some_space()
        if resumed and not resumed.whole:
            mend(resumed)
        try:
            self.path = resumed.path if resumed else claim_number()
            # Closing any handle on the file would drop SQLite's locks, so this one outlives them.
            self._file = self.path.open("rb+")
            self._database = sqlite3.connect(self.path)
            self._database.executescript(PRAGMAS if resumed else PRAGMAS + SCHEMA)
            if not resumed:
                started = datetime.now().astimezone().isoformat(timespec="seconds")
                row = (started, __version__, "\n".join(script.header_lines(deal)))
                self._database.execute("INSERT INTO match VALUES (?, ?, ?)", row)
                self._database.commit()
        except (OSError, sqlite3.Error) as error:
            raise unwritable(home() / "matches", error) from None
        self.note("versions", json.dumps(versions()))  # again on resuming: they may have changed
        if not resumed:
            unsaid = ("headless", "recorded", "coached")  # unless they are true
            table = {name: v for name, v in vars(seating).items() if v or name not in unsaid}
            self.note("table", json.dumps(table))
        self._dirty, self._closing = True, threading.Event()
        self._syncer = threading.Thread(target=self._sync, daemon=True)
        self._syncer.start()

    def note(self, kind: str, body: str = "") -> None:
        self._write([(kind, body)])

    def note_edges(self, edges: Sequence[Edge], started_at: int) -> None:
        """Store raw edges in match time. A flood is cut short, so that it cannot fill the disk."""
        kept, self._edges = edges[: max(0, MOST_EDGES - self._edges)], self._edges + len(edges)
        if kept:
            rows = [[edge.t - started_at, edge.pad, int(edge.pressed)] for edge in kept]
            self.note("edges", json.dumps(rows))

    def record(self, observations: list[Observation], calls: list[Call], table: Table) -> list[str]:
        """Store what was judged, and return the observations' lines."""
        lines = [line_for(seen, table.deal) for seen in observations]
        entries = [("seen", line) for line in lines]
        entries += [("call", json.dumps(words.stored_call(call, table.deal))) for call in calls]
        if any(call.kind != Kind.MARGIN for call in calls):
            entries.append(("state", json.dumps(words.state_fields(table))))
        self._write(entries)
        return lines

    def _write(self, entries: list[tuple[str, str]]) -> None:
        entries = self._unwritten = self._unwritten + entries
        try:
            with self._database:
                self._database.executemany("INSERT INTO entry (kind, body) VALUES (?, ?)", entries)
        except sqlite3.Error as error:  # the game matters more; the next call tries again
            log.error("cannot write the journal: %s", error)
            if not self._warned:
                self._warn(f"The match is not being saved ({error}). Free some disk space.")
            self._warned = True
        else:
            self._unwritten, self._dirty = [], True

    def retry(self, now: int) -> None:
        """Try again, once a second, to write what a full disk held back."""
        if self._unwritten and now - self._retried_at > SECOND:
            self._retried_at = now
            self._write([])

    def close(self) -> None:
        self._closing.set()
        self._syncer.join()
        if self._unwritten:
            disk_space.free_some_space()
            self._write([])
        # Closing moves the log into the file and deletes it, which is safe only with syncs.
        self._database.execute("PRAGMA synchronous = NORMAL")
        self._database.close()
        self._file.close()

    def _sync(self) -> None:
        with logged(OSError):
            os.fsync(self._file.fileno())
        flush_folder(self.path.parent)
        disk_space.keep_reserve()
        while True:
            if self._unwritten:
                disk_space.free_some_space()
            if self._dirty:
                self._dirty = False
                with logged(OSError):  # SQLite keeps no lock on the log, so opening it is safe
                    flush_to_disk(Path(f"{self.path}-wal"))
            if self._closing.wait(SYNC_EVERY_S):
                return


def find_match(name: str) -> Path:
    matches = {str(number): path for number, path in stored_matches().items()}
    if not matches:
        raise BadInputError(f"no match is stored in {home()}. Play one first.")
    if name.casefold() == "last":
        return list(matches.values())[-1]
    if name not in matches:
        raise unknown("match", name, ["last", *list(matches)[-10:]])
    return matches[name]


@dataclass(frozen=True)
class StoredMatch:
    path: Path
    started: str
    header: list[str]
    entries: list[tuple[str, str]]
    release: str
    whole: bool = True  # or else the file must be mended before it is added to

    @property
    def number(self) -> int:
        return int(self.path.stem)

    @cached_property
    def deal(self) -> Deal:
        return script.parse_script(self.header, self.path).deal

    @cached_property
    def with_newcomers(self) -> Deal:
        joins = [line for line in self.bodies("seen") if line.split()[1:2] == [Join.verb]]
        return script.parse_script([*self.header, *joins], self.path).with_newcomers

    @property
    def pads(self) -> list[Pad]:
        """Each seat's first."""
        return with_newcomers(self.with_newcomers, self.table.get("pads", ()))

    @cached_property
    def missing(self) -> str:
        return what_is_missing(self.entries) if self.bodies(LOST) else ""

    def bodies(self, kind: str) -> list[str]:
        return [body for each, body in self.entries if each == kind]

    @property
    def lines(self) -> list[str]:
        pads = [f"# pads {body}" for body in self.bodies("pads")]
        title = f"# match {self.path.stem}, {self.started}"
        cut = [f"# {self.missing}"] if self.missing else []
        return [title, *pads, *self.header, *self.bodies("seen"), *cut]

    @property
    def table(self) -> dict[str, Any]:
        """The fields of its `Seating`, of which an old or damaged match may lack any."""
        return dict(json.loads(next(iter(self.bodies("table")), "{}")))


def read_match(path: Path) -> StoredMatch:
    """Read a stored match or, if it is damaged, as much as can be read from its start."""
    try:
        try:
            return opened(path, "mode=rw")
        except sqlite3.OperationalError:  # on a full disk there is no room for its index
            if Path(f"{path}-wal").exists() and Path(f"{path}-wal").stat().st_size:
                raise
            return opened(path, "immutable=1")
    except (sqlite3.Error, ValueError, AttributeError) as error:
        raise BadInputError(f"{path} is damaged ({error}). Restore it from a copy.") from None


def opened(path: Path, how: str) -> StoredMatch:
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?{how}", uri=True)) as database:
        database.execute("PRAGMA writable_schema = ON")  # or a file that is cut short is refused
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise BadInputError(f"{path}: a later slapref stored this. Upgrade slapref.")
        ((started, release, header),) = database.execute(
            "SELECT started, release, header FROM match"
        )
        entries: list[tuple[str, str]] = []
        with logged(sqlite3.DatabaseError):
            for number, kind, body in database.execute("SELECT * FROM entry ORDER BY id"):
                if number != len(entries) + 1 or not is_text(kind) or not is_text(body):
                    break
                entries.append((kind, body))
            else:
                return StoredMatch(path, started, header.split("\n"), entries, release)
        lost: dict[str, int] = {}
        with logged(sqlite3.DatabaseError):
            (last,) = database.execute("SELECT max(id) FROM entry").fetchone()
            lost["entries"] = last - len(entries)
    # As an entry, it goes into the mended file and into the record.
    entries.append((LOST, json.dumps(lost)))
    return StoredMatch(path, started, header.split("\n"), entries, release, whole=False)


def what_is_missing(entries: Iterable[tuple[str, Any]]) -> str:
    """Say what a damaged file has lost, if anything, given its entries' kinds and bodies."""
    played = "the deal"
    for kind, body in entries:
        if kind == "seen" and (seconds := re.match(r"[0-9]{1,9}", body)):
            played = "{}:{:02} of play".format(*divmod(int(seconds[0]), 60))
        elif kind == LOST:
            count = re.search(r"[0-9]+", str(body))
            what = f"{int(count[0]):,} entries" if count and count[0] != "1" else "entries"
            return f"The match's file was damaged, and lost {what} after {played}."
    return ""


def is_text(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value


def mend(stored: StoredMatch) -> None:
    """Write a damaged match afresh so that it can be played on, and keep the old file."""
    path, match = stored.path, (stored.started, stored.release, "\n".join(stored.header))
    try:
        shutil.copyfile(path, path.with_suffix(".damaged"))
        with replacing(path) as draft, closing(sqlite3.connect(draft)) as database:
            database.executescript(SCHEMA)
            database.execute("INSERT INTO match VALUES (?, ?, ?)", match)
            database.executemany("INSERT INTO entry (kind, body) VALUES (?, ?)", stored.entries)
            database.commit()
            for ending in ("-wal", "-shm"):
                Path(f"{path}{ending}").unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        raise unwritable(path.parent, error) from None


def clip_path(match: Path, seconds: float) -> Path:
    """The file of the frames around the call that was made at that time."""
    return match.with_suffix(".frames") / f"{round(round(seconds, 6) * 1000)}.zip"


def delete(match: Path) -> None:
    shutil.rmtree(match.with_suffix(".frames"), ignore_errors=True)
    for suffix in (".damaged", ".bookmark"):
        match.with_suffix(suffix).unlink(missing_ok=True)
    for ending in ("", "-wal", "-shm"):
        Path(f"{match}{ending}").unlink(missing_ok=True)
