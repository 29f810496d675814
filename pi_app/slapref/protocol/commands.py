"""The commands that a table's page sends over its WebSocket."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError

from slapref.core.errors import BadInputError
from slapref.core.observations import Seat
from slapref.protocol.preferences import Model, no_setting
from slapref.protocol.set_up_commands import OfSetUp

Step = Literal[
    "home",
    "devices",
    "camera",
    "seats",
    "game",
    "deck",
    "teach",
    "review",
    "rules",
    "practice",
    "doctor",
]  # fmt: skip
OUT_OF_DATE = "that is out of date. Reload the page."


class Signed(Model):
    """A command that, at an event, needs an official's PIN and often a reason."""

    pin: str = ""
    reason: str = ""


class Bare(Model):
    do: Literal["start", "rematch", "resume", "next"]  # the next step of practice or coaching


class DealCards(Model):
    do: Literal["deal"]
    coached: bool = False


class ReadAloud(Model):
    do: Literal["read"]
    lesson: str | None  # None to stop


class Speak(Model):
    """A browser's page takes over the voice or, if it has it, gives it back."""

    do: Literal["speak"]
    tab: int | None = Field(ge=0, lt=2**53)  # None for this computer
    leaving: bool = False


class Say(Model):
    do: Literal["say"]
    text: str = Field(max_length=100)


class SetVolume(Model):
    do: Literal["volume"]
    volume: int = Field(ge=0, le=100)
    muted: bool


class ChooseSpeaker(Model):
    do: Literal["speaker"]
    speaker: str  # a sound card's id, or empty for the best that works


class Correct(Signed):
    do: Literal["correct"]
    words: list[str | int] = Field(min_length=1)  # of a script line, after its time


class Go(Signed):
    do: Literal["go"]
    stage: Step


class Join(Model):
    do: Literal["join"]
    code: str


class Leave(Signed):
    do: Literal["leave"]


class Unlock(Signed):
    """An official opens an event's table to changes, for a while."""

    do: Literal["unlock"]


class Confirm(Signed):
    do: Literal["confirm"]


class ChallengeCall(Model):
    do: Literal["challenge"]
    seat: Seat | None = Field(default=None, ge=0)


class RuleOnChallenge(Signed):
    do: Literal["rule"]
    upheld: bool


AtAnEvent = Join | Leave | Unlock | Confirm | ChallengeCall | RuleOnChallenge
OfSound = Speak | Say | SetVolume | ChooseSpeaker
OfPlay = Bare | DealCards | ReadAloud
Command = OfPlay | OfSound | Correct | Go | OfSetUp | AtAnEvent
COMMAND: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="do")])


def parse_command(message: object) -> Command:
    try:
        return COMMAND.validate_python(message)
    except ValidationError as error:
        match error.errors()[0]["loc"]:
            case ("set", "changes", name, *_):
                raise no_setting(name) from None
        raise BadInputError(OUT_OF_DATE) from None
