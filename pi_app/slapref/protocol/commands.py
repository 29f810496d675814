"""The commands that a table's page sends over its WebSocket."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError

from slapref.core.errors import BadInputError
from slapref.core.observations import Pad, Seat
from slapref.devices.pads.wiring import MAX_PADS
from slapref.protocol.preferences import Model, Preferences, no_setting

Step = Literal["home", "camera", "seats", "deck", "teach", "review", "rules", "practice", "doctor"]
OUT_OF_DATE = "that is out of date. Reload the page."


class Signed(Model):
    """A command that, at an event, needs an official's PIN and often a reason."""

    pin: str = ""
    reason: str = ""


class Bare(Model):
    do: Literal["deal", "start", "rematch", "resume"]


class Key(Model):
    do: Literal["key"]
    pad: Pad = Field(ge=0, lt=MAX_PADS)
    ms: float = Field(ge=0, le=1e12)  # on the browser's clock


class Correct(Signed):
    do: Literal["correct"]
    words: list[str | int] = Field(min_length=1)  # of a script line, after its time


class Go(Signed):
    do: Literal["go"]
    stage: Step


class SetPreferences(Model):
    do: Literal["set"]
    changes: Preferences  # only the fields that are given
    receipt: int = 0  # the view lists it once this is dealt with


class EditGroup(Model):
    """One change to a group of the deck that is being taught."""

    do: Literal["edit"]
    group: int
    kind: str | None = None
    count: int | None = None
    into: int | None = None  # another group
    split: int | None = None  # a card
    drop: bool = False


class KeepDeck(Model):
    do: Literal["keep"]
    name: str


class Join(Model):
    do: Literal["join"]
    code: str


class Leave(Signed):
    do: Literal["leave"]


class Confirm(Signed):
    do: Literal["confirm"]


class ChallengeCall(Model):
    do: Literal["challenge"]
    seat: Seat | None = Field(default=None, ge=0)


class RuleOnChallenge(Signed):
    do: Literal["rule"]
    upheld: bool


AtAnEvent = Join | Leave | Confirm | ChallengeCall | RuleOnChallenge
Command = Bare | Key | Correct | Go | SetPreferences | EditGroup | KeepDeck | AtAnEvent
COMMAND: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="do")])


def parse_command(message: object) -> Command:
    try:
        return COMMAND.validate_python(message)
    except ValidationError as error:
        match error.errors()[0]["loc"]:
            case ("set", "changes", name, *_):
                raise no_setting(name) from None
        raise BadInputError(OUT_OF_DATE) from None
