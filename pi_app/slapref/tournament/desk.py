"""The arbiter's desk, with no web in it. Any thread may call it.

Every change makes a new event, which is stored before anybody sees it. So a refusal or a full disk
changes nothing, and a table is never told of something that a crash could take back.
"""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from slapref.core.errors import BadInputError
from slapref.core.log import log
from slapref.link import ticket
from slapref.link.transport import DeskLink
from slapref.protocol.desk_setup import Plan, Player
from slapref.protocol.messages import MOST_TABLES, News, Orders, Ruling
from slapref.tournament import archive, rounds, rulings, sync
from slapref.tournament.checks import checked_plan, checked_reason, within
from slapref.tournament.event import Event, EventGame, EventMatch
from slapref.tournament.store import Store


class Desk:
    """Runs the latest stored event, or else a new one."""

    def __init__(self) -> None:
        self.store, self.lock = Store(), threading.RLock()
        self.news: dict[int, News] = {}  # the latest from each table that has been stored
        self.heard: set[int] = set()
        self.version = 0  # goes up with each change
        self.trouble = ""
        self._orders: dict[int, tuple[Event, News, Orders]] = {}
        with self.store.transaction():
            kept = archive.load(self.store)
            self.event = kept or archive.new_event()
            archive.save(self.store, self.event, kept)

    def _change(
        self, change: Callable[[Event], Event], note: str = "", replay: bool = False
    ) -> None:
        with self.lock:
            with self.store.transaction():
                event = change(self.event)
                if event is not self.event:
                    event = rounds.moved_on(event, replay)
                event = rounds.dispatched(event, self.heard)
                if event is not self.event:
                    archive.save(self.store, event, self.event)
                if note and event.started:
                    self.store.note(event.id, note)
            self.version += event is not self.event
            self.event = event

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
                self._change(read)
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

    def new_event(self) -> None:
        """Begin an event with the last one's plan and tables. The last one stays stored."""
        self._change(
            lambda old: replace(
                archive.new_event(), plan=replace(old.plan, rounds=0), paper=old.paper
            )
        )

    def set_plan(self, plan: Plan) -> None:
        def change(event: Event) -> Event:
            if event.started:
                raise BadInputError("the plan is locked, as play has started. Make a new event.")
            return replace(event, plan=checked_plan(plan))

        self._change(change)

    def set_tables(self, paper: Iterable[int] = (), closed: Iterable[int] = ()) -> None:
        """Set which tables have no box (`paper`), and which get no more matches (`closed`)."""
        paper, closed = tuple(sorted({*paper})), tuple(sorted({*closed}))
        for table in paper + closed:
            within("a table's number", table, 1, MOST_TABLES)
        self._change(lambda event: replace(event, paper=paper, closed=closed))

    def set_hold(self, hold: bool) -> None:
        """Set whether each round waits for `next_round`."""
        self._change(lambda event: replace(event, hold=hold))

    def add_players(self, players: Sequence[Player], instead: bool = False) -> None:
        """Add all of these players or none. After the start they are late entries."""

        def change(event: Event) -> Event:
            if instead and event.started:
                raise BadInputError(
                    "play has started. Add late entries by name, or make a new event."
                )
            event = replace(event, players=()) if instead else event
            for player in players:
                event = rulings.entered(event, player)
            return event

        self._change(change, f"Entered late: {', '.join(player.name for player in players)}")

    def add_names(self, names: Sequence[str]) -> None:
        if not (players := [Player(name) for name in names if name.strip()]):
            raise BadInputError("no name was given. Type one on each line.")
        self.add_players(players)

    def be_table(self) -> None:
        """Make this box a table of its own event."""
        ticket.store(ticket.Ticket())

    def rename(self, name: str, to: str) -> None:
        self._change(lambda event: rulings.renamed(event, name, to), f"{name} is renamed {to}")

    def withdraw(self, name: str) -> None:
        self._change(lambda event: rulings.withdrawn(event, name), f"{name} withdrew")

    def bring_back(self, name: str) -> None:
        self._change(lambda event: rulings.returned(event, name), f"{name} came back")

    def start(self) -> None:
        self._change(rounds.started, "The event started")

    def next_round(self) -> None:
        def change(event: Event) -> Event:
            if event.over or not rounds.is_between_rounds(event):
                raise BadInputError("no round is due. Each match needs a result first.")
            return rounds.with_next_round(event)

        self._change(change)

    def enter(self, game: str, places: Sequence[int], reason: str, replay: bool = False) -> None:
        """Enter one game's places, by seat. `replay` agrees to undo later matches of a knockout."""
        reason = checked_reason(reason)

        def change(event: Event) -> Event:
            match, old = rulings.found_game(event, game)
            changed = rulings.with_game_result(event, game, places, reason)
            what = f"Match {match.number} ({event.title(match, old)})"
            self._note_result(what, old, places, reason)
            return changed

        self._change(change, replay=replay)

    def decide(self, match: int, places: Sequence[int], reason: str, replay: bool = False) -> None:
        """Enter a whole match's places, in the order of its players."""
        reason = checked_reason(reason)

        def change(event: Event) -> Event:
            changed, old = rulings.decided(event, match, places, reason), event.match(match)
            self._note_result(f"Match {match}", old, places, reason)
            return changed

        self._change(change, replay=replay)

    def _note_result(
        self, what: str, old: EventGame | EventMatch, places: Sequence[int], why: str
    ) -> None:
        names = self.event.names(old.players)
        now = ", ".join(f"{name} {place}" for name, place in zip(names, places, strict=True))
        was = f", in place of {', '.join(map(str, old.places))}" if old.places else ""
        self.store.note(self.event.id, f"{what} entered by hand as {now}{was}: {why}")

    def play_again(self, match: int, reason: str, replay: bool = False) -> None:
        note = f"Match {match} is to be played again: {checked_reason(reason)}"
        self._change(lambda event: rulings.replayed(event, match), note, replay)

    def move(self, match: int, table: int) -> None:
        note = f"Match {match} moved to table {table}"
        self._change(lambda event: rulings.moved(event, match, table), note)

    def rule(self, table: int, challenge: str, upheld: bool, reason: str) -> None:
        def change(event: Event) -> Event:
            for dispute in event.disputes:
                asked = dispute.challenge
                if (dispute.table, asked.id, asked.ruling) == (table, challenge, None):
                    ruling = Ruling(
                        challenge=challenge, upheld=upheld, reason=checked_reason(reason)
                    )
                    ruled = asked.model_copy(update={"ruling": ruling})
                    return sync.with_challenge(event, self.store, table, ruled)
            raise BadInputError("that challenge is not waiting. It may have been ruled on already.")

        self._change(change)

    def close(self) -> None:
        with self.lock:
            self.store.close()
