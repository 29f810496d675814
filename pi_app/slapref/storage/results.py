"""The result of each stored match, and a cache of them, which can be deleted at any time."""

import hashlib
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter

from slapref.core.calls import Kind
from slapref.core.clock import MS
from slapref.core.errors import BadInputError
from slapref.core.files import home
from slapref.core.log import log, logged
from slapref.storage import history, journal
from slapref.storage.history import Occasion, PlayerSummary
from slapref.storage.journal import StoredMatch

SCHEMA = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS result (number INTEGER PRIMARY KEY, stamp TEXT, code TEXT, body TEXT);
"""


@dataclass(frozen=True)
class SeatResult:
    name: str  # as it was played under
    say_as: str
    head_start_ms: int
    won: bool
    score: PlayerSummary


@dataclass(frozen=True)
class Result:
    number: int
    started: datetime
    game: str  # its name
    occasion: Occasion
    finished: bool
    seats: tuple[SeatResult, ...]


@dataclass(frozen=True)
class Results:
    read: list[Result]  # oldest first
    waiting: int  # matches that there was no time to read yet
    unreadable: int


RESULT = TypeAdapter(Result)


def result_of(stored: StoredMatch) -> Result:
    heading, calls = history.heading(stored), history.calls_of(stored)
    deal, scores = stored.with_newcomers, history.player_summaries(stored, calls)
    spoken = dict(enumerate(stored.table.get("spoken", ())))
    seats = tuple(
        SeatResult(
            name, "" if spoken.get(seat, name) == name else spoken[seat],
            deal.head_start(seat) // MS, name == heading.winner, scores[seat],
        )
        for seat, name in zip(deal.seats, deal.players, strict=True)
    )  # fmt: skip
    drawn = any(c["call"] == Kind.WINNER and not c["player"] for c in history.standing(calls))
    return Result(
        stored.number, datetime.fromisoformat(stored.started), deal.game.name, heading.occasion,
        drawn or heading.winner is not None, seats,
    )  # fmt: skip


def stamps() -> dict[int, str]:
    """For each stored match, a text that changes whenever its journal does."""
    found: dict[int, str] = {}
    logs: dict[int, str] = {}
    with suppress(FileNotFoundError), os.scandir(home() / "matches") as files:
        for file in files:
            number, _, ending = file.name.partition(".")
            if number.isdecimal() and ending in ("sqlite", "sqlite-wal"):
                with suppress(FileNotFoundError):
                    if (stat := file.stat()).st_size:  # any reader makes an empty log
                        stamp = f"{stat.st_size} {stat.st_mtime_ns};"
                        (found if ending == "sqlite" else logs)[int(number)] = stamp
    return {number: stamp + logs.get(number, "") for number, stamp in sorted(found.items())}


class ResultCache:
    """Reads each journal once, and again if it changes. It is for one thread at a time."""

    def __init__(self) -> None:
        self._path = home() / "results.cache"
        sources = b"".join(Path(file).read_bytes() for file in (__file__, history.__file__))
        self._code = hashlib.sha256(sources).hexdigest()[:16]  # other code may count differently
        self._known: dict[int, tuple[str, Result | None]] = {}
        if self._path.exists():
            with self._dropped_if_faulty(), self._database() as database:
                rows = "SELECT number, stamp, body FROM result WHERE code = ?"
                for number, stamp, body in database.execute(rows, [self._code]):
                    self._known[number] = stamp, RESULT.validate_json(body)

    def results(self, seconds: float, skipped: int | None = None) -> Results:
        """Every match's result but `skipped`. New ones are read for so long, newest first."""
        until, present = time.monotonic() + seconds, stamps()
        present.pop(skipped or 0, None)
        stale = [n for n, (stamp, _) in self._known.items() if present.get(n) != stamp]
        for number in stale:
            del self._known[number]
        unread, fresh = [number for number in present if number not in self._known], []
        while unread and time.monotonic() < until:
            number, result = unread.pop(), None
            with logged(BadInputError, ValueError, LookupError, TypeError):  # it is damaged
                result = result_of(journal.read_match(home() / "matches" / f"{number}.sqlite"))
                fresh.append((number, present[number], self._code, RESULT.dump_json(result)))
            self._known[number] = present[number], result
        if stale or fresh:
            with self._dropped_if_faulty(), self._database() as database:
                database.execute("DELETE FROM result WHERE code != ?", [self._code])
                database.executemany("DELETE FROM result WHERE number = ?", zip(stale))
                database.executemany("REPLACE INTO result VALUES (?, ?, ?, ?)", fresh)
        read = [result for _, (_, result) in sorted(self._known.items()) if result]
        return Results(read, len(unread), len(self._known) - len(read))

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path)) as database, database:
            database.executescript(SCHEMA)
            yield database

    @contextmanager
    def _dropped_if_faulty(self) -> Iterator[None]:
        """Carry on from memory if the file is damaged, or the disk is full."""
        try:
            yield
        except (sqlite3.Error, ValueError) as error:
            log.warning("dropping the cache of results: %s", error)
            with logged(OSError):
                self._path.unlink(missing_ok=True)
