"""Seats the players, deals, and rules on a whole match from its deal."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from slapref.core.calls import Call
from slapref.core.clock import MS, parse_time
from slapref.core.errors import BadInputError
from slapref.core.names import MAX_NAME
from slapref.core.observations import Observation
from slapref.rules.game import Deal, Game
from slapref.rules.settings import Settings
from slapref.rules.state import State, Table

MOST_HEAD_START_MS = 800
# Less than `is_text` refuses, since stored matches may hold the other controls.
NOT_IN_NAMES = re.compile(r"[\x00-\x1f\x85\u2028\u2029\ud800-\udfff]")


def with_head_starts(deal: Deal, words: Sequence[str]) -> Deal:
    times = tuple(parse_time(word, MS) for word in words)
    if len(times) != len(deal.players):
        raise BadInputError(
            f"{len(times)} head starts for {len(deal.players)} players. Give one each."
        )
    if max(times) > MOST_HEAD_START_MS * MS:
        raise BadInputError(f"a head start is too long. Give {MOST_HEAD_START_MS} ms or less.")
    return replace(deal, head_starts=times if any(times) else ())


def seated(game: Game, names: Sequence[str]) -> tuple[str, ...]:
    if len(names) not in game.players:
        raise BadInputError(
            f"{game.title} is for {game.players[0]} to {game.players[-1]} players, "
            f"not {len(names)}. Change the players, or the game."
        )
    return checked(names)


def named(text: str) -> tuple[str, ...]:
    return checked([name.strip() for name in text.strip(", ").split(",")])


def checked(names: Sequence[str]) -> tuple[str, ...]:
    for seat, name in enumerate(names):
        if name == "?" or not 0 < len(name) <= MAX_NAME or NOT_IN_NAMES.search(name):
            raise BadInputError(f"{name[:50]!r} cannot name a player. Use 1 to {MAX_NAME} letters.")
        if name.casefold() in (earlier.casefold() for earlier in names[:seat]):
            raise BadInputError(f"two players are called {name}. Give each a name of their own.")
    return tuple(names)


def even_deal(
    game: Game, names: Sequence[str], settings: Settings,
    leftovers: tuple[str | None, ...] = (), cards: int | None = None,
) -> Deal:  # fmt: skip
    deal = Deal(game, seated(game, names), settings, (), leftovers)
    return game.hands(deal, cards or game.deck.size(settings))


def replay(deal: Deal, observations: Iterable[Observation]) -> tuple[State[Table], list[Call]]:
    """Rule on a whole match."""
    engine, calls = deal.game.engine, []
    state = engine.begin(deal)
    for observation in observations:
        state, made = engine.step(state, observation)
        calls += made
    state, made = engine.finish(state)
    return state, calls + made
