"""Adds to a taught deck the camera's view of an unread card, once a player has named it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from slapref.core.errors import BadInputError
from slapref.core.log import logged
from slapref.vision.decks import catalog
from slapref.vision.decks.deck_file import Lesson, encoded, lesson_from
from slapref.vision.decks.learning import outlined
from slapref.vision.detect.finder import Memory
from slapref.vision.detect.views import count
from slapref.vision.messages import LearnView
from slapref.vision.read.matching import Cutout
from slapref.vision.read.taught import TaughtReader
from slapref.vision.track.top import Top

IN_VIEW = 0.95  # of a card, or a finger would be learnt with it


class ViewLearner:
    def __init__(self, deck: str, reader: TaughtReader, spelling: Callable[[str], str]) -> None:
        self._deck, self._reader, self._spelling = deck, reader, spelling
        self._flip: tuple[int, Memory | None] = (0, None)  # its time, and the pile before it
        self._unread: tuple[int, Memory | None, Top] | None = None
        self._writer = ThreadPoolExecutor(1)  # so that no frame waits for the disk

    def see(self, top: Top | None, flips: list[int], before: Memory | None) -> None:
        """Keep the latest view of the latest unread card, given a frame's flips."""
        if flips:
            self._flip = (flips[-1], before)
        if top and not top.reading.card:
            self._unread = (*self._flip, top)

    def learn(self, named: LearnView) -> None:
        kind = next((k for k in self._reader.kinds if self._spelling(k) == named.card), None)
        if not kind or not self._unread or self._unread[0] != named.t:
            return
        _, before, top = self._unread
        outline = outlined(top, before)
        seen = Cutout.of(top.detection, outline)
        if count(seen.card & seen.clear) < IN_VIEW * count(seen.card):
            return
        lesson = replace(lesson_from(kind, top.detection.picture, outline), learnt=True)
        if self._reader.learn(kind, lesson.cutout()):
            self._writer.submit(self._store, lesson)

    def close(self) -> None:
        self._writer.shutdown()

    def _store(self, lesson: Lesson) -> None:
        with logged(BadInputError):
            catalog.add_view(self._deck, *encoded(lesson))
