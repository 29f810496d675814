"""What a table's page is told while the referee teaches the game."""

from typing import Literal

from slapref.core.observations import Pad
from slapref.protocol.preferences import Model
from slapref.rules.guide import Lesson


class GuideView(Model):
    title: str  # of the game
    deck: str  # whose cards the lessons show
    lessons: list[Lesson]


class PracticeView(Model):
    step: int  # from 0; equal to `steps` when all are done
    steps: int
    lesson: Lesson | None
    wants: Literal["cards", "slap", "still", "nothing"]
    cards: list[str | None]  # the top few that were flipped for this step, top last
    waiting: list[Pad]  # that have yet to slap
    ms: dict[Pad, int]  # each one's latest reaction
    hint: str


class CoachView(Model):
    lesson: Lesson | None
    then: str  # what to do now
    button: Literal["next", "start", "resume"] | None
