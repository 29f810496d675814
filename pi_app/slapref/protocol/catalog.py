"""The games, house rules and kinds of pad that the pages offer, so that they keep no list."""

import sys
from dataclasses import dataclass

from slapref.devices.pads.kinds import KINDS
from slapref.devices.sound.chimes import Chime
from slapref.rules import settings
from slapref.rules.games import GAMES


@dataclass(frozen=True)
class GameOption:
    name: str
    title: str
    most_players: int
    taught: bool  # it is played with a taught deck, and not with standard cards
    pile_each: bool
    settings: tuple[str, ...]  # the names of its house rules


@dataclass(frozen=True)
class PadOption:
    name: str
    label: str
    fairness: str
    tie_ms: float
    wired: bool
    on_page: bool


@dataclass(frozen=True)
class Catalog:
    games: list[GameOption]
    pads: list[PadOption]
    switches: dict[str, str]  # name=value, and its label
    choices: dict[str, tuple[str, list[tuple[str, str]]]]  # a label, and each value with its own
    young_children: tuple[str, ...]
    chimes: dict[str, tuple[tuple[float, float], ...]]  # each note's pitch and seconds


CATALOG = Catalog(
    [
        GameOption(g.name, g.title, g.players[-1], g.deck.taught, g.pile_each, g.settings)
        for g in GAMES.values()
    ],
    [
        PadOption(name, kind.label, kind.fairness, kind.tie_ms, bool(kind.pins), kind.on_page)
        for name, kind in KINDS.items()
        if sys.platform == "linux" or not kind.linux_only
    ],
    settings.SWITCH_LABELS,
    {name: (label, [*values.items()]) for name, (label, values) in settings.CHOICE_LABELS.items()},
    settings.YOUNG_CHILDREN,
    {chime.name: chime.value for chime in Chime},
)
