"""What a table's page is told of set-up."""

from slapref.core.observations import Pad
from slapref.protocol.coaching_views import PracticeView
from slapref.protocol.preferences import Model, Preferences

Area = tuple[float, float, float, float]  # left, top, right and bottom, as shares of the picture


class GroupView(Model):
    id: int
    kind: str
    cards: list[int]
    count: int
    alike: bool  # it looks like another group


class DraftView(Model):
    folder: str
    groups: list[GroupView]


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
    in_browsers: list[Pad]  # that are answering
    widest_tie_ms: float  # as their clocks are measured now


class SetUpView(Model):
    preferences: Preferences
    deck: str  # that would be played with; empty if one must be chosen
    decks: list[str]  # that were taught
    draft: DraftView | None
    practice: PracticeView | None
    camera: CameraView | None
    mat: MatView | None
    level_db: int | None
    pads: PadsView
    troubles: dict[str, str]  # by device
    found: list[str]  # the kinds of camera and pad that are connected
