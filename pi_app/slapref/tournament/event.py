"""An event as plain, frozen data. A player is an index into `Event.players`."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from slapref.core.errors import BadInputError
from slapref.protocol.desk_setup import Display, DivisionPlan, Plan, Player
from slapref.protocol.desk_views import How
from slapref.protocol.messages import Challenge, Correction


@dataclass(frozen=True)
class EventGame:
    id: str
    players: tuple[int, ...]  # by seat
    sudden_death: bool = False
    begun: bool = False
    places: tuple[int, ...] = ()  # by seat
    hands: tuple[int, ...] = ()
    digest: str = ""
    reason: str = ""  # if it was entered by hand


@dataclass(frozen=True)
class EventMatch:
    number: int  # from 1, with gaps where a round was undone
    round: int  # of its division
    players: tuple[int, ...] = ()  # none until the matches that feed it are over
    feeds: tuple[tuple[int, int], ...] = ()  # in a knockout: a match, and a place in it from 0
    gone: tuple[int, ...] = ()  # who did not come, or withdrew before it was over
    table: int = 0
    attempt: int = 1
    games: tuple[EventGame, ...] = ()
    places: tuple[int, ...] = ()  # in the order of `players`, once it is over
    reason: str = ""  # if it was decided by hand
    division: str = ""
    in_cut: bool = False  # of the knockout that follows a Swiss or a round robin
    third_place: bool = False
    void: bool = False  # nobody came through to it

    @property
    def is_over(self) -> bool:
        return bool(self.places) or self.void

    @property
    def has_play(self) -> bool:
        """Whether the desk knows of any play or ruling in it."""
        return bool(self.reason) or any(game.begun or game.places for game in self.games)

    @property
    def is_bye(self) -> bool:
        return len(self.players) == 1 and len(self.feeds) < 2

    @property
    def is_walkover(self) -> bool:
        return bool(self.places) and not self.has_play and not self.is_bye

    @property
    def present(self) -> list[int]:
        return [player for player in self.players if player not in self.gone]

    @property
    def is_open(self) -> bool:
        return bool(self.players) and not self.places

    @property
    def order(self) -> list[int]:
        """The players from first to last, with the higher seed first among equals."""
        return [player for _, player in sorted(zip(self.places, self.players, strict=True))]

    def with_game(self, game: EventGame) -> "EventMatch":
        return replace(self, games=tuple(game if g.id == game.id else g for g in self.games))


@dataclass(frozen=True)
class Dispute:
    table: int
    challenge: Challenge
    corrections: tuple[Correction, ...] = ()


@dataclass(frozen=True)
class Division:
    """The part of an event that is paired and ranked together. It is worked out, not stored."""

    name: str
    plan: Plan  # with this division's rounds and cut
    players: tuple[int, ...]
    matches: tuple[EventMatch, ...]

    @cached_property
    def last_round(self) -> int:
        return max((match.round for match in self.matches), default=0)

    @cached_property
    def opening(self) -> list[EventMatch]:
        return [match for match in self.matches if not match.in_cut]

    @cached_property
    def bracket(self) -> list[EventMatch]:
        return [m for m in self.matches if m.in_cut or self.plan.system == "knockout"]

    @property
    def opening_rounds(self) -> int:
        return max((match.round for match in self.opening), default=0)

    @property
    def is_idle(self) -> bool:
        return all(match.is_over for match in self.matches)

    def after(self, number: int) -> list[EventMatch]:
        """Return the matches of the rounds after that one."""
        return [match for match in self.matches if match.round > number]

    def round_name(self, number: int) -> str:
        if tables := sum(match.round == number for match in self.bracket):
            if number == self.last_round:
                return "Final"
            if number == self.last_round - 1 and tables == 2:
                return "Semi-finals"
            if self.bracket[0].in_cut:
                quarters = number == self.last_round - 2 and tables == 4
                knockout = number - self.bracket[0].round + 1
                return "Quarter-finals" if quarters else f"Knockout round {knockout}"
        return f"Round {number}"


@dataclass(frozen=True)
class Event:
    id: str
    arbiter_pin: str
    steward_pins: tuple[str, ...]  # from table 1
    plan: Plan = field(default_factory=Plan)
    players: tuple[Player, ...] = ()  # in the order of their seeds, once it has started
    started: bool = False
    over: bool = False
    hold: bool = False  # the arbiter starts each round
    paper: tuple[int, ...] = ()  # tables with no box
    closed: tuple[int, ...] = ()  # tables that get no more matches
    disputes: tuple[Dispute, ...] = ()
    matches: tuple[EventMatch, ...] = ()
    absent: tuple[Player, ...] = ()  # who had not checked in at the start
    chosen: tuple[int, ...] = ()  # by the arbiter, from those level at a cut
    called_off: tuple[tuple[str, str], ...] = ()  # a game that was taken from its table, and why
    display: Display = field(default_factory=Display)
    scoring: int = 1  # 2 since absences score nothing and tie-breaks follow FIDE; set at the start

    @cached_property
    def divisions(self) -> dict[str, Division]:
        names = sorted({player.division for player in self.players}, key=natural)
        return {name: self._division(name) for name in names}

    def _division(self, name: str) -> Division:
        players = tuple(n for n, player in enumerate(self.players) if player.division == name)
        own = next((own for own in self.plan.divisions if own.name == name), DivisionPlan(name))
        rounds = self.plan.rounds if own.rounds is None else own.rounds
        if self.plan.system == "swiss" and not rounds:
            founders = sum(not self.players[player].late for player in players)
            rounds = (founders - 1).bit_length()  # enough to leave one player unbeaten
        plan = replace(self.plan, rounds=rounds, cut=self.plan.cut if own.cut is None else own.cut)
        return Division(name, plan, players, tuple(m for m in self.matches if m.division == name))

    def division(self, name: str) -> Division:
        if name not in self.divisions:
            choices = " or ".join(map(repr, self.divisions))
            raise BadInputError(f"there is no division {name[:40]!r}. Choose {choices}.")
        return self.divisions[name]

    def division_of(self, player: int) -> Division:
        return self.divisions[self.players[player].division]

    @cached_property
    def no_shows(self) -> set[int]:
        """Those who withdrew or were absent, and have neither checked in nor played."""
        if self.scoring == 1:
            return set()
        missing = {number for number, player in enumerate(self.players) if player.withdrawn}
        seen = {number for number, player in enumerate(self.players) if player.here}
        for match in self.matches:
            missing.update(match.gone)
            seen.update(match.present if match.has_play else ())
            seen.update(player for game in match.games if game.places for player in game.players)
        return missing - seen

    @property
    def last_round(self) -> int:
        return max((division.last_round for division in self.divisions.values()), default=0)

    @property
    def at_tables(self) -> dict[int, EventMatch]:
        return {match.table: match for match in self.matches if match.table and not match.places}

    def has_begun(self, match: EventMatch) -> bool:
        """Whether seating a match afresh would undo play or a ruling. On paper, it always might."""
        return match.has_play or match.table in self.paper

    def is_knockout(self, match: EventMatch) -> bool:
        return match.in_cut or self.plan.system == "knockout"

    def how(self, match: EventMatch, player: int) -> How:
        if player in match.gone:
            return "absent"
        if not match.places:
            return "due"
        return "bye" if match.is_bye else "walkover" if match.is_walkover else "played"

    def why_called_off(self, game_id: str) -> str:
        return dict(self.called_off).get(game_id, "")

    def names(self, players: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.players[player].name for player in players)

    def player(self, name: str) -> int:
        for number, player in enumerate(self.players):
            if player.name == name:
                return number
        raise BadInputError(f"{name[:40]!r} is not in this event. Choose a name from the list.")

    def _index(self, number: int) -> int:
        index = bisect_left(self.matches, number, key=lambda match: match.number)
        if index == len(self.matches) or self.matches[index].number != number:
            raise BadInputError(f"there is no match {number}. Choose one from the list.")
        return index

    def match(self, number: int) -> EventMatch:
        return self.matches[self._index(number)]

    @property
    def next_number(self) -> int:
        return self.matches[-1].number + 1 if self.matches else 1

    def game(self, game_id: str) -> tuple[EventMatch, EventGame] | None:
        pairs = ((match, game) for match in reversed(self.matches) for game in match.games)
        return next((pair for pair in pairs if pair[1].id == game_id), None)

    def with_match(self, match: EventMatch) -> "Event":
        index = self._index(match.number)
        return replace(self, matches=(*self.matches[:index], match, *self.matches[index + 1 :]))

    def without(self, matches: Iterable[EventMatch]) -> "Event":
        numbers = {match.number for match in matches}
        return replace(self, matches=tuple(m for m in self.matches if m.number not in numbers))

    def with_player(self, number: int, player: Player) -> "Event":
        return replace(self, players=(*self.players[:number], player, *self.players[number + 1 :]))

    def round_name(self, match: EventMatch) -> str:
        if match.third_place:
            return "Third place"
        return self.divisions[match.division].round_name(match.round)

    def game_name(self, match: EventMatch, game: EventGame) -> str:
        number = [each.id for each in match.games].index(game.id) + 1
        return "sudden death" if game.sudden_death else f"game {number} of {self.plan.games}"

    def title(self, match: EventMatch, game: EventGame) -> str:
        parts = (match.division, self.round_name(match), self.game_name(match, game))
        return ", ".join(filter(None, parts))


def natural(name: str) -> str:
    """Return a sort key that puts "Under 8" before "Under 10"."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), name.casefold())
