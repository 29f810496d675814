"""The arbiter's commands, with no web in them. Each says what it changes, and what is logged."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from slapref.core.errors import BadInputError
from slapref.link import ticket
from slapref.protocol.desk_commands import Slip
from slapref.protocol.desk_setup import Plan, Player
from slapref.protocol.desk_views import NoteKind
from slapref.protocol.messages import MOST_TABLES, Correction, Ruling
from slapref.tournament import archive, cut, disputes, entries, planning, rounds, rulings, sync
from slapref.tournament.checks import checked_label, checked_places, checked_reason, within
from slapref.tournament.event import Event, EventGame, EventMatch
from slapref.tournament.keeper import EventKeeper


def listed(names: Sequence[object]) -> str:
    return ", ".join(map(str, names)) if len(names) <= 6 else f"{len(names)} players"


class Desk(EventKeeper):
    def new_event(self) -> None:
        """Begin an event with the last one's plan and tables. The last one stays stored."""

        def change(old: Event) -> Event:
            plan = replace(old.plan, rounds=0, divisions=())
            display = replace(old.display, clock_s=0, clock_from=None)
            return replace(archive.new_event(), plan=plan, paper=old.paper, display=display)

        self.change(change, "A new event was begun")

    def set_plan(self, plan: Plan) -> None:
        with self.lock:
            new = planning.replanned(self.event, plan)
            how = planning.changes(self.event.plan, new.plan) if new.started else ""
            self.change(lambda _: new, "The plan changed", reason=how)

    def set_tables(self, paper: Iterable[int] = (), closed: Iterable[int] = ()) -> None:
        """Set which tables have no box (`paper`), and which get no more matches (`closed`)."""
        paper, closed = tuple(sorted({*paper})), tuple(sorted({*closed}))
        for table in paper + closed:
            within("a table's number", table, 1, MOST_TABLES)
        self.change(lambda event: replace(event, paper=paper, closed=closed))

    def set_hold(self, hold: bool) -> None:
        """Set whether each round waits for `next_round`."""
        self.change(lambda event: replace(event, hold=hold))

    def set_display(self, short_names: bool = False, top: int = 0) -> None:
        def change(event: Event) -> Event:
            return replace(event, display=replace(event.display, short_names=short_names, top=top))

        self.change(change)

    def set_clock(self, seconds: float, running: bool) -> None:
        """Set the clock of the tables with no box. Starting it begins their games."""

        def change(event: Event) -> Event:
            if running or not seconds:
                event = rulings.with_paper_begun(event, bool(seconds))
            since = time.time() if running else None
            return replace(event, display=replace(event.display, clock_s=seconds, clock_from=since))

        self.change(change)

    def be_table(self) -> None:
        """Make this box a table of its own event."""
        ticket.store(ticket.Ticket())

    def add_players(self, players: Sequence[Player], instead: bool = False) -> None:
        """Add all of these players or none. After the start they are late entries."""

        def change(event: Event) -> Event:
            if instead and event.started:
                raise BadInputError(
                    "play has started. Add late entries by name, or make a new event."
                )
            event = replace(event, players=()) if instead else event
            for player in players:
                event = entries.entered(event, player)
            return event

        what = "Entered late" if self.event.started else "Imported" if instead else "Entered"
        self.change(change, f"{what}: {listed([player.name for player in players])}")

    def add_names(self, names: Sequence[str], division: str = "") -> None:
        if not (players := [Player(name, division=division) for name in names if name.strip()]):
            raise BadInputError("no name was given. Type one on each line.")
        self.add_players(players)

    def check_in(self, names: Sequence[str], here: bool = True) -> None:
        def change(event: Event) -> Event:
            for name in names:
                event = entries.checked_in(event, name, here)
            return event

        self.change(change, f"Checked {'in' if here else 'out'}: {listed(names)}", "routine")

    def set_player(
        self,
        name: str,
        division: str | None = None,
        club: str | None = None,
        consent: bool | Literal["unchanged"] | None = "unchanged",
    ) -> None:
        def edit(player: Player) -> Player:
            if club is not None:
                player = replace(player, club=checked_label("club", club))
            return player if consent == "unchanged" else replace(player, consent=consent)

        def change(event: Event) -> Event:
            event = entries.edited(event, name, edit)
            return event if division is None else entries.in_division(event, name, division)

        self.change(change, f"{name}'s details changed", "routine")

    def rename(self, name: str, to: str) -> None:
        note = f"{name} is renamed {to}"
        self.change(lambda event: entries.renamed(event, name, to), note, "routine")

    def _earlier(self) -> Event | None:
        return self.steps[-1].before if self.steps else None

    def withdraw(self, name: str) -> None:
        with self.lock:
            note, earlier = f"Removed: {name}", self._earlier()
            if self.event.started and name in (player.name for player in self.event.players):
                lost = entries.unearned_walkover(self.event, self.event.player(name), earlier)
                note = f"{name} withdrew"
                note += f", and so has no walkover in match {lost.number}" if lost else ""
            self.change(lambda event: entries.withdrawn(event, name, earlier), note)

    def bring_back(self, name: str) -> None:
        note = f"{name} came back"
        self.change(lambda event: entries.returned(event, name, self._earlier()), note)

    def skip_round(self, name: str, round: int = 0, skip: bool = True) -> None:
        with self.lock:
            number = round or self.event.division_of(self.event.player(name)).last_round + 1
            note = f"{name} will {'miss' if skip else 'play'} round {number}"
            self.change(lambda event: entries.skipping(event, name, number, skip), note)

    def start(self) -> None:
        self.change(planning.started, "The event started", "routine")

    def _divisions(self, name: str | None) -> list[str]:
        return [*self.event.divisions] if name is None else [self.event.division(name).name]

    def next_round(self, division: str | None = None) -> None:
        def change(event: Event) -> Event:
            names = self._divisions(division)
            due = [name for name in names if rounds.is_round_due(event, event.divisions[name])]
            if not due:
                raise BadInputError("no round is due. Each match needs a result first.")
            for name in due:
                event = rounds.with_next_round(event, name)
            return event

        self.change(change, "The next round was paired", "routine")

    def pair_again(self, division: str | None = None) -> None:
        def change(event: Event) -> Event:
            for name in self._divisions(division):
                event = rulings.paired_again(event, event.divisions[name])
            return event

        self.change(change, "The round was paired again")

    def settle_cut(self, names: Sequence[str], reason: str, division: str = "") -> None:
        def change(event: Event) -> Event:
            return cut.settled(event, rounds.tie_at_cut(event, event.division(division)), names)

        note = f"The tie at the cut went to {listed(names)}"
        self.change(change, note, reason=checked_reason(reason))

    def swap_players(self, first: str, second: str) -> None:
        note = f"{first} and {second} were swapped"
        self.change(lambda event: rulings.with_players_swapped(event, first, second), note)

    def swap_tables(self, first: int, second: int) -> None:
        note = f"Tables {first} and {second} were swapped"
        self.change(
            lambda event: rulings.with_tables_swapped(event, first, second), note, "routine"
        )

    def move(self, match: int, table: int) -> None:
        note = f"Match {match} moved to table {table}"
        self.change(lambda event: rulings.moved(event, match, table), note, "routine")

    def enter(self, game: str, places: Sequence[int], reason: str, replay: bool = False) -> None:
        """Enter one game's places, by seat. `replay` agrees to undo later matches of a knockout."""
        reason = checked_reason(reason)
        with self.lock:
            match, old = rulings.found_game(self.event, game)
            what = f"Match {match.number} ({self.event.title(match, old)})"
            self.change(
                lambda event: rulings.with_game_result(event, game, places, reason),
                self._result_note(what, old, places),
                "ruling" if old.places else self._kind([match]),
                reason=reason,
                replay=replay,
            )

    def decide(self, match: int, places: Sequence[int], reason: str, replay: bool = False) -> None:
        """Enter a whole match's places, in the order of its players."""
        reason = checked_reason(reason)
        with self.lock:
            old = rulings.playable(self.event, match)
            self.change(
                lambda event: rulings.decided(event, match, places, reason),
                self._result_note(f"Match {match}", old, places),
                "ruling" if old.places or any(g.places for g in old.games) else self._kind([old]),
                reason=reason,
                replay=replay,
            )

    def _result_note(self, what: str, old: EventGame | EventMatch, places: Sequence[int]) -> str:
        placed = zip(
            self.event.names(old.players), checked_places(places, len(old.players)), strict=True
        )
        now = ", ".join(f"{name} {place}" for name, place in placed)
        was = f", in place of {', '.join(map(str, old.places))}" if old.places else ""
        return f"{what} entered by hand as {now}{was}"

    def _kind(self, matches: Sequence[EventMatch]) -> NoteKind:
        """Return how to log first results. They are routine, unless a box was to give them."""
        at_box = any(match.table not in (0, *self.event.paper) for match in matches)
        return "ruling" if at_box else "routine"

    def enter_slips(self, slips: Sequence[Slip], reason: str = "From the slip") -> None:
        """Enter all of these slips or none."""
        reason = checked_reason(reason)
        with self.lock:
            matches = [rulings.found_game(self.event, slip.game)[0] for slip in slips]
            numbers = sorted({match.number for match in matches})
            absent = [*dict.fromkeys(name for slip in slips for name in slip.absent)]
            which = f"match {listed(numbers)}" if len(numbers) <= 6 else f"{len(numbers)} matches"
            self.change(
                lambda event: rulings.with_slips(event, slips, reason),
                f"Slips entered for {which}"
                + (f", with {listed(absent)} absent" if absent else ""),
                "ruling" if absent else self._kind(matches),
                reason=reason,
            )

    def absent(self, match: int, names: Sequence[str]) -> None:
        note = f"{listed(names)} did not come to match {match}"
        self.change(lambda event: rulings.with_absent(event, match, names), note)

    def play_again(self, match: int, reason: str, replay: bool = False) -> None:
        self.change(
            lambda event: rulings.replayed(event, match),
            f"Match {match} is to be played again",
            reason=checked_reason(reason),
            replay=replay,
        )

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

        self.change(change)

    def correct(self, table: int, correction: Correction) -> None:
        def change(event: Event) -> Event:
            return disputes.corrected(event, self.store, table, correction, self.news.get(table))

        self.change(change)
