"""How a match starts: who plays what, by which rules, holding how many cards."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from slapref.core.clock import MS, parse_time
from slapref.core.errors import BadInputError
from slapref.rules.games import MAX_NAME, SLAM, Game
from slapref.rules.patterns import ANY, Pattern, own_pattern
from slapref.rules.settings import Settings

MOST_HEAD_START_MS = 800


@dataclass(frozen=True)
class Deal:
    game: Game
    players: tuple[str, ...]
    settings: Settings
    hands: tuple[int, ...]
    leftovers: tuple[str | None, ...] = ()  # bottom first
    leader: int = 0
    head_starts: tuple[int, ...] = ()  # how much earlier each seat's slaps count in a race

    @cached_property
    def patterns(self) -> tuple[Pattern, ...]:
        usual = (p for p in self.game.patterns if not p.option or getattr(self.settings, p.option))
        return (*usual, *map(own_pattern, self.settings.slap_on))

    def head_start(self, seat: int) -> int:
        return self.head_starts[seat] if self.head_starts else 0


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
            f"{game.name} is for {game.players[0]} to {game.players[-1]} players, "
            f"not {len(names)}. Name each player once, in playing order."
        )
    return checked(names)


def named(text: str) -> tuple[str, ...]:
    return checked([name.strip() for name in text.strip(", ").split(",")])


def checked(names: Sequence[str]) -> tuple[str, ...]:
    for seat, name in enumerate(names):
        if (
            name == "?"
            or not 0 < len(name) <= MAX_NAME
            or any(c < " " or c in "\x85\u2028\u2029" for c in name)
        ):
            raise BadInputError(f"{name[:50]!r} cannot name a player. Use 1 to {MAX_NAME} letters.")
        if name.casefold() in (earlier.casefold() for earlier in names[:seat]):
            raise BadInputError(f"two players are called {name}. Give each a name of their own.")
    return tuple(names)


def even_deal(
    game: Game,
    names: Sequence[str],
    settings: Settings,
    leftovers: tuple[str | None, ...] = (),
    cards: int | None = None,
) -> Deal:
    """Leftovers that are not named lie unread beneath those that are."""
    players = seated(game, names)
    if game is SLAM:
        return slam_deal(players, settings)
    for kind in (kind for own in settings.slap_on for kind in own.split("/") if kind != ANY):
        if game.spelling(kind) != kind and kind[-1] in "cdhs":
            raise BadInputError(f"slap_on takes no suits. Write {kind[:-1]} for {kind}.")
    each, spare = divmod(cards or game.deck_size(settings), len(players))
    hidden = (None,) * (spare - len(leftovers))
    return Deal(game, players, settings, (each,) * len(players), hidden + leftovers)


def slam_deal(players: tuple[str, ...], settings: Settings) -> Deal:
    """Spare cards are set aside."""
    decks = settings.decks or (1 if len(players) == 2 else 2)
    if decks == 1 and len(players) == 4:
        raise BadInputError("one deck leaves four players no stock. Set decks=2.")
    if settings.pile_pads and len(players) > 2:
        raise BadInputError("a pad for each pile is for two players. Leave out pile_pads=on.")
    return Deal(SLAM, players, settings, (52 * decks // len(players),) * len(players))
