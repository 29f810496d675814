"""Holds the desk's event, stores each change to it and talks to the tables. Any thread may call it.

Every change makes a new event, which is stored before anybody sees it. So a refusal or a full disk
changes nothing, and a table is never told of something that a crash could take back.
"""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from slapref.core.errors import BadInputError
from slapref.core.log import log
from slapref.link.transport import DeskLink
from slapref.protocol.desk_views import NoteKind
from slapref.protocol.messages import News, Orders
from slapref.tournament import archive, rounds, sync
from slapref.tournament.event import Event
from slapref.tournament.store import Store
from slapref.tournament.undo import MOST_STEPS, Step, by_number, is_too_late, undone

MOST_CALLED_OFF = 200


def due_games(event: Event) -> set[str]:
    return {game.id for m in event.at_tables.values() for game in m.games if not game.places}


def with_called_off(before: Event, after: Event, why: str) -> Event:
    """Record why the games that have left their tables did so."""
    stopped = sorted(due_games(before) - due_games(after))
    known = (*before.called_off, *((game, why) for game in stopped))
    return replace(after, called_off=known[-MOST_CALLED_OFF:]) if stopped else after


def voided(before: Event, after: Event) -> str:
    """Say which of a bracket's matches had play and now have other players."""
    now = by_number(after)
    numbers = [
        str(match.number)
        for match in before.matches
        if match.feeds and match.has_play and match.number in now
        if set(now[match.number].players) != set(match.players)
    ]
    return f". That voids match {' and '.join(numbers)}" if numbers else ""


class EventKeeper:
    """Runs the latest stored event, or else a new one."""

    def __init__(self) -> None:
        self.store, self.lock = Store(), threading.RLock()
        self.news: dict[int, News] = {}  # the latest from each table that has been stored
        self.heard: set[int] = set()
        self.version = 0  # goes up with each change
        self.trouble = ""
        self.steps: deque[Step] = deque(maxlen=MOST_STEPS)  # that can be undone, oldest first
        self._offered: tuple[int, str] = (0, "")  # a version, and its `to_undo`
        self._orders: dict[int, tuple[Event, News, Orders]] = {}
        self.reload()

    def reload(self) -> None:
        """Take up the store's latest event."""
        with self.lock:
            with self.store.transaction():
                kept = archive.load(self.store)
                event = kept or archive.new_event()
                archive.save(self.store, event, kept)
            self.event = event
            self.steps.clear()
            self._orders.clear()
            self.version += 1

    def change(
        self,
        change: Callable[[Event], Event],
        note: str = "",
        kind: NoteKind = "ruling",
        *,
        reason: str = "",
        replay: bool = False,
        undoable: bool = True,
    ) -> None:
        """Change the event, move it on and store it. A change with a note can be undone.

        The note is logged once the event has started, and told to any table whose game it stops.
        `replay` agrees to undo later matches of a knockout.
        """
        with self.lock:
            before = self.event
            with self.store.transaction():
                changed = change(before)
                if changed is before:
                    note = ""
                else:
                    changed = rounds.moved_on(changed, replay)
                event = rounds.dispatched(changed, self.heard)
                if note:
                    event = with_called_off(before, event, note)
                if event is not before:
                    archive.save(self.store, event, before)
                if note and event.id == before.id and (event.started or before.started):
                    text = f"{note}: {reason}" if reason else note
                    self.store.note(event.id, text + voided(before, event), kind)
            if event is not before:
                self.event = event
                self.version += 1
                if event.id != before.id:
                    self.steps.clear()
                elif note and undoable:
                    self.steps.append(Step(note, before, changed))
                elif not note and (event.plan, event.players) != (before.plan, before.players):
                    self.steps.clear()  # undoing an earlier step would undo this one in silence

    @property
    def to_undo(self) -> str:
        """The last action, unless there is none or play has overtaken it."""
        with self.lock:
            if self._offered[0] != self.version:
                possible = self.steps and not is_too_late(self.event, self.steps[-1])
                self._offered = (self.version, self.steps[-1].what if possible else "")
            return self._offered[1]

    def undo(self, what: str = "") -> None:
        """Undo the last action. `what` makes sure that it is the one that the arbiter saw."""
        with self.lock:
            if not self.steps:
                raise BadInputError("there is nothing to undo. Make the change by hand.")
            step = self.steps[-1]
            if what not in ("", step.what):
                raise BadInputError(f"the last action is now “{step.what}”. Look again.")
            self.change(
                lambda event: undone(event, step, self.store.results_of),
                f"Undone: {step.what}",
                undoable=False,
            )
            self.steps.pop()

    def tick(self, link: DeskLink) -> None:
        """Store the tables' news, and send their orders. Call it about ten times a second."""
        received = link.collect()

        def read(event: Event) -> Event:
            for table, news in received.items():
                if news != self.news.get(table):
                    event = sync.with_news(event, self.store, table, news)
            return event

        with self.lock:
            heard = {table for table in {*self.news, *received} if link.is_online(table)}
            for table in sorted(heard ^ self.heard):
                log.info("table %d %s", table, "is online" if table in heard else "fell silent")
            self.heard = heard
            try:
                self.change(read)
            except BadInputError as error:  # the tables keep their results, and send them again
                if str(error) != self.trouble:
                    log.warning("the tables' news was not stored: %s", error)
                self.trouble = str(error)
            else:
                self.version += any(self._has_new_results(*each) for each in received.items())
                self.news |= received
                self.trouble = "" if received else self.trouble
            event, matches = self.event, self.event.at_tables
            for table, news in self.news.items():
                last = self._orders.get(table)
                if not last or last[0] is not event or last[1] is not news:
                    last = (event, news, sync.orders(event, table, matches.get(table), news))
                    self._orders[table] = last
                link.send(table, last[2])

    def _has_new_results(self, table: int, news: News) -> bool:
        return not set(news.results) <= set(self.news.get(table, News()).results)

    def close(self) -> None:
        with self.lock:
            self.store.close()
