"""What the referee says."""

from dataclasses import dataclass
from enum import StrEnum

from slapref.core.clock import MatchTime
from slapref.core.observations import Seat


class Kind(StrEnum):
    PILE = "pile"
    MARGIN = "margin"  # follows a slapped pile, once the runner-up is known
    SLIP_SLAP = "slip-slap"
    TOO_LATE = "too-late"
    TIE = "tie"
    SLAP_OFF = "slap-off"  # the beep
    ASK = "ask"
    OUT_OF_TURN = "out-of-turn"
    REMINDER = "reminder"
    OUT = "out"
    WINNER = "winner"
    TIMEOUT = "timeout"
    PAD = "pad"
    UNDO = "undo"
    CORRECTION = "correction"
    # The rest are Slam's.
    COUNT = "count"  # one, two, three
    ILLEGAL = "illegal"
    TAKEN_BACK = "taken-back"
    MUST_PLAY = "must-play"
    NO_STOCK = "no-stock"
    ROUND = "round"


# The calls that have a photo finish.
FILMED = (
    Kind.PILE,
    Kind.SLIP_SLAP,
    Kind.TOO_LATE,
    Kind.TIE,
    Kind.ASK,
    Kind.OUT_OF_TURN,
    Kind.ILLEGAL,
)


class Topic(StrEnum):
    """What a question is about."""

    UNREAD = "unread-card"
    UNSEEN = "unseen-pile"
    UNSURE_FLIP = "unsure-flip"
    UNSURE_TWIN = "unsure-twin"
    UNSURE_CARD = "unsure-card"
    SHOUT = "no-shout"
    TIE = "tie"
    TAKEN = "pile-taken"
    CROSSTALK = "crosstalk"
    FITS = "does-it-fit"
    WHO_OUT = "who-is-out"
    COUNTS = "counts"


@dataclass(frozen=True)
class Call:
    t: MatchTime
    kind: Kind
    reason: str
    player: Seat | None = None
    players: tuple[Seat, ...] = ()
    cards: int | None = None
    patterns: tuple[str, ...] = ()  # all that a slapped pile showed; the first is the reason
    margin: int | None = None
    after: int | None = None  # from the top card to the slap
    turn: Seat | None = None  # who plays next, where the call changes it
    shown: tuple[str | None, ...] = ()  # the top four cards, top last
    depth: int | None = None  # of the unsure card that is asked about; the top is 1 deep
    pile: int | None = None  # these three are Slam's
    card: str | None = None
    hands: tuple[int, ...] = ()
