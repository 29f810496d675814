"""What a browser that is a pad says and is told. Times are in milliseconds."""

from typing import Annotated

from pydantic import Field

from slapref.core.observations import Pad
from slapref.devices.pads.wiring import MAX_PADS
from slapref.protocol.preferences import Model

Time = Annotated[float, Field(ge=0, le=1e12)]
AnyPad = Annotated[Pad, Field(ge=0, lt=MAX_PADS)]


class PadReport(Model):
    """The answer to each ping. It is also sent at once after a press."""

    heard: Time  # the last ping
    now: Time  # on the browser's clock, as the presses are
    pads: list[AnyPad]
    presses: list[tuple[Time, AnyPad]] = Field(max_length=4 * MAX_PADS)


class Zone(Model):
    pad: Pad
    name: str
    cards: int | None
    on_turn: bool
    called: bool  # the latest call names this player


class PadView(Model):
    zones: list[Zone]
    headline: str
    tie_ms: float
