"""What the description of a game holds, and the deal that a match starts from.

Everything outside the rules asks the description, and never which game it is.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, Protocol, TypeVar

from slapref.core.calls import Call
from slapref.core.clock import NEVER, MatchTime
from slapref.core.observations import Join, Observation, Seat
from slapref.rules.decks import Deck
from slapref.rules.guide import Guide
from slapref.rules.patterns import Pattern, own_pattern
from slapref.rules.screen import Screen
from slapref.rules.settings import Settings
from slapref.rules.vocabulary import Phrases, Verb

FIRST = Seat(0)
AnyState = TypeVar("AnyState")


class Engine(Protocol[AnyState]):
    """A module of pure functions, each of which gives a new state."""

    def begin(self, deal: "Deal") -> AnyState: ...

    def step(self, state: AnyState, observation: Observation) -> tuple[AnyState, list[Call]]: ...

    def finish(self, state: AnyState) -> tuple[AnyState, list[Call]]: ...


class Landings(Generic[AnyState]):
    """Says what the cards that the camera saw mean in a game. Only the meaning is stored."""

    def __init__(self, state: AnyState) -> None:
        self.state = state
        self.busy_at = -NEVER  # when a card last moved

    def follow(self, state: AnyState, judged: Observation) -> None:
        self.state = state

    def meaning(self, observation: Observation) -> Iterator[Observation]:
        """Yield what it means. Each must be judged and followed before the next is taken."""
        yield observation

    def opening(self, top: str | None) -> list[Observation]:
        """What starts play at a live table, on which the card `top` lies."""
        return []

    def is_idle(self, t: MatchTime) -> bool:
        """Whether play is at a stand, so that a slap says "ready" and races for nothing."""
        return False

    def all_ready(self, t: MatchTime) -> Iterable[Observation]:
        return ()


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    title: str
    engine: Engine[Any]
    landings: type[Landings[Any]]
    deck: Deck
    players: range
    settings: tuple[str, ...]  # the house rules that the page offers
    hands: Callable[["Deal", int], "Deal"]  # shares out so many cards
    deal_steps: Callable[["Deal"], tuple[list[str], list[str]]]  # what to do before that, and after
    verbs: tuple[Verb, ...]  # of its table scripts
    phrases: Phrases
    screen: Callable[[Any], Screen]  # of the engine's state
    guide: Callable[["Deal", Sequence[str]], Guide]  # given the kinds of card in the deck
    patterns: tuple[Pattern, ...] = ()
    challenge: str = ""  # the reason given when a challenge card collects
    pile_each: bool = False  # each player has a pile, in a place of its own
    fewest_win: bool = False
    counts_cards: bool = True

    @cached_property
    def verb_named(self) -> Mapping[str, Verb]:
        return {verb.word: verb for verb in self.verbs}


@dataclass(frozen=True)
class Deal:
    game: Game
    players: tuple[str, ...]
    settings: Settings
    hands: tuple[int, ...]
    leftovers: tuple[str | None, ...] = ()  # bottom first
    leader: Seat = FIRST
    head_starts: tuple[int, ...] = ()  # how much earlier each seat's slaps count in a race

    @cached_property
    def patterns(self) -> tuple[Pattern, ...]:
        usual = (p for p in self.game.patterns if not p.option or getattr(self.settings, p.option))
        return (*usual, *map(own_pattern, self.settings.slap_on))

    @cached_property
    def seats(self) -> list[Seat]:
        return [Seat(place) for place in range(len(self.players))]

    @property
    def pads_each(self) -> int:
        return 2 if self.game.pile_each and self.settings.pile_pads else 1

    @property
    def total(self) -> int:
        return sum(self.hands) + len(self.leftovers)

    @property
    def steps(self) -> list[str]:
        """What the dealer does, in order."""
        before, after = self.game.deal_steps(self)
        return [*before, f"Deal {self.hands[0]} cards each.", *after]

    def after(self, observation: Observation) -> "Deal":
        """The deal with a seat for the newcomer, if the observation brings one."""
        if not isinstance(observation, Join) or observation.player < len(self.players):
            return self
        return replace(
            self, players=(*self.players, observation.name), hands=(*self.hands, 0),
            head_starts=self.head_starts and (*self.head_starts, 0),
        )  # fmt: skip

    def head_start(self, seat: Seat) -> int:
        return self.head_starts[seat] if self.head_starts else 0
