"""The commands of POST /api/do. Each names a method of the desk, and gives its arguments."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from slapref.protocol.desk_setup import Plan


class DeskCommand(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Bare(DeskCommand):
    do: Literal["new_event", "start", "next_round", "be_table"]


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


class AddNames(DeskCommand):
    do: Literal["add_names"]
    names: list[str]


SettingUp = Bare | SetPlan | SetTables | SetHold | AddNames | Named | Rename
AnyDeskCommand = Annotated[
    SettingUp | Enter | Decide | PlayAgain | Move | Rule, Field(discriminator="do")
]
