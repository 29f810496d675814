"""An event's plan and players, as the desk stores and shows them."""

from dataclasses import dataclass
from typing import Literal

System = Literal["knockout", "round-robin", "swiss"]


@dataclass(frozen=True)
class DivisionPlan:
    """Where one division differs from the plan."""

    name: str
    rounds: int | None = None
    cut: int | None = None


@dataclass(frozen=True)
class Plan:
    name: str = "Tournament"
    game: str = "slamwich"
    system: System = "swiss"
    seats: int = 2  # at a full table
    games: int = 1  # in a match
    rounds: int = 0  # 0 is as many as the field needs
    advance: int = 1  # from each table of a knockout
    points: tuple[float, ...] = ()  # by place; if none are given, one for each player beaten
    tie_breaks: tuple[str, ...] = ()
    rules: tuple[str, ...] = ("tie_ms=3", "limit_s=600")
    by_lot: bool = False  # orders the players who have no seed or rating
    groups: int = 1  # of a round robin, in each division
    cut: int = 0  # how many of each division go on to a knockout
    third_place: bool = False
    divisions: tuple[DivisionPlan, ...] = ()


@dataclass(frozen=True)
class Player:
    name: str
    club: str = ""
    seed: int | None = None
    rating: float | None = None
    late: bool = False
    withdrawn: bool = False
    division: str = ""
    here: bool = False  # checked in
    consent: bool | None = None  # to publish their name; None if nobody asked
    columns: tuple[tuple[str, str], ...] = ()  # kept from the roster: a heading and its cell
    group: int = 0  # from 1, once a round robin has been split into groups
    skips: tuple[int, ...] = ()  # rounds that they asked to miss


@dataclass(frozen=True)
class Display:
    """What the hall sees."""

    short_names: bool = False  # on the projector and the public routes
    top: int = 0  # how many places are shown; 0 is all
    clock_s: float = 0  # what the clock was set to, or had left when paused; 0 is no clock
    clock_from: float | None = None  # when it was started, in seconds since 1970
