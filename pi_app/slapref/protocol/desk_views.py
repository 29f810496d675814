"""The JSON that the desk's routes return. Fields may be added, but not changed or removed."""

from collections.abc import Sequence
from typing import NotRequired

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from slapref.protocol.desk_setup import Plan, Player
from slapref.protocol.messages import Challenge


class EventGameView(TypedDict):
    title: str
    name: str  # the title without its round
    players: Sequence[str]
    places: Sequence[int]
    id: NotRequired[str]  # this and the rest are only for a paired browser
    hands: NotRequired[Sequence[int]]
    digest: NotRequired[str]
    reason: NotRequired[str]


class FeedView(TypedDict):
    match: int
    place: int
    name: str


class EventMatchView(TypedDict):
    number: int
    round: int
    table: int
    players: Sequence[str]
    feeds: list[FeedView]
    gone: Sequence[str]
    places: Sequence[int]
    through: Sequence[str]
    points: list[float]
    games: list[EventGameView]
    by_hand: bool
    reason: str


class StandingView(TypedDict):
    rank: int
    name: str
    club: str
    withdrawn: bool
    played: int
    points: float
    reached: int
    tie_breaks: list[float]


class EventView(TypedDict):
    """/event and /api/event."""

    id: str
    plan: Plan
    started: bool
    over: bool
    hold: bool
    round: int
    round_due: bool
    rounds: list[str]
    champions: list[str]
    tie_breaks: list[str]
    standings: list[StandingView]
    matches: list[EventMatchView]
    players: Sequence[Player]


class ListedEvent(TypedDict):
    """An item of /api/events."""

    id: str
    at: float
    name: str
    over: bool


class ResultView(TypedDict):
    """A result as a table sent it: an item of /api/find, which adds `own`."""

    game: str
    event: str
    title: str | None
    digest: str
    fate: str
    at: float
    table: int
    players: list[str]
    places: list[int]
    own: NotRequired[bool]


class NoteView(TypedDict):
    at: float
    text: str


class LogView(TypedDict):
    """/api/log."""

    notes: list[NoteView]
    uncounted: list[ResultView]


class ScoreView(TypedDict):
    table: int
    match: int
    title: str
    players: Sequence[str]
    points: list[float]
    phase: str
    hands: Sequence[int]
    left_s: int | None


class Scoreboard(TypedDict):
    version: str  # a browser fetches the event again when this changes
    scores: list[ScoreView]


class TableStatus(TypedDict):
    table: int
    heard: bool
    code: str
    steward_pin: str
    address: str
    troubles: Sequence[str]


class WaitingChallenge(Challenge):
    table: int


class ArbitersView(TypedDict):
    arbiter_pin: str
    paper: Sequence[int]
    closed: Sequence[int]
    tables: list[TableStatus]
    challenges: list[WaitingChallenge]
    trouble: str
    is_table: bool


class DeskLive(TypedDict):
    """A message of /live."""

    event: Scoreboard
    desk: NotRequired[ArbitersView]  # only for a paired browser
    paired: bool
