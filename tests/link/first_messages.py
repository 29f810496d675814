"""The messages as commit 8b2798a reads them. Never change this copy."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

MAX_NAME = 40
MOST_TABLES = 100
LONGEST_LETTER = 64_000  # bytes
FAILED_CHALLENGES = 2  # by one player in one match

Name = Annotated[str, Field(max_length=MAX_NAME)]
Text = Annotated[str, Field(max_length=300)]
Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,40}$")]
Count = Annotated[int, Field(ge=0, le=1_000_000)]
Digest = Annotated[str, Field(pattern=r"^([0-9a-f]{64})?$")]


class Letter(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Game(Letter):
    id: Id  # never used again, in this event or another
    match: Id
    title: Text  # such as "Round 2, game 1 of 3"
    players: tuple[Name, ...] = Field(min_length=2, max_length=6)  # by seat; the first leads
    rules: tuple[Text, ...] = Field(default=(), max_length=60)  # each as name=value


class Ruling(Letter):
    challenge: Id
    upheld: bool
    reason: Text
    by: Literal["arbiter", "steward"] = "arbiter"


class Orders(Letter):
    """From the desk to one table."""

    format: Literal[1] = 1
    event: Text = ""
    game: Name = "slamwich"
    games: tuple[Game, ...] = Field(default=(), max_length=40)  # still to be played there, in order
    stored: tuple[Id, ...] = Field(default=(), max_length=200)  # games whose results it may forget
    rulings: tuple[Ruling, ...] = Field(default=(), max_length=50)
    steward_pin: Name = ""  # this table's
    arbiter_pin: Name = ""


class Score(Letter):
    game: Id
    phase: Literal["pad-check", "deal", "play", "paused", "over"]
    hands: tuple[Count, ...] = Field(default=(), max_length=6)  # by seat
    left_s: Count | None = None


class Result(Letter):
    game: Id
    places: tuple[Count, ...] = Field(max_length=6)  # by seat, from 1; a draw is 1, 1, 3
    hands: tuple[Count, ...] = Field(max_length=6)
    digest: Digest  # of its record; empty if that could not be written


class Challenge(Letter):
    id: Id
    game: Id
    match: Id
    player: Name
    call: Text  # as it was said
    t: float = 0  # of that call, in seconds of the game
    slaps: tuple[Text, ...] = Field(default=(), max_length=6)  # such as "Ben, 4.1 ms later"
    ruling: Ruling | None = None


class News(Letter):
    """From one table to the desk."""

    format: Literal[1] = 1
    address: Text = ""  # of its page
    score: Score | None = None
    results: tuple[Result, ...] = Field(default=(), max_length=100)
    challenges: tuple[Challenge, ...] = Field(default=(), max_length=50)  # of the present match
    troubles: tuple[Text, ...] = Field(default=(), max_length=8)
