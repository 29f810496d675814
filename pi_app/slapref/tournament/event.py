"""An event as plain, frozen data. A player is an index into `Event.players`."""

from dataclasses import dataclass, field, replace

from slapref.core.errors import BadInputError
from slapref.protocol.desk_setup import Plan, Player
from slapref.protocol.messages import Challenge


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
    number: int  # from 1
    round: int
    players: tuple[int, ...] = ()  # none until the matches that feed it are over
    feeds: tuple[tuple[int, int], ...] = ()  # in a knockout: a match, and a place in it from 0
    gone: tuple[int, ...] = ()  # who withdrew before it was over
    table: int = 0
    attempt: int = 1
    games: tuple[EventGame, ...] = ()
    places: tuple[int, ...] = ()  # in the order of `players`, once it is over
    reason: str = ""  # if it was decided by hand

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

    @property
    def last_round(self) -> int:
        return self.matches[-1].round if self.matches else 0

    @property
    def at_tables(self) -> dict[int, EventMatch]:
        return {match.table: match for match in self.matches if match.table and not match.places}

    def has_begun(self, match: EventMatch) -> bool:
        """Whether seating a match afresh would undo play or a ruling. On paper, it always might."""
        played = any(game.begun or game.places for game in match.games)
        return played or bool(match.reason) or match.table in self.paper

    def names(self, players: tuple[int, ...] | list[int]) -> tuple[str, ...]:
        return tuple(self.players[player].name for player in players)

    def player(self, name: str) -> int:
        for number, player in enumerate(self.players):
            if player.name == name:
                return number
        raise BadInputError(f"{name[:40]!r} is not in this event. Choose a name from the list.")

    def match(self, number: int) -> EventMatch:
        if not 1 <= number <= len(self.matches):
            raise BadInputError(f"there is no match {number}. Choose one from the list.")
        return self.matches[number - 1]

    def game(self, game_id: str) -> tuple[EventMatch, EventGame] | None:
        pairs = ((match, game) for match in reversed(self.matches) for game in match.games)
        return next((pair for pair in pairs if pair[1].id == game_id), None)

    def with_match(self, match: EventMatch) -> "Event":
        before, after = self.matches[: match.number - 1], self.matches[match.number :]
        return replace(self, matches=(*before, match, *after))

    def with_player(self, number: int, player: Player) -> "Event":
        return replace(self, players=(*self.players[:number], player, *self.players[number + 1 :]))

    def round_name(self, number: int) -> str:
        if self.plan.system == "knockout":
            tables = sum(match.round == number for match in self.matches)
            if number == self.last_round:
                return "Final"
            if number == self.last_round - 1 and tables == 2:
                return "Semi-finals"
        return f"Round {number}"

    def game_name(self, match: EventMatch, game: EventGame) -> str:
        number = [each.id for each in match.games].index(game.id) + 1
        return "sudden death" if game.sudden_death else f"game {number} of {self.plan.games}"

    def title(self, match: EventMatch, game: EventGame) -> str:
        return f"{self.round_name(match.round)}, {self.game_name(match, game)}"
