"""What a table's page is told of a match. Nothing here says whether the pile can be slapped."""

from collections.abc import Sequence
from typing import Literal

from slapref.core.observations import Pad, Seat
from slapref.notation.words import CallView, Tone
from slapref.protocol.preferences import Model
from slapref.rules.screen import Screen


class PlayerView(Model):
    name: str
    pad: Pad
    cards: int
    out: bool
    away: bool  # sits out or, if out too, has left
    waiting: bool  # has said "ready" or "stuck"


Icon = Literal[
    "arrow", "flip", "slap", "hand", "pile", "under", "empty", "clock", "sound", "crown", "lay-out",
    "good", "bad", "level", "ask", "note", "pause",
]  # fmt: skip
Mark = Literal["good", "bad"]


class Part(Model):
    """One thing in a picture: an icon, a player's badge, a card, or a heap of so many."""

    shows: Literal[Icon, "player", "card", "heap"]
    seat: Seat | None = None
    card: str | None = None  # None if it is unread
    mark: Mark | None = None
    number: int = 0


class Picture(Model):
    caption: str
    parts: list[Part]


class Banner(Model):
    """The one thing that the players need to know now."""

    kind: Literal[
        "deal", "over", "question", "counting", "paused", "round", "hint", "prompt", "stuck",
        "call", "none",
    ]  # fmt: skip
    tone: Tone = "note"
    headline: str = ""
    lines: list[str]
    why: str = ""
    pictures: list[Picture]  # why, who takes what, and who is next
    seats: Sequence[Seat] = ()  # of those whose own pads show it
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
