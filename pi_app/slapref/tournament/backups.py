"""Keeps copies of the desk's database: one after each round, and the newest 20 in all."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from pydantic import BaseModel

from slapref.core.errors import BadInputError
from slapref.core.files import replacing, save, unwritable
from slapref.core.log import log
from slapref.tournament import store
from slapref.tournament.desk import Desk
from slapref.tournament.event import Event

MOST_COPIES, MOST_MB = 20, 500
MOST_LISTED = 500  # results in the summary
LOOK_EVERY_S = 0.2
ORDINALS = ("1st", "2nd", "3rd", "4th", "5th", "6th")
changing = threading.RLock()  # held while copies are made, changed or deleted


class Summary(BaseModel):
    """How far an event has come. It is kept apart from the database, to tell what a copy lacks."""

    format: int = 1
    at: float
    event: str
    name: str
    started: bool
    players: dict[str, str]  # by name: "here", "withdrawn" or ""
    count: int  # of games and matches with a result
    results: list[str]  # the last of them


def folder() -> Path:
    return store.path().with_name("backups")


def summary_path() -> Path:
    return folder() / "summary.json"


def copies() -> list[Path]:
    """Return the copies, newest first. They are numbered, since a Pi's clock may go back."""
    return sorted(folder().glob(f"{'[0-9]' * 6}.sqlite"), reverse=True)


def state_of(event: Event) -> str:
    stage = "finished" if event.over else "under way" if event.started else "not started"
    return f"{len(event.players)} players, {stage}"


def results_in(event: Event) -> list[str]:
    lines = []
    for match in event.matches:
        played = [game for game in match.games if game.places]
        whole = bool(match.places) and len(match.players) > 1 and (match.reason or not played)
        for result in [match] if whole else played:
            places = zip(event.names(result.players), result.places, strict=True)
            game = f", game {match.games.index(result) + 1}" if result in match.games[1:] else ""
            placed = ", ".join(f"{name} {ORDINALS[place - 1]}" for name, place in places)
            lines.append(f"Round {match.round}, match {match.number}{game}: {placed}")
    return lines


def summary_of(event: Event) -> Summary:
    results = results_in(event)
    return Summary(
        at=time.time(),
        event=event.id,
        name=event.plan.name,
        started=event.started,
        players={
            player.name: "withdrawn" if player.withdrawn else "here" if player.here else ""
            for player in (*event.players, *event.absent)
        },
        count=len(results),
        results=results[-MOST_LISTED:],
    )


def check_whole(database: sqlite3.Connection) -> None:
    if (found := database.execute("pragma integrity_check(1)").fetchone()[0]) != "ok":
        raise sqlite3.DatabaseError(" ".join(found.split()))


def make_copy() -> None:
    """Copy the database through a connection of its own, so that no score waits for it."""
    with changing:
        number = int(kept[0].stem) + 1 if (kept := copies()) else 1
        try:
            with (
                replacing(folder() / f"{number:06}.sqlite", private=True) as draft,
                closing(sqlite3.connect(store.path())) as source,
                closing(sqlite3.connect(draft)) as copy,
            ):
                source.backup(copy)
                copy.execute("pragma journal_mode = delete")  # so that a copy is one file
                check_whole(copy)  # or damaged copies would push the good ones out
                if not store.format_of(copy):
                    raise sqlite3.DatabaseError("it is empty")
            used = 0
            for index, path in enumerate(copies()):
                used += path.stat().st_size
                if index >= MOST_COPIES or (index > 1 and used > MOST_MB * 10**6):
                    path.unlink()
        except (OSError, sqlite3.OperationalError) as error:
            raise unwritable(folder(), error) from None
        except sqlite3.DatabaseError as error:
            raise store.unreadable(error) from None


def forget(event: str) -> None:
    """Take a deleted event out of every copy that can be opened."""
    with changing:
        with suppress(OSError):
            if event.encode() in summary_path().read_bytes():
                summary_path().unlink()
        for path in copies():
            with suppress(sqlite3.Error, OSError, BadInputError):
                made = path.stat()
                with closing(sqlite3.connect(path)) as copy:
                    with copy:
                        store.drop_event(copy, event)
                    copy.execute("vacuum")
                    left = copy.execute("select 1 from events").fetchone()
                os.utime(path, ns=(made.st_atime_ns, made.st_mtime_ns))
                if not left:
                    path.unlink()


def milestone(event: Event) -> object:
    """Return something that changes whenever a copy is due."""
    rounds = {(match.division, match.round) for match in event.matches if match.places}
    rounds -= {(match.division, match.round) for match in event.matches if match.is_open}
    return event.id, bool(event.players), event.started, event.over, rounds


class Copier:
    """Watches a desk, and keeps the copies and the summary up to date."""

    def __init__(self, desk: Desk) -> None:
        self.desk, self.trouble = desk, ""
        self._seen: Event | None = None
        self._copied: Event | None = None

    def look(self, last: bool = False) -> None:
        event = self.desk.event
        if event is (self._copied if last else self._seen):
            return
        self._seen = event
        try:
            due = last or not self._copied or milestone(event) != milestone(self._copied)
            # An event with nobody in it is worth a copy only for what came before it.
            if due and (event.players or (self._copied and self._copied.id != event.id)):
                make_copy()
            if due:
                self._copied = event
            summary = summary_of(event).model_dump_json().encode()
            save(summary_path(), summary, private=True, sync=False)
        except BadInputError as error:
            if str(error) != self.trouble:
                log.warning("no backup was made: %s", error)
            self.trouble = str(error)
        else:
            self.trouble = ""


@contextmanager
def copying(desk: Desk) -> Iterator[Copier]:
    """Keep backups on a thread of their own, and make a last one at the end."""
    copier, stop = Copier(desk), threading.Event()

    def keep() -> None:
        pause = 0.0
        while not stop.wait(pause):
            began = time.thread_time()
            copier.look()
            # A huge event is looked at less often, so that the scores keep their processor.
            pause = max(LOOK_EVERY_S, 20 * (time.thread_time() - began))
        copier.look(last=True)

    thread = threading.Thread(target=keep, name="backups")
    thread.start()
    try:
        yield copier
    finally:
        stop.set()
        thread.join()
