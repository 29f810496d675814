"""The referee: it orders, interprets and judges, and returns what it judged.

It has no clock, does no I/O and never waits.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from slapref.core import observations as seen
from slapref.core.calls import Call, Kind
from slapref.core.clock import NEVER, DeviceTime, MatchTime
from slapref.core.observations import CAMERA, PADS, Hit, Observation, Pad, PadFault, Wait
from slapref.referee.interpreter import Gesture, Interpreter
from slapref.referee.order import ReorderBuffer
from slapref.referee.pad_map import PadMap, pad_map
from slapref.rules.game import Deal
from slapref.rules.state import State, Table

RECENT = 8  # calls
RECENT_SLAPS = 24
UNTIMED = MatchTime(0)  # for a correction, which gets its time when the referee takes it


@dataclass(frozen=True)
class MatchState:
    """All that the journal's observations lead to, and so all that a resumed match needs."""

    rules: State[Table]
    calls: tuple[Call, ...] = ()  # the last few, each slapped pile with its margin
    call_count: int = 0
    latest: int = 0  # how many of them the last observation to make any made
    card_at: MatchTime | None = None  # when the last card landed
    slaps: tuple[seen.Slap, ...] = ()  # the last few, which explain a margin

    @classmethod
    def dealt(cls, deal: Deal) -> "MatchState":
        return cls(deal.game.engine.begin(deal))

    def after(self, observation: Observation) -> tuple["MatchState", list[Call]]:
        rules, made = self.rules.table.deal.game.engine.step(self.rules, observation)
        calls, count = self.calls, self.call_count
        for call in made:
            if call.kind != Kind.MARGIN:
                calls, count = (*calls[1 - RECENT :], call), count + 1
            else:
                calls = tuple(with_margin(each, call) for each in calls)
        landed = isinstance(observation, seen.Flip | seen.Play | seen.Spit)
        latest, card_at = count - self.call_count or self.latest, self.card_at
        card_at, slaps = observation.t if landed else card_at, self.slaps
        if isinstance(observation, seen.Slap):
            slaps = (*slaps[1 - RECENT_SLAPS :], observation)
        return MatchState(rules, calls, count, latest, card_at, slaps), made


def with_margin(call: Call, margin: Call) -> Call:
    return replace(call, margin=margin.margin) if call.patterns and call.t == margin.t else call


def worst_pair(windows: Iterable[int]) -> int:
    """The tie window between the two coarsest pads, given each one's against its like."""
    worst = sorted(windows)[-2:]
    return sum(worst) // max(1, len(worst))


@dataclass
class Judged:
    observations: list[Observation] = field(default_factory=list)  # for the journal
    calls: list[Call] = field(default_factory=list)
    gestures: list[Gesture] = field(default_factory=list)


class Referee:
    def __init__(
        self, state: MatchState, pads: PadMap, live_since: DeviceTime | None, pads_correct: bool
    ) -> None:
        """Referee a live table from the time `live_since` or, with none, a recording."""
        self.state, self.pads, since = state, pads, live_since or DeviceTime(0)
        self.interpreter = Interpreter(state.rules, live_since is not None, pads_correct)
        self.started_at = since if self.interpreter.started else None
        self._buffer = ReorderBuffer((CAMERA, PADS), since)
        self._windows = state.rules.tie_windows
        if state.card_at is not None:  # it is resumed, paused, and its time goes on from there
            self.interpreter.started = True
            self.started_at = DeviceTime(since - state.rules.now - 1)
            if not state.rules.table.paused:
                self.correct(seen.Pause(UNTIMED), since)

    @property
    def done(self) -> bool:
        """Whether the game is over, and its last margin is known."""
        return self.state.rules.table.over and not self.state.rules.table.finish

    @property
    def final(self) -> bool:
        """Whether it is done, and no flip can reopen it any more."""
        table, now = self.state.rules.table, self.state.rules.now
        return self.done and now >= table.reopens_until

    def receive(self, source: str, news: Iterable[Observation[DeviceTime]], complete: int) -> None:
        """Take a source's news, and its word that it has told everything from before `complete`."""
        owned = (n for n in news if getattr(n, "pad", None) in (None, *self.pads))
        self._buffer.add(source, owned, complete)

    def use_windows(self, by_pad: Mapping[Pad, int]) -> None:
        """Take the pads' measured tie windows, before the slaps that they hold for.

        They all get the window of the worst pair, or the slowest phone would tie most often.
        """
        deal, pads = self.state.rules.table.deal, by_pad.keys() & self.pads.keys()
        usual, widest = deal.settings.tie_window, worst_pair(by_pad[pad] for pad in pads)
        seats = {self.pads[pad][0] for pad in pads}
        windows = tuple(widest if s in seats else usual for s in deal.seats if widest > usual)
        if windows != self._windows:
            self._windows = windows
            self._buffer.add(PADS, [seen.TieWindows(self._buffer.released, windows)], 0)

    def correct(self, correction: Observation[int], now: DeviceTime) -> None:
        """Take a correction from the page or the button, to be judged in its turn."""
        self._buffer.add(PADS, [correction.at(now)], 0)

    def advance(self, now: DeviceTime) -> Judged:
        """Judge all that every source is past, and give up on any source that is too slow."""
        judged, start = Judged(), self.started_at or 0
        self._judge(self._buffer.release(now), judged)
        rules = self.state.rules
        if timeouts := self._buffer.time_out(
            now, start + rules.waiting_since, start + rules.needed
        ):
            self._judge(timeouts + self._buffer.release(now), judged)
        return judged

    def close(self, now: DeviceTime) -> Judged:
        """Judge all that the sources told, and whatever waits only on a timer."""
        self._judge(self._buffer.release_all(now), judged := Judged())
        rules = self.state.rules
        due = len(judged.calls) + len(rules.table.deal.game.engine.finish(rules)[1])
        while (rules.queue or len(judged.calls) < due) and rules.needed < NEVER:
            self._step(Wait(MatchTime(rules.needed + 1)), judged)
            rules = self.state.rules
        judged.observations.append(Wait(MatchTime(rules.now)))
        return judged

    def _judge(self, released: list[Observation[DeviceTime]], judged: Judged) -> None:
        for news in [*released, Wait(self._buffer.released)]:
            for meant in self.interpreter.meaning(self._in_match_terms(news)):
                if isinstance(meant, Gesture):
                    judged.gestures.append(meant)
                else:
                    self._step(meant, judged)
            if self.started_at is None and self.interpreter.started:
                self.started_at = news.t

    def _in_match_terms(self, news: Observation[DeviceTime]) -> Observation:
        """Turn device time into match time, and a pad into a seat."""
        t = MatchTime(0 if self.started_at is None else news.t - self.started_at)
        if isinstance(news, Hit):
            return seen.Slap(t, *self.pads[news.pad], news.echo)
        if isinstance(news, PadFault):
            return seen.Fault(t, news.trouble, None if news.pad is None else self.pads[news.pad][0])
        return news.at(t)

    def _step(self, observation: Observation, judged: Judged) -> None:
        if observation.t < self.state.rules.now:  # it was held back, and a script is in time order
            observation = observation.at(MatchTime(self.state.rules.now))
        self.state, calls = self.state.after(observation)
        if isinstance(observation, seen.Join):
            firsts = sorted(self.pads, key=lambda pad: self.pads[pad][0])
            self.pads = pad_map(self.state.rules.table.deal, firsts)
        self.interpreter.follow(self.state.rules, observation, calls)
        judged.calls += calls
        # Time's passing is stored only if it made a call, which a resume must make too.
        if calls or not isinstance(observation, Wait):
            judged.observations.append(observation)
