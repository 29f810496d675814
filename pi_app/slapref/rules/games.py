"""Every game. Those that take turns at one pile differ only in the data here."""

from slapref.core.errors import unknown
from slapref.rules import patterns
from slapref.rules.buzzer.description import BUZZER as BUZZER
from slapref.rules.decks import (
    SANDWICHES,
    Deck,
    plain_role,
    standard_card,
    standard_role,
    with_jokers,
)
from slapref.rules.game import Game
from slapref.rules.patterns import EXTRAS
from slapref.rules.slam.description import SLAM
from slapref.rules.turns.description import turn_game

SLAMWICH = turn_game(
    "slamwich", "Slamwich", SANDWICHES, (patterns.THIEF, patterns.DOUBLE_DECKER, patterns.SLAMWICH),
    ("munchers", "muncher_match", "shout", "short_payer"), challenge="muncher",
)  # fmt: skip
RATSCREW = turn_game(
    "ratscrew", "Egyptian Ratscrew", Deck(standard_card, standard_role, with_jokers),
    (patterns.DOUBLE, patterns.SANDWICH, *EXTRAS), ("short_payer",),
)  # fmt: skip
PLAIN = Deck(standard_card, plain_role, with_jokers)
SLAPJACK = turn_game("slapjack", "Slapjack", PLAIN, (patterns.JACK, *EXTRAS))
SNAP = turn_game("snap", "Snap", PLAIN, (patterns.DOUBLE, *EXTRAS))
BEGGAR = turn_game(
    "beggar", "Beggar-my-neighbour", Deck(standard_card, standard_role, lambda _: 52), (),
    ("short_payer",),
)  # fmt: skip
GAMES = {game.name: game for game in (SLAMWICH, SLAM, RATSCREW, SLAPJACK, SNAP, BEGGAR)}
USUAL = SLAMWICH


def game_of_script(name: str) -> Game:
    return BUZZER if name.casefold() == BUZZER.name else game_called(name)


def game_called(name: str) -> Game:
    """Return one of the card games."""
    if name.casefold() not in GAMES:
        raise unknown("game", name, GAMES)
    return GAMES[name.casefold()]
