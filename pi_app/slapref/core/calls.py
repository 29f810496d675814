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
    HEAL = "heal"  # the referee put itself right, by what the players did
    FIRST = "first"  # the buzzer's, which knows nothing of the cards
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


# The calls that a correction can overrule.
RULINGS = (Kind.PILE, Kind.SLIP_SLAP, Kind.TIE, Kind.OUT, Kind.WINNER, Kind.ILLEGAL, Kind.ROUND)

CallKey = tuple[MatchTime, Kind, Seat | None]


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
    HAS_CARD = "any-cards"
    FITS = "does-it-fit"
    WHO_OUT = "who-is-out"
    COUNTS = "counts"


class Healed(StrEnum):
    """What the referee took to have happened."""

    MISSED_FLIP = "missed-flip"
    ONE_FLIP = "one-flip"
    CHALLENGE = "unread-challenge"
    TURN = "turn"
    LIFTED = "lifted"
    PENALTY = "penalty"
    LEFT_BEHIND = "left-behind"
    MISSED_PICK_UP = "missed-pick-up"
    FALSE_PICK_UP = "false-pick-up"
    TAKER = "taker"
    BACK_IN = "back-in"
    NO_CARD = "no-card"
    STOCK = "stock"  # these two are Slam's
    FITTED = "fitted"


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
    pile: int | None = None  # these two are Slam's
    card: str | None = None
    hands: tuple[int, ...] = ()
    missing: int | None = None  # after a recount: the cards dealt, less those counted
    overrules: tuple[CallKey, ...] = ()  # earlier calls that no longer stand
    restores: tuple[CallKey, ...] = ()  # and those that stand again

    @property
    def key(self) -> CallKey:
        return self.t, self.kind, self.player
