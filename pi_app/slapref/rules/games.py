"""The games. Those that have one pile and take turns differ only in this data."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from slapref.core.errors import BadInputError, unknown
from slapref.rules import patterns
from slapref.rules.patterns import EXTRAS, Pattern, Role
from slapref.rules.settings import Settings

MAX_NAME = 40


@dataclass(frozen=True)
class Game:
    name: str
    patterns: tuple[Pattern, ...]
    challenge: str  # the reason given when a challenge card collects
    spelling: Callable[[str], str]
    role: Callable[[str, Settings], Role]
    deck_size: Callable[[Settings], int]
    players: range = range(2, 7)


def slamwich_card(text: str) -> str:
    card = " ".join(text.casefold().split())
    if not card or len(card) > MAX_NAME or not card.isprintable() or card == "?":
        raise BadInputError(f"{text[:50]!r} cannot name a card. Use 1 to {MAX_NAME} letters.")
    if re.fullmatch(r"muncher-(0\d*|\d{2,})", card):
        raise BadInputError(
            f"there is no card {card}. Number Munchers from muncher-1 to muncher-9."
        )
    return card


def slamwich_role(card: str, settings: Settings) -> Role:
    muncher = re.fullmatch(r"muncher-([1-9])", card)
    if muncher and settings.munchers:
        return Role("muncher-*" if settings.muncher_match == "any" else card, asks=int(muncher[1]))
    return Role(card, thief=card == "thief" or card.startswith("thief-"))


def standard_card(text: str) -> str:
    card = text.upper()
    if not re.fullmatch(r"([2-9AJQK]|10)[CDHS]?|JOKER", card):
        raise BadInputError(f"there is no card {text[:40]!r}. Write cards as AS, 10H, QD or JOKER.")
    return card


def standard_role(card: str, _: Settings) -> Role:
    rank = card.rstrip("CDHS")
    return Role(rank, asks={"J": 1, "Q": 2, "K": 3, "A": 4}.get(rank, 0))


def plain_role(card: str, _: Settings) -> Role:
    return Role(card.rstrip("CDHS"))


def standard_game(
    name: str, slapped: tuple[Pattern, ...], role: Callable[[str, Settings], Role]
) -> Game:
    def deck_size(settings: Settings) -> int:
        return 54 if settings.jokers and slapped else 52

    return Game(name, slapped and slapped + EXTRAS, "challenge", standard_card, role, deck_size)


SLAMWICH = Game(
    "slamwich",
    (patterns.THIEF, patterns.DOUBLE_DECKER, patterns.SLAMWICH),
    "muncher",
    slamwich_card,
    slamwich_role,
    lambda settings: 55 if settings.munchers else 47,
)
RATSCREW = standard_game("ratscrew", (patterns.DOUBLE, patterns.SANDWICH), standard_role)
SLAPJACK = standard_game("slapjack", (patterns.JACK,), plain_role)
SNAP = standard_game("snap", (patterns.DOUBLE,), plain_role)
BEGGAR = standard_game("beggar", (), standard_role)
SLAM = Game("slam", (), "", standard_card, plain_role, lambda _: 52, range(2, 5))
GAMES = {game.name: game for game in (SLAMWICH, SLAM, RATSCREW, SLAPJACK, SNAP, BEGGAR)}


def game_called(name: str) -> Game:
    if name.casefold() not in GAMES:
        raise unknown("game", name, GAMES)
    return GAMES[name.casefold()]
