"""What happened at the table, each with the time at which it did.

A device reports in device time, and knows pads but not seats. The referee turns those into match
time and seats, which are all that the rules and the journal see.
"""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, ClassVar, Generic, NewType

from typing_extensions import TypeVar

from slapref.core.clock import MS, DeviceTime, MatchTime

CAMERA = "camera"
PADS = "pads"
NO_CARD = "-"
BACK = "back"  # the kind of a card that lies face down
CROSSTALK = 80 * MS  # a neighbour's hit can come through the table 74 ms later

Pad = NewType("Pad", int)  # from 0, in the device's order
Seat = NewType("Seat", int)  # from 0, in playing order
Time = TypeVar("Time", bound=int, default=MatchTime, covariant=True)
NewTime = TypeVar("NewTime", bound=int)


class Trouble(StrEnum):
    STUCK = "stuck"
    CHATTERING = "chattering"
    LOST_EDGES = "lost-edges"
    UNPLUGGED = "unplugged"
    OFFLINE = "offline"  # these two are a browser's
    LATE = "late"
    WORKING = "working"  # again

    @property
    def lasts(self) -> bool:
        return self not in (Trouble.WORKING, Trouble.LOST_EDGES, Trouble.LATE)


class Due(StrEnum):
    """What the game expects to happen to the pile, other than a flip."""

    PENALTY = "penalty"
    PICK_UP = "pick-up"


@dataclass(frozen=True)
class Observation(Generic[Time]):
    t: Time
    verb: ClassVar[str]  # its word in a table script, and in the calls that are stored

    def __init_subclass__(cls, verb: str = "") -> None:
        super().__init_subclass__()
        cls.verb = verb

    def at(self: "Observation[Any]", t: NewTime) -> "Observation[NewTime]":
        return replace(self, t=t)


@dataclass(frozen=True)
class Hit(Observation[DeviceTime]):
    """A pad was hit. It becomes a `Slap` once it is known whose the pad is."""

    pad: Pad
    echo: bool = False


@dataclass(frozen=True)
class PadFault(Observation[DeviceTime]):
    """Something is wrong with a pad, or with them all, or is so no longer."""

    trouble: Trouble
    pad: Pad | None = None


@dataclass(frozen=True)
class Flip(Observation[Time], verb="flip"):
    """A card landed on a pile. In Slam the interpreter makes a `Spit` or a `Play` of it."""

    card: str | None  # None if it could not be read
    player: Seat | None = None
    pile: int = 0
    sure: bool = True  # that it is read right
    unseen: int = 0  # how many cards may have landed just before it, while the pile was hidden
    rival: str | None = None  # another card that it may be, or NO_CARD if perhaps none was flipped
    # Where the hand came from, in degrees. Only what the referee makes of it, `player`, is stored.
    bearing: float | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Leftover(Observation, verb="leftover"):
    """A card of the deal that starts the pile."""

    card: str | None


@dataclass(frozen=True)
class Clear(Observation[Time], verb="clear"):
    """The pile was picked up."""

    pile: int = 0


@dataclass(frozen=True)
class Slap(Observation, verb="slap"):
    player: Seat
    pile: int | None = None
    echo: bool = False  # it may be a neighbour's slap, felt through the table
    tie_windows: tuple[int, ...] = ()  # the rules fill them in, so that it is always judged alike


@dataclass(frozen=True)
class TieWindows(Observation[Time], verb="tie-windows"):
    """How coarsely each seat's slaps are timed from now on, if that is worse than the deal says."""

    windows: tuple[int, ...]


class Shout(Observation[Time], verb="shout"):
    pass


class Wait(Observation[Time], verb="wait"):
    """Time passed."""


@dataclass(frozen=True)
class Named(Observation[Time], verb="card"):
    """The latest unread card turned out to be this one."""

    card: str


@dataclass(frozen=True)
class Award(Observation, verb="award"):
    """The arbiter gave the pile to a player."""

    player: Seat
    pile: int | None = None


@dataclass(frozen=True)
class Overrule(Observation, verb="overrule"):
    """The pile that was called at an earlier time goes to this player."""

    called: MatchTime
    player: Seat


class Undo(Observation, verb="undo"):
    """The last flip, correction, or slap that moved cards is taken back."""


@dataclass(frozen=True)
class Mend(Observation):
    """A card of the present pile is put right, and the pile is ruled again. The top is 1 deep."""

    depth: int


@dataclass(frozen=True)
class Change(Mend, verb="change"):
    card: str


@dataclass(frozen=True)
class Insert(Mend, verb="insert"):
    card: str


class Confirm(Mend, verb="confirm"):
    """An unsure flip was as it was seen."""


class Remove(Mend, verb="remove"):
    pass


class Penalty(Mend, verb="penalty"):
    """It was a Slip Slap's penalty, laid on top by mistake."""


class Correction(Observation[Time]):
    """The arbiter puts something right from now on."""


class Pause(Correction, verb="pause"):
    pass


class Resume(Correction, verb="resume"):
    pass


class Dismiss(Correction, verb="dismiss"):
    """The answer to the question is that nobody gets the pile."""


class End(Correction, verb="end"):
    """The game stops here, and the most cards win."""


@dataclass(frozen=True)
class Turn(Correction, verb="turn"):
    player: Seat


@dataclass(frozen=True)
class Forgive(Correction, verb="forgive"):
    """The player's last Slip Slap is taken back."""

    player: Seat
    slapped_at: int | None = None  # the rules fill it in, so that it always means one slap


@dataclass(frozen=True)
class Count(Correction, verb="count"):
    player: Seat
    cards: int
    was: int | None = None  # the rules fill it in, so that it always means one difference


@dataclass(frozen=True)
class Recount(Correction, verb="recount"):
    """Every hand was counted, and perhaps every pile."""

    hands: tuple[int, ...]
    piles: tuple[int, ...] = ()
    last_won: int = -1  # the rules fill in when a pile was last won, to notice any won since


@dataclass(frozen=True)
class SitOut(Correction, verb="sit-out"):
    player: Seat


@dataclass(frozen=True)
class Leave(Correction, verb="leave"):
    player: Seat


@dataclass(frozen=True)
class Join(Correction, verb="join"):
    """A player comes back, or is dealt in. A new name takes the next seat."""

    player: Seat
    name: str


@dataclass(frozen=True)
class Give(Correction, verb="give"):
    player: Seat
    to: Seat
    cards: int


class Start(Observation[Time]):
    """A button was pressed to start play. It is not stored."""


@dataclass(frozen=True)
class Fault(Observation, verb="pad"):
    """A `PadFault`, by seat."""

    trouble: str
    player: Seat | None = None


@dataclass(frozen=True)
class Timeout(Observation[Time], verb="timeout"):
    """The referee stopped waiting for a source."""

    source: str


@dataclass(frozen=True)
class Back(Observation[Time], verb="back"):
    """A source that had timed out caught up."""

    source: str


# The rest are Slam's.


@dataclass(frozen=True)
class Spit(Observation, verb="spit"):
    """Stock cards were turned: for each pile a card, None if it is unread, or NO_CARD."""

    cards: tuple[str | None, ...]


@dataclass(frozen=True)
class Play(Observation, verb="play"):
    player: Seat | None
    pile: int
    card: str | None
    sure: bool = True  # if not, a card that does not fit is asked about


@dataclass(frozen=True)
class TakeBack(Observation[Time], verb="take-back"):
    pile: int


class Stuck(Observation, verb="stuck"):
    """Nobody can play or, before a round's first card, everyone is ready."""


class Doubt(Observation[Time], verb="doubt"):
    """A card may have been miscounted."""


class NotOut(Observation, verb="not-out"):
    """Nobody slammed, so whoever was counted out still has a card."""


class MaybeOut(Observation, verb="maybe-out"):
    """The players slammed although nobody was counted out."""


@dataclass(frozen=True)
class MustPlay(Observation, verb="must-play"):
    player: Seat
    card: str


@dataclass(frozen=True)
class Layout(Observation[Time]):
    """What a player's layout shows. It is not stored: only what the referee makes of it is."""

    player: Seat
    faces: tuple[str | None, ...] = ()
    backs: int = 0
    still: bool = True  # False while a hand is at work there, when the rest is out of date


@dataclass(frozen=True)
class Out(Correction, verb="out"):
    """The player's layout is empty."""

    player: Seat


@dataclass(frozen=True)
class Allow(Correction, verb="allow"):
    """The card that seemed not to fit on this pile stands."""

    pile: int


@dataclass(frozen=True)
class Missed(Correction, verb="missed"):
    """A card was played that the referee did not see."""

    player: Seat
    pile: int
    card: str


@dataclass(frozen=True)
class Top(Correction[Time], verb="top"):
    """The pile's top card is really this one."""

    pile: int
    card: str
