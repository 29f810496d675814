"""An event's plan and players, as the desk stores and shows them."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Plan:
    name: str = "Tournament"
    game: str = "slamwich"
    system: Literal["knockout", "round-robin", "swiss"] = "swiss"
    seats: int = 2  # at a full table
    games: int = 1  # in a match
    rounds: int = 0  # 0 is as many as the field needs
    advance: int = 1  # from each table of a knockout
    points: tuple[float, ...] = ()  # by place; if none are given, one for each player beaten
    tie_breaks: tuple[str, ...] = ()
    rules: tuple[str, ...] = ("tie_ms=3", "limit_s=600")
    by_lot: bool = False  # orders the players who have no seed or rating


@dataclass(frozen=True)
class Player:
    name: str
    club: str = ""
    seed: int | None = None
    rating: float | None = None
    late: bool = False
    withdrawn: bool = False
