"""The JSON that the desk's routes return. Fields may be added, but not changed or removed."""

from collections.abc import Sequence
from typing import Literal, NotRequired

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from slapref.protocol.desk_setup import Display, Plan, Player, System
from slapref.protocol.dispute_views import DisputeView
from slapref.protocol.messages import Challenge

How = Literal["played", "bye", "walkover", "absent", "missed", "due"]
NoteKind = Literal["ruling", "routine"]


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
    division: str
    stage: System
    group: int
    round_name: str
    third_place: bool
    walkover: bool
    bye: bool
    void: bool  # nobody came through to it
    begun: bool


class PlayerRoundView(TypedDict):
    round: int
    match: int  # 0 if they missed the round
    how: How
    opponents: Sequence[str]
    place: int  # 0 until the match is over
    points: float


class StandingView(TypedDict):
    rank: int
    name: str
    club: str
    withdrawn: bool
    played: int
    points: float
    reached: int
    tie_breaks: list[float]
    division: str  # ranks are within it
    opening_rank: int  # before the cut, as are `played`, `points` and `tie_breaks`
    group: int
    group_rank: int
    in_cut: bool
    reached_name: str  # the round name of their last knockout match, if any
    rounds: list[PlayerRoundView]


class TieView(TypedDict):
    """Players who are level across the cut, and how many of them can go through."""

    names: Sequence[str]
    places: int
    group: int


class DivisionView(TypedDict):
    name: str
    players: int
    stage: System
    round: int
    rounds: list[str]  # the names of those paired so far
    planned_rounds: int  # before the cut; 0 is as many as it takes
    groups: int
    cut: int
    round_due: bool
    over: bool
    champions: list[str]
    tie_at_cut: TieView | None
    cut_outdated: bool  # the knockout has not begun, and would now be drawn with other players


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
    absent: Sequence[Player]  # were not checked in at the start
    divisions: list[DivisionView]
    late_entry_warning: str
    display: Display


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
    kind: NoteKind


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
    division: str


class ClockView(TypedDict):
    left_s: int
    running: bool


class Scoreboard(TypedDict):
    version: str  # a browser fetches the event again when this changes
    scores: list[ScoreView]
    clock: NotRequired[ClockView]


class TableStatus(TypedDict):
    table: int
    heard: bool
    code: str
    steward_pin: str
    address: str
    troubles: Sequence[str]


class WaitingChallenge(Challenge):
    table: int


class DivisionForecast(TypedDict):
    name: str
    players: int
    rounds: int
    knockout_rounds: int


class Forecast(TypedDict):
    """What an event would take if it started now."""

    divisions: list[DivisionForecast]
    tables: int
    tables_wanted: int  # for nobody to wait
    minutes: int


class ArbitersView(TypedDict):
    arbiter_pin: str
    paper: Sequence[int]
    closed: Sequence[int]
    tables: list[TableStatus]
    challenges: list[WaitingChallenge]
    trouble: str
    is_table: bool
    disputes: list[DisputeView]
    undo: str  # the last action, if there is one to undo
    warnings: list[str]
    forecast: Forecast | None  # until the start


class DeskLive(TypedDict):
    """A message of /live."""

    event: Scoreboard
    desk: NotRequired[ArbitersView]  # only for a paired browser
    paired: bool
