"""The commands that the desk's page may give: each names a method of the desk, and its fields."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from slapref.core.errors import BadInputError
from slapref.link import ticket
from slapref.tournament.desk import Desk
from slapref.tournament.event import Player
from slapref.tournament.plan import Plan


class Command(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
    do: str

    def carry_out(self, desk: Desk) -> None:
        getattr(desk, self.do)(**{name: value for name, value in self if name != "do"})


class Bare(Command):
    do: Literal["new_event", "start", "next_round"]


class SetPlan(Command):
    do: Literal["set_plan"]
    plan: Plan


class SetTables(Command):
    do: Literal["set_tables"]
    paper: list[int] = []
    closed: list[int] = []


class SetHold(Command):
    do: Literal["set_hold"]
    hold: bool


class Named(Command):
    do: Literal["withdraw", "bring_back"]
    name: str


class Rename(Command):
    do: Literal["rename"]
    name: str
    to: str


class Overrule(Command):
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


class Move(Command):
    do: Literal["move"]
    match: int
    table: int


class Rule(Command):
    do: Literal["rule"]
    table: int
    challenge: str
    upheld: bool
    reason: str


class AddNames(Command):
    do: Literal["add_names"]
    names: list[str]

    def carry_out(self, desk: Desk) -> None:
        if not (players := [Player(name) for name in self.names if name.strip()]):
            raise BadInputError("no name was given. Type one on each line.")
        desk.add_players(players)


class BeTable(Command):
    do: Literal["be_table"]

    def carry_out(self, desk: Desk) -> None:
        ticket.store(ticket.Ticket())


SettingUp = Bare | SetPlan | SetTables | SetHold | AddNames | Named | Rename | BeTable
Ruling = Enter | Decide | PlayAgain | Move | Rule
COMMAND: TypeAdapter[Command] = TypeAdapter(
    Annotated[SettingUp | Ruling, Field(discriminator="do")]
)


def obey(desk: Desk, text: bytes) -> None:
    try:
        command = COMMAND.validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        what = next((part for part in fault["loc"][:0:-1] if isinstance(part, str)), "the command")
        raise BadInputError(f"{what[:40]} is not right. {fault['msg'][:200]}.") from None
    command.carry_out(desk)
