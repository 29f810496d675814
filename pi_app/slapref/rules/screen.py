"""What a game shows on the page. Nothing here says whether the pile can be slapped."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from slapref.core.observations import Seat

Card = str | None  # None if it is unread


@dataclass(frozen=True)
class Choice:
    """A button that makes a correction."""

    label: str
    words: tuple[str, ...] = ()  # of its script line, after the time
    # What the page must add to them: the depth of the card selected, or a card that it asks for.
    # For counts it asks for every hand and pile, and for a name it asks for a newcomer's.
    needs: tuple[Literal["depth", "card", "counts", "name"], ...] = ()
    seat: Seat | None = None
    card: str | None = None  # whose picture it shows, in place of the label


@dataclass(frozen=True)
class Section:
    title: str
    choices: list[Choice]
    cards: tuple[Card, ...] = ()  # top last


@dataclass(frozen=True)
class PileView:
    cards: tuple[Card, ...]  # the top few, top last
    size: int | None  # None where the players must judge that for themselves
    stray: bool = False  # the top card does not fit
    unsure: int | None = None  # the last of `cards` is asked about, and lies this deep


@dataclass(frozen=True)
class LayoutGuide:
    heaps: list[int]
    stock: str


@dataclass(frozen=True)
class Screen:
    piles: list[PileView]
    answers: list[Choice]  # to the open question
    corrections: list[Section]
    owed: int | None = None  # by the player on turn
    guides: tuple[LayoutGuide, ...] = ()  # for each player, while they lay out
    round: int = 0
    prompt: str = ""  # what `answers` answer, where the referee has put no question
    seating: tuple[Section, ...] = ()  # who may sit out, leave or join


COUNT = Choice("Count the cards", needs=("counts",))
NOBODY = Choice("Nobody", ("dismiss",))


def for_each(names: tuple[str, ...], seats: Iterable[Seat], verb: str, *more: str) -> list[Choice]:
    return [Choice(names[seat], (verb, names[seat], *more), seat=seat) for seat in seats]
