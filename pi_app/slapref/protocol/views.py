"""What a table's page is told. Nothing here says whether the pile can be slapped."""

from collections.abc import Sequence
from typing import Literal

from slapref.core.observations import Pad, Seat
from slapref.devices.sound.speakers import SpokenLine
from slapref.notation.words import CallView, Tone
from slapref.protocol.commands import Step
from slapref.protocol.preferences import Model, Preferences
from slapref.rules.screen import Screen

Area = tuple[float, float, float, float]  # left, top, right and bottom, as shares of the picture
Stage = Step | Literal["match", "offer"]


class PlayerView(Model):
    name: str
    pad: Pad
    cards: int
    out: bool
    away: bool  # sits out or, if out too, has left
    waiting: bool  # has said "ready" or "stuck"


class Banner(Model):
    """The one thing that the players need to know now."""

    kind: Literal["deal", "over", "question", "counting", "paused", "round", "hint", "call", "none"]
    tone: Tone = "note"
    headline: str = ""
    lines: list[str]
    why: str = ""
    seats: Sequence[Seat] = ()  # of those whom it concerns
    number: int = 0  # of its call or round, so that a new one can be told from a like one
    stale: bool = False  # play has moved on since
    photo_finish: float | None = None  # the time of the call that has one


class MatchView(Model, defer_build=False):  # or building it would hold up a deal or a resume
    number: int
    game: str
    deck: str
    phase: Literal["deal", "play", "over"]
    paused: bool
    players: list[PlayerView]
    turn: Seat | None
    winner: Seat | None
    pile: int  # cards in the middle
    total: int  # cards dealt
    miscount: str  # how the counts differ from that, if they do
    left_s: int | None
    counts_cards: bool
    tie_ms: float | None  # the widest, where a pad has widened it
    question: CallView | None
    calls: dict[int, CallView]  # the last few, by number
    banner: Banner
    screen: Screen


class PadCheckView(Model):
    pads: list[tuple[str, Pad]]  # each with its player's name
    passed: int


class OpenChallenge(Model):
    player: str
    call: str
    t: float


class ChallengesView(Model):
    asking: bool  # whose it is
    open: OpenChallenge | None
    left: list[int]  # by seat


class TableEventView(Model):
    name: str
    table: int
    title: str | None  # of its game
    check: PadCheckView | None
    challenges: ChallengesView | None
    final_in_s: int | None
    unsent: int
    trouble: str
    link_trouble: str


class GroupView(Model):
    id: int
    kind: str
    cards: list[int]
    count: int
    alike: bool  # it looks like another group


class DraftView(Model):
    folder: str
    groups: list[GroupView]


class PracticeView(Model):
    card: str | None  # "?" if it is unread
    waiting: list[Pad]
    ms: dict[Pad, int]
    hint: str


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


class SoundView(Model):
    tab: int | None  # the page that speaks; None for the computer
    lines: list[SpokenLine]
    cut: int  # the number of the last line that was cut off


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


class PairedView(Model):
    set_up: SetUpView
    sound: SoundView | None
    offer: list[tuple[str, Pad]]  # the players of a match that was cut short
    address: str
    simulated: bool
    recorded: bool
    may_join: bool
    error: tuple[int, str]  # how many commands were refused, and why the last was
    receipts: list[int]


class View(Model):
    stage: Stage
    match: MatchView | None
    event: TableEventView | None
    paired: PairedView | None  # None for a browser that may only watch
