"""What the desk and a table tell each other.

Each message says how things stand, not what has changed, so any may be lost, late or repeated. A
table keeps sending a result until the desk's orders say that it is stored. None has a date.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from slapref.rules.decks import MAX_NAME

MOST_TABLES = 100
LONGEST_MESSAGE = 64_000  # bytes
FAILED_CHALLENGES = 2  # by one player in one match

Name = Annotated[str, Field(max_length=MAX_NAME)]
Text = Annotated[str, Field(max_length=300)]
Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,40}$")]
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


class News(Message):
    """From one table to the desk."""

    format: Literal[1] = 1
    address: Text = ""  # of its page
    score: Score | None = None
    results: tuple[Result, ...] = Field(default=(), max_length=100)
    challenges: tuple[Challenge, ...] = Field(default=(), max_length=50)  # of the present match
    troubles: tuple[Text, ...] = Field(default=(), max_length=8)
