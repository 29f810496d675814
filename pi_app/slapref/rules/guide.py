"""The forms in which a game teaches itself: how to play, practice, and a coached game."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from slapref.core.calls import Call
from slapref.rules.patterns import Role

Pile = Sequence[Role | None]  # top card first


@dataclass(frozen=True)
class Example:
    cards: tuple[str | None, ...]  # top last
    marked: tuple[int, ...] = ()  # the places of those that matter
    right: bool | None = None  # whether it is a thing to do or to avoid, if either


@dataclass(frozen=True)
class Lesson:
    """One step of how to play."""

    name: str
    title: str
    text: str
    examples: tuple[Example, ...] = ()
    scene: Literal["deal", "flip", "pads", "layout", "win"] | None = None

    @property
    def aloud(self) -> str:
        return f"{self.title}{'' if self.title[-1] in '!?' else '.'} {self.text}"


@dataclass(frozen=True)
class Drill:
    """One step of practice."""

    lesson: Lesson
    is_laid: Callable[[Pile], bool] | None  # None if it needs no cards
    slap: bool  # everyone then slaps; or else nobody may


@dataclass(frozen=True)
class Moment:
    """Something at the table that a lesson explains."""

    lesson: str
    example: Example | None = None  # the very cards
    stops: bool = False  # play waits for the explanation
    slap: bool = False  # it is there to be slapped


@dataclass(frozen=True)
class Guide:
    """How one deal of a game is played, with its house rules and in its deck's cards."""

    lessons: Sequence[Lesson]
    drills: Sequence[Drill]
    opening: Sequence[str]  # the lessons that a coach goes through before the start
    awaited: Sequence[str]  # and those that it waits for a moment to give
    # Given the table, the calls just made, and how long nothing has happened.
    moments: Callable[[Any, Sequence[Call], int], Iterator[Moment]]

    def lesson(self, name: str) -> Lesson | None:
        return next((lesson for lesson in self.lessons if lesson.name == name), None)


TRY_THE_PADS = Drill(
    Lesson("pads", "Try your pad", "Everyone, slap your own pad once.", scene="pads"), None, True
)


def deal_lesson(steps: Sequence[str]) -> Lesson:
    return Lesson("deal", "The deal", " ".join(steps), scene="deal")


def length_of(limit_s: float) -> str:
    minutes = limit_s / 60
    if minutes != int(minutes):
        return f"{limit_s:g} seconds"
    return "1 minute" if minutes == 1 else f"{minutes:g} minutes"
