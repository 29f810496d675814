"""What a table's page is told of the event at which it plays."""

from slapref.core.observations import Pad
from slapref.protocol.preferences import Model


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
    owed: OpenChallenge | None  # it was upheld, and play waits for its correction
    said: str  # last, by the referee, while one is owed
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
    called_off: str  # why the last game was stopped
    locked: bool  # set-up and what is stored may not be changed without an official's PIN
