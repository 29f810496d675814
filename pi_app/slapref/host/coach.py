"""Coaches a first game: it says whose turn it is, and explains each thing when it first happens.

It rules on nothing. Its stops and its pardon are ordinary corrections, so the match replays as any
other does.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from slapref.core.calls import Call, Kind
from slapref.core.clock import MS, SECOND
from slapref.core.observations import Forgive, Observation, Pause, Resume, Seat, Undo
from slapref.devices.sound.chimes import Chime
from slapref.devices.sound.speakers import LETTER
from slapref.host.outputs import Outputs
from slapref.protocol.coaching_views import CoachView
from slapref.referee.referee import UNTIMED, MatchState
from slapref.rules.guide import Example, Guide, Lesson, Moment
from slapref.rules.state import Table

BEFORE_A_TURN = 900 * MS  # so that a quick player is not told
FEWEST_TURNS, MOST_TURNS = 6, 60  # cards, for which it says whose turn it is
STARTED, FINISHED = "started", "finished"  # noted beside the lessons' names
PARDON = (
    "There was nothing to slap. That costs one card, face up under the pile. "
    "But the first one is free, so keep your card."
)
SLAP_NOW = "Now slap!"
FAREWELL = "You know the game now, so I will only make the calls."


class Coach:
    def __init__(
        self, guide: Guide, outputs: Outputs, told: Iterable[str], note: Callable[[str], None]
    ) -> None:
        """Give the lessons that are not yet `told`, and `note` the name of each."""
        self.has_stopped_play = False  # so that no pad may start it again
        self._guide, self._outputs, self._told, self._note = guide, outputs, set(told), note
        self._opening = [] if self._told else [*guide.opening]
        self._lesson: Lesson | None = None  # on the screen
        self._now = self._said_by = 0  # when the voice should have finished it
        self._card_at: int | None = None
        self._cards = 0
        self._own = 0  # corrections that it has made, whose calls are still to come
        self._pardoning = False  # Slip Slaps at the card that is on top
        self._turn_told = False

    @property
    def is_speaking(self) -> bool:
        return self._now < self._said_by

    @property
    def shows_a_lesson(self) -> bool:
        return self._lesson is not None

    @property
    def _pardons(self) -> bool:
        return self._pardoning or Kind.SLIP_SLAP not in self._told

    def introduce(self, start: str) -> None:
        """Give the next of the lessons that come before the start, and at last how to `start`."""
        if self._opening and (lesson := self._guide.lesson(self._opening.pop(0))):
            self._lesson = lesson
            self._outputs.interrupt(lesson.aloud if self._opening else f"{lesson.aloud} {start}")

    def speaks_for(self, call: Call) -> bool:
        """Whether it has words of its own for a call. For any other, it stops speaking."""
        if call.kind in (Kind.CORRECTION, Kind.UNDO) and self._own:
            self._own -= 1
            return True
        if call.kind == Kind.SLIP_SLAP and self._pardons:
            return True
        if self._lesson:
            self._outputs.hush()
        self._lesson, self._said_by, self._turn_told = None, 0, False
        return False

    def follow(
        self, now: int, state: MatchState, calls: Sequence[Call], idle: int, names: Sequence[str]
    ) -> list[Observation]:
        """Follow a game that has started, and return the corrections that it wants."""
        self._now, table = now, state.rules.table
        slips = [call for call in calls if call.kind == Kind.SLIP_SLAP and self._pardons]
        if STARTED not in self._told:
            self._remember(STARTED)
            if self._lesson:
                self._outputs.hush()
            self._opening, self._lesson = [], None
        if state.card_at != self._card_at:
            self._card_at, self._cards = state.card_at, self._cards + 1
            self._pardoning = self._turn_told = False
            self._lesson = self._lesson if self.is_speaking else None
        if slips:
            return self._pardon(slips, table.over)
        if self.has_stopped_play:
            return [] if self.is_speaking else self._go_on(table)
        if table.paused or table.question or table.over:
            return []
        for moment in self._guide.moments(table, calls, idle):
            if moment.lesson not in self._told and (lesson := self._guide.lesson(moment.lesson)):
                return self._explain(moment, lesson)
        busy = self._turn_told or self.is_speaking or self._can_slap(table)
        if idle >= BEFORE_A_TURN and not busy:
            self._tell_turn(table.on_turn, names)
        return []

    def _can_slap(self, table: Table) -> bool:
        moments = self._guide.moments(table, (), 0)
        return not table.question and any(moment.slap for moment in moments)

    def _give(self, lesson: Lesson, first: str = "") -> None:
        if self.is_speaking:
            self._outputs.hush()
        self._lesson, self._said_by = lesson, self._now + SECOND + LETTER * len(lesson.aloud)
        self._remember(lesson.name)
        self._outputs.say(first + lesson.aloud, Chime.ASK)

    def _remember(self, name: str) -> None:
        self._told.add(name)
        self._note(name)

    def _explain(self, moment: Moment, lesson: Lesson) -> list[Observation]:
        shown = replace(lesson, examples=(moment.example,)) if moment.example else lesson
        self._give(shown, "Stop! " if moment.stops else "")
        self.has_stopped_play = moment.stops
        self._own += moment.stops
        return [Pause(UNTIMED)] if moment.stops else []

    def _go_on(self, table: Table) -> list[Observation]:
        """End a stop, since its lesson has been said or a call has cut it short."""
        self.has_stopped_play = False
        self._own = int(table.paused and self._can_slap(table))  # or it would say who flips next
        if self._can_slap(table):
            self._outputs.interrupt(SLAP_NOW, Chime.GO)
        return [Resume(UNTIMED)] if table.paused else []

    def _pardon(self, slips: list[Call], over: bool) -> list[Observation]:
        if not self._pardoning and (lesson := self._guide.lesson(Kind.SLIP_SLAP)):
            cards = Example(slips[0].shown[-3:], right=False)
            self._give(replace(lesson, text=PARDON, examples=(cards,)))
        self._pardoning, self._own = True, self._own + len(slips)
        # Only an undo reaches back past the end, which a last card may have brought.
        seats = [call.player for call in slips if call.player is not None]
        return [Undo(UNTIMED) if over else Forgive(UNTIMED, seat) for seat in seats]

    def _tell_turn(self, turn: Seat | None, names: Sequence[str]) -> None:
        self._turn_told = True
        learning = not self._told >= {*self._guide.awaited} or self._cards < FEWEST_TURNS
        if learning and self._cards < MOST_TURNS and turn is not None:
            self._outputs.say(f"{names[turn]}, your turn.")
        elif not learning and FINISHED not in self._told:
            self._remember(FINISHED)
            self._outputs.say(FAREWELL)

    def view(self, table: Table, start: str | None) -> CoachView:
        """Show the lesson. Until play has started, `start` says how to start it."""
        lesson, names = self._lesson, table.deal.players
        if start and self._opening:
            return CoachView(lesson=lesson, then="", button="next")
        if start:
            return CoachView(lesson=lesson, then=start, button="start")
        if table.question or table.over or not lesson:
            return CoachView(lesson=None, then="", button=None)
        if self.has_stopped_play or table.paused:
            return CoachView(lesson=lesson, then="", button="resume")
        then = "" if table.on_turn is None else f"{names[table.on_turn]} flips next."
        return CoachView(
            lesson=lesson, then=SLAP_NOW if self._can_slap(table) else then, button=None
        )
