"""The camera as a source of observations, and of whatever else set-up asks of it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.observations import Clear, Flip, Layout, Named, Observation, Top
from slapref.devices.camera.frames import Frame
from slapref.vision.advice import advice
from slapref.vision.clips import Clip, Darkroom
from slapref.vision.decks.learning import Learner, Learnt, NullReader
from slapref.vision.detect.finder import Outline
from slapref.vision.mat import Mat
from slapref.vision.read.reading import Reader
from slapref.vision.recorder import Recorder, Tape
from slapref.vision.track.pile import PileEvent
from slapref.vision.track.slam_watcher import SlamWatcher
from slapref.vision.track.watcher import Box, Watcher, cropped

PREVIEWS_APART = 200 * MS
ALREADY_THERE = SECOND  # a card seen this soon after teaching begins is left from before


@dataclass(frozen=True)
class Aim:
    """What to watch for. The reader is opened in the process that uses it."""

    reader: Callable[[], Reader] = NullReader
    spelling: Callable[[str], str] = str
    box: Box | None = None
    lessons: Path | None = None  # a folder for the cards of a deck that is being taught
    mat: Mat | None = None  # for Slam


@dataclass(frozen=True)
class Preview:
    path: Path | None


@dataclass(frozen=True)
class Sighting:
    size: tuple[int, int]
    advice: list[str]
    fps: int = 0


@dataclass(frozen=True)
class Report:
    t: int  # of the frame
    observations: list[Observation]
    complete: int
    touched_at: int = -NEVER
    news: list[Learnt | Sighting] = field(default_factory=list)


Order = Aim | Preview | Clip | Tape


def observed(events: list[PileEvent], spelling: Callable[[str], str]) -> list[Observation]:
    observations: list[Observation] = []
    for event in events:
        card = None if event.card is None else spelling(event.card)
        if event.event == "flip":
            observations.append(Flip(event.t, card, bearing=event.bearing))
        elif event.event == "card" and card:
            observations.append(Named(event.t, card))
        elif event.event == "clear":
            observations.append(Clear(event.t))
    return observations


def spelt(seen: Observation, spelling: Callable[[str], str]) -> Observation:
    if isinstance(seen, Layout):
        return replace(seen, faces=tuple(card and spelling(card) for card in seen.faces))
    if isinstance(seen, Flip | Top) and seen.card:
        return replace(seen, card=spelling(seen.card))
    return seen


class Lookout:
    def __init__(self, aim: Aim, darkroom: Darkroom | None = None) -> None:
        self._darkroom, self._preview = darkroom, Preview(None)
        self._learners: dict[Path, Learner] = {}
        self._t, self._previewed_at = 0, -NEVER
        self._recorder: Recorder | None = None
        self._times: deque[int] = deque(maxlen=60)
        self._take(aim)

    @property
    def _apart(self) -> int:
        """The mean time between frames."""
        times = self._times
        return (times[-1] - times[0]) // (len(times) - 1) if len(times) > 1 else NEVER

    def _take(self, aim: Aim) -> None:
        self._aim, self._aimed_at, reader = aim, self._t, aim.reader()
        self._watcher = Watcher(reader, aim.box)
        self._slam = aim.mat and SlamWatcher(reader, aim.mat, aim.box)
        if aim.lessons and aim.lessons not in self._learners:
            self._learners = {aim.lessons: Learner(aim.lessons)}

    def obey(self, order: Order) -> None:
        if isinstance(order, Aim):
            self._take(order)
        elif isinstance(order, Preview):
            self._preview = order
        elif isinstance(order, Tape):
            if self._recorder:
                self._recorder.close()
            path, started_at = order.path, order.started_at
            self._recorder = Recorder(path, started_at, self._apart) if path else None
        elif self._darkroom:
            self._darkroom.clips.append(order)

    def reports(self, frames: Iterable[Frame]) -> Iterator[Report]:
        try:
            for frame in frames:
                self._times.append(frame.t)
                yield self._see(frame)
                if self._darkroom:  # after the report, which a call may be waiting for
                    self._darkroom.see(frame.t, cropped(frame.picture, self._aim.box))
                if self._recorder:
                    self._recorder.see(frame)
        finally:
            self.obey(Tape(None))
        yield Report(self._t, observed(self._watcher.finish(), self._aim.spelling), self._t + 1)

    def _see(self, frame: Frame) -> Report:
        watcher, aim, t = self._watcher, self._aim, frame.t
        self._t = t
        if slam := self._slam:
            seen = [spelt(each, aim.spelling) for each in slam.see(frame)]
            return Report(t, seen, slam.complete, news=self._previewed(frame, slam.card))
        before, events = watcher.pile.before, watcher.see(frame)
        top = watcher.pile.top
        news = self._previewed(frame, top.outline if top else None)
        fresh = [e for e in events if e.event == "flip" and e.t > self._aimed_at + ALREADY_THERE]
        if aim.lessons and top and fresh:
            news += filter(None, [self._learners[aim.lessons].learn(top, before)])
        seen = observed(events, aim.spelling)
        return Report(t, seen, watcher.complete, watcher.pile.touched_at, news)

    def _previewed(self, frame: Frame, card: Outline | None) -> list[Learnt | Sighting]:
        due = frame.t - self._previewed_at >= PREVIEWS_APART
        if not self._darkroom or not self._preview.path or not due:
            return []
        self._previewed_at, (rows, columns) = frame.t, frame.picture.shape[:2]
        self._darkroom.preview(frame.picture, self._preview.path)
        advised = advice(cropped(frame.picture, self._aim.box), card)
        return [Sighting((columns, rows), advised, round(SECOND / max(1, self._apart)))]
