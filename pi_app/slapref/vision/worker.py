"""Turns frames into reports, and keeps the previews, clips and videos that the host asks for."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import cv2

from slapref.core.clock import MS, NEVER, SECOND, DeviceTime
from slapref.core.observations import (
    NO_CARD,
    Clear,
    Flip,
    Layout,
    Named,
    Observation,
    Seat,
    TakeBack,
    Top,
)
from slapref.devices.camera.frames import Frame
from slapref.vision.advice import advice, is_mirrored
from slapref.vision.clips import ClipWriter, Recorder
from slapref.vision.decks.deck_file import open_reader
from slapref.vision.decks.learning import Learner, NullReader
from slapref.vision.decks.named_views import ViewLearner
from slapref.vision.detect.finder import Outline
from slapref.vision.mat import Mat
from slapref.vision.messages import (
    CameraStatus,
    Clip,
    Crop,
    Expect,
    LearnView,
    Mirroring,
    News,
    Preview,
    Racing,
    RecordCommand,
    Report,
    VisionCommand,
    WatchConfig,
)
from slapref.vision.read.reading import Reader
from slapref.vision.read.taught import TaughtReader
from slapref.vision.track.decoder import PileEvent
from slapref.vision.track.history import Priors
from slapref.vision.track.metering import Meter
from slapref.vision.track.pile import Pace
from slapref.vision.track.watcher import LEISURELY, Watcher, cropped

# Nobody slaps within 170 ms of a card, so it may be read for that much longer than a call waits.
TAKING_TURNS, RACING = Pace(170 * MS, 340 * MS), Pace(330 * MS, 330 * MS, racing=True)
PREVIEWS_APART = 200 * MS
MIRROR_CHECKS_APART = SECOND
METERING = 3 * SECOND  # enough to correct the exposure a few times, and then to focus
ALREADY_THERE = SECOND  # a card seen this soon after teaching begins is left from before


def observed(events: list[PileEvent], mat: Mat | None) -> Iterator[Observation[int]]:
    for event in events:
        match event.event:
            case "flip" if mat:
                seat = None if event.bearing is None else mat.seat_at(event.bearing, event.pile)
                player = None if seat is None else Seat(seat)
                yield Flip(event.t, event.card, player, event.pile, event.sure, event.unseen)
            case "flip":
                rival = None if event.sure else NO_CARD
                yield Flip(event.t, event.card, rival=rival, bearing=event.bearing)
            case "card" if event.card:
                yield Top(event.t, event.pile, event.card) if mat else Named(event.t, event.card)
            case "take-back":
                yield TakeBack(event.t, event.pile)
            case "clear":
                yield Clear(event.t, event.pile)


def watcher_for(config: WatchConfig, reader: Reader, meter: Meter | None = None) -> Watcher:
    pace = RACING if config.mat else TAKING_TURNS if config.deck else LEISURELY
    priors = Priors(config.twins, take_backs=config.mat is not None)
    return Watcher(reader, config.box, config.mat, pace, priors, meter)


def metered(frames: Iterator[Frame], box: Crop | None) -> Iterator[Frame]:
    """Yield a camera's frames from when it has been set for the cards, as it would be in a game."""
    watcher, until = Watcher(NullReader(), box), NEVER
    for frame in frames:
        until = min(until, frame.t + METERING)
        if frame.settings and frame.t < until:
            watcher.see(frame)
        else:
            yield frame


def spelt(seen: Observation[int], spelling: Callable[[str], str]) -> Observation[DeviceTime]:
    if isinstance(seen, Layout):
        seen = replace(seen, faces=tuple(card and spelling(card) for card in seen.faces))
    if isinstance(seen, Flip | Named | Top) and seen.card:
        seen = replace(seen, card=spelling(seen.card))
    return seen.at(DeviceTime(seen.t))


class VisionWorker:
    def __init__(self, config: WatchConfig) -> None:
        self._learners: dict[Path, Learner] = {}
        self._t, self._previewed_at, self._preview = DeviceTime(0), -NEVER, Preview(None)
        self._mirror_checked_at, self._complete = -NEVER, 0
        self._recorder: Recorder | None = None
        self._views: ViewLearner | None = None
        self._times: deque[int] = deque(maxlen=60)
        self._expected: deque[Expect] = deque()
        self._meter = Meter()  # what it knows of the table outlasts a game
        self._configure(config)
        self._clips = ClipWriter()

    @property
    def _apart(self) -> int:
        """The mean time between frames."""
        times = self._times
        return (times[-1] - times[0]) // (len(times) - 1) if len(times) > 1 else NEVER

    def _configure(self, config: WatchConfig) -> None:
        if self._views:  # the deck may be about to be opened again
            self._views.close()
        self._reader = reader = open_reader(config.deck) if config.deck else NullReader()
        self._config, self._configured_at = config, self._t
        self._watcher = watcher_for(config, reader, self._meter)
        self._views = None
        if config.deck and isinstance(reader, TaughtReader) and not config.mat:
            self._views = ViewLearner(config.deck, reader, config.spelling)
        if config.lessons and config.lessons not in self._learners:
            self._learners = {config.lessons: Learner(config.lessons)}

    def obey(self, command: VisionCommand) -> None:
        match command:
            case WatchConfig():
                self._configure(command)
            case Expect():
                self._expected.append(command)
            case Racing(on):
                self._meter.racing = on
            case Preview():
                self._preview = command
            case Clip():
                self._clips.wanted.append(command)
            case LearnView() if self._views:
                self._views.learn(command)
            case RecordCommand(path, started_at):
                if self._recorder:
                    self._recorder.close()
                self._recorder = Recorder(path, started_at, self._apart) if path else None

    def reports(self, frames: Iterable[Frame]) -> Iterator[Report]:
        for captured in frames:
            frame = captured
            if self._config.mirrored:
                frame = replace(captured, picture=cv2.flip(captured.picture, 1))
            self._t = DeviceTime(frame.t)
            self._times.append(frame.t)
            yield self._see(frame)
            # After the report, which a call may be waiting for.
            self._clips.see(frame.t, cropped(frame.picture, self._config.box))
            if self._recorder:
                self._recorder.see(frame)
        self.obey(RecordCommand(None))
        yield self._report(self._watcher.finish(), self._t + 1)

    def close(self) -> None:
        self.obey(RecordCommand(None))
        self._clips.close()
        if self._views:
            self._views.close()

    def _report(self, events: list[PileEvent], complete: int) -> Report:
        watcher, promised, self._complete = self._watcher, self._complete, complete
        # A call may have been made since a card seemed to come, so it counts from no earlier.
        events = [replace(event, t=max(event.t, promised)) for event in events]
        seen = [*observed(events, self._config.mat), *watcher.layouts]
        observations = [spelt(each, self._config.spelling) for each in seen]
        return Report(self._t, observations, complete, watcher.touched_at)

    def _see(self, frame: Frame) -> Report:
        watcher, lessons = self._watcher, self._config.lessons
        while self._expected and self._expected[0].t <= frame.t:
            watcher.priors = replace(watcher.priors, due=self._expected.popleft().due)
        before, events = watcher.memory, watcher.see(frame)
        top, since = watcher.top, self._configured_at + ALREADY_THERE
        news = self._previewed(frame, top.outline if top else None)
        report = self._report(events, watcher.complete)
        flips: list[int] = [each.t for each in report.observations if isinstance(each, Flip)]
        if self._views:
            self._views.see(top, flips, before)
        if lessons:
            flipped = any(t > since for t in flips)
            news += filter(None, [self._learners[lessons].see(top, flipped, before)])
        return replace(report, news=news)

    def _previewed(self, frame: Frame, card: Outline | None) -> list[News]:
        if not self._preview.path or frame.t - self._previewed_at < PREVIEWS_APART:
            return []
        self._previewed_at, (rows, columns) = frame.t, frame.picture.shape[:2]
        self._clips.preview(frame.picture, self._preview.path)
        picture, fps = cropped(frame.picture, self._config.box), round(SECOND / max(1, self._apart))
        troubles = advice(picture, card, frame.settings)
        news: list[News] = [CameraStatus((columns, rows), troubles, fps)]
        if card and self._config.deck and frame.t - self._mirror_checked_at >= MIRROR_CHECKS_APART:
            self._mirror_checked_at = frame.t
            if is_mirrored(picture, card, self._reader):
                news.append(Mirroring(not self._config.mirrored, columns))
        return news
