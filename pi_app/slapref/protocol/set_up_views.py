"""What a table's page is told of set-up."""

from typing import Literal

from slapref.core.observations import Pad
from slapref.protocol.preferences import Model, Preferences

Area = tuple[float, float, float, float]  # left, top, right and bottom, as shares of the picture


class GroupView(Model):
    id: int
    kind: str
    cards: list[int]
    count: int
    alike: list[int]  # the groups that it looks like


class DraftView(Model):
    folder: str
    deck: str  # that is being mended; empty for a new one
    changed: bool  # giving it up would lose work
    counted: bool  # a deck that was taught from photographs is not
    groups: list[GroupView]


class RulesView(Model):
    switches: list[str]  # that this table can play
    cards: dict[str, str]  # what an own pattern may call a card, and the kind that pictures it
    left_out: list[str]  # in words, the rules that were set and that this table cannot play


class Obstacle(Model):
    """What would stop the deal, and the step at which it is mended."""

    step: Literal["seats", "deck"]
    text: str


class CameraView(Model):
    size: tuple[int, int]
    advice: list[str]
    fps: int
    lag_ms: int


class MatView(Model):
    piles: list[Area]
    layouts: list[Area]


class PadsView(Model):
    kind: str
    tie_ms: float
    hit: tuple[int, int]  # how many hits there have been at the seats step, and the last pad
    calibrated: bool
    faults: list[str]
    usable: list[Pad]  # that a player can sit at
    in_browsers: list[Pad]  # that are answering
    widest_tie_ms: float  # as their clocks are measured now


class SetUpView(Model):
    preferences: Preferences
    deck: str  # that would be played with; empty if one must be chosen
    decks: list[str]  # that were taught
    suited: list[str]  # at the deck step, those that the game can be played with
    draft: DraftView | None
    rules: RulesView | None
    obstacle: Obstacle | None
    camera: CameraView | None
    mat: MatView | None
    level_db: int | None
    pads: PadsView
    troubles: dict[str, str]  # by device
    found: list[str]  # the kinds of camera and pad that are connected
