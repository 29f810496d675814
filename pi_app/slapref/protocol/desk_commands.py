"""The commands of POST /api/do. Each names a method of the desk, and gives its arguments."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from slapref.protocol.desk_setup import Plan
from slapref.protocol.messages import Correction


class DeskCommand(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Bare(DeskCommand):
    do: Literal["new_event", "start", "be_table"]


class Pair(DeskCommand):
    do: Literal["next_round", "pair_again"]
    division: str | None = None  # all, if none is given


class Undo(DeskCommand):
    do: Literal["undo"]
    what: str = ""  # if given, the last action must be this one


class SetPlan(DeskCommand):
    do: Literal["set_plan"]
    plan: Plan


class SetTables(DeskCommand):
    do: Literal["set_tables"]
    paper: list[int] = []
    closed: list[int] = []


class SetHold(DeskCommand):
    do: Literal["set_hold"]
    hold: bool


class Named(DeskCommand):
    do: Literal["withdraw", "bring_back"]
    name: str


class Rename(DeskCommand):
    do: Literal["rename"]
    name: str
    to: str


class Overrule(DeskCommand):
    reason: str
    replay: bool = False


class Enter(Overrule):
    do: Literal["enter"]
    game: str
    places: list[int]


class Decide(Overrule):
    do: Literal["decide"]
    match: int
    places: list[int]


class PlayAgain(Overrule):
    do: Literal["play_again"]
    match: int


class Move(DeskCommand):
    do: Literal["move"]
    match: int
    table: int


class Rule(DeskCommand):
    do: Literal["rule"]
    table: int
    challenge: str
    upheld: bool
    reason: str


class Correct(DeskCommand):
    do: Literal["correct"]
    table: int
    correction: Correction


class AddNames(DeskCommand):
    do: Literal["add_names"]
    names: list[str]
    division: str = ""


class CheckIn(DeskCommand):
    do: Literal["check_in"]
    names: list[str]
    here: bool = True


class SetPlayer(DeskCommand):
    """What is left out stays as it is."""

    do: Literal["set_player"]
    name: str
    division: str | None = None
    club: str | None = None
    consent: bool | Literal["unchanged"] | None = "unchanged"


class SkipRound(DeskCommand):
    do: Literal["skip_round"]
    name: str
    round: int = 0  # 0 is the next
    skip: bool = True


class Absent(DeskCommand):
    do: Literal["absent"]
    match: int
    names: list[str]


class Slip(DeskCommand):
    """Who did not come to a game's match, and the places of the others by seat."""

    game: str
    places: list[int] = []
    absent: list[str] = []


class EnterSlips(DeskCommand):
    do: Literal["enter_slips"]
    slips: list[Slip]
    reason: str = "From the slip"


class SwapPlayers(DeskCommand):
    do: Literal["swap_players"]
    first: str
    second: str


class SwapTables(DeskCommand):
    do: Literal["swap_tables"]
    first: int
    second: int


class SettleCut(DeskCommand):
    do: Literal["settle_cut"]
    division: str = ""
    names: list[str]  # those of the level players who go through
    reason: str


class SetDisplay(DeskCommand):
    do: Literal["set_display"]
    short_names: bool = False
    top: int = Field(default=0, ge=0, le=200)


class SetClock(DeskCommand):
    do: Literal["set_clock"]
    seconds: float = Field(ge=0, le=86_400)
    running: bool


SettingUp = Bare | SetPlan | SetTables | SetHold | SetDisplay | SetClock | Undo
OfPlayers = AddNames | Named | Rename | CheckIn | SetPlayer | SkipRound
OfRounds = Pair | Move | SwapPlayers | SwapTables | SettleCut
OfResults = Enter | EnterSlips | Decide | Absent | PlayAgain | Rule | Correct
AnyDeskCommand = Annotated[SettingUp | OfPlayers | OfRounds | OfResults, Field(discriminator="do")]
