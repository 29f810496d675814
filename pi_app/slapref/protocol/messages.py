"""What the desk and a table tell each other.

Each message says how things stand, not what has changed, so any may be lost, late or repeated. A
table keeps sending a result until the desk's orders say that it is stored. None has a date.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from slapref.core.names import MAX_NAME
from slapref.rules.screen import Screen

MOST_TABLES = 100
LONGEST_MESSAGE = 64_000  # bytes
FAILED_CHALLENGES = 2  # by one player in one match
MOST_CORRECTIONS = 20  # from the desk, for one challenge
PART_BYTES = 45_000  # of a file; in base 64 that fits a message
MOST_BYTES = {"record": 100_000_000, "finish": 5_000_000}

Name = Annotated[str, Field(max_length=MAX_NAME)]
Text = Annotated[str, Field(max_length=300)]
ID = "[A-Za-z0-9_-]{1,40}"
Id = Annotated[str, Field(pattern=f"^{ID}$")]
Count = Annotated[int, Field(ge=0, le=1_000_000)]
Digest = Annotated[str, Field(pattern=r"^([0-9a-f]{64})?$")]


class Message(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class AssignedGame(Message):
    id: Id  # never used again, in this event or another
    match: Id
    title: Text  # such as "Round 2, game 1 of 3"
    players: tuple[Name, ...] = Field(min_length=2, max_length=6)  # by seat; the first leads
    rules: tuple[Text, ...] = Field(default=(), max_length=60)  # each as name=value


class Ruling(Message):
    challenge: Id
    upheld: bool
    reason: Text
    by: Literal["arbiter", "steward"] = "arbiter"


class Correction(Message):
    """One that the arbiter makes from the desk, for an upheld challenge."""

    challenge: Id
    number: int = Field(ge=1, le=MOST_CORRECTIONS)  # so that none is made twice
    words: tuple[Name, ...] = Field(min_length=1, max_length=12)  # of a script line, after its time


class CalledOff(Message):
    game: Id
    why: Text


class Orders(Message):
    """From the desk to one table."""

    format: Literal[1] = 1
    event: Text = ""
    game: Name = "slamwich"
    games: tuple[AssignedGame, ...] = Field(default=(), max_length=40)  # to play, in order
    stored: tuple[Id, ...] = Field(default=(), max_length=200)  # games whose results it may forget
    rulings: tuple[Ruling, ...] = Field(default=(), max_length=50)
    steward_pin: Name = ""  # this table's
    arbiter_pin: Name = ""
    corrections: tuple[Correction, ...] = Field(default=(), max_length=MOST_CORRECTIONS)
    called_off: CalledOff | None = None  # the game of the table's score, if it is no longer due


class Score(Message):
    game: Id
    phase: Literal["pad-check", "deal", "play", "paused", "over"]
    hands: tuple[Count, ...] = Field(default=(), max_length=6)  # by seat
    left_s: Count | None = None


class Result(Message):
    game: Id
    places: tuple[Count, ...] = Field(max_length=6)  # by seat, from 1; a draw is 1, 1, 3
    hands: tuple[Count, ...] = Field(max_length=6)
    digest: Digest  # of its record; empty if that could not be written


class Challenge(Message):
    id: Id
    game: Id
    match: Id
    player: Name
    call: Text  # as it was said
    t: float = 0  # of that call, in seconds of the game
    slaps: tuple[Text, ...] = Field(default=(), max_length=6)  # such as "Ben, 4.1 ms later"
    ruling: Ruling | None = None


class Seated(Message):
    name: Name
    pad: int = Field(ge=0, lt=8)
    cards: Count


class Owed(Message):
    """How a game stands while it waits for the correction that an upheld challenge is owed."""

    challenge: Id
    made: Count  # how many of the desk's corrections it has dealt with
    refusal: Text = ""  # of the last of them
    said: Text = ""  # last, by the referee
    deck: Name
    players: tuple[Seated, ...] = Field(max_length=6)
    pile: Count
    total: Count
    screen: Screen


class News(Message):
    """From one table to the desk."""

    format: Literal[1] = 1
    address: Text = ""  # of its page
    score: Score | None = None
    results: tuple[Result, ...] = Field(default=(), max_length=100)
    challenges: tuple[Challenge, ...] = Field(default=(), max_length=50)  # of the present match
    troubles: tuple[Text, ...] = Field(default=(), max_length=8)
    owed: Owed | None = None


class Offer(Message):
    """A file that a table has for the desk."""

    kind: Literal["record", "finish"]
    id: Id  # of its game, or of its challenge
    size: int = Field(ge=0, lt=2**53)
    sha256: Digest


class Part(Message):
    """From one table to the desk: an offer, alone or with the bytes that were asked for."""

    format: Literal[1] = 1
    offer: Offer
    at: int = Field(default=0, ge=0)
    data: str = ""  # in base 64


class Receipt(Message):
    """From the desk to one table: send the part `at` that byte or, given a `fate`, no more."""

    format: Literal[1] = 1
    offer: Offer
    at: int = Field(default=0, ge=0)
    fate: Text = ""  # "stored", or why it is refused
