"""The pile as it was last seen at rest, and how a later frame differs from that."""

import cmath
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from slapref.core.pictures import Picture
from slapref.vision.detect.finder import CHANGE, LiveDetection, Memory, Outline
from slapref.vision.detect.views import FINDER_PX, count, eroded, grown
from slapref.vision.read.reading import Reading
from slapref.vision.track.evidence import Change, Pose

PILE = 1.9  # times the top card's outline; cards within that are of its pile


def is_same_print(now: LiveDetection, then: LiveDetection | Memory, where: Picture) -> bool:
    """Whether the print at a mask, so far as both show it, lies just as it did."""
    where = where & now.clear & then.clear
    if now.window != then.window or count(where) < 60:
        return False
    agreement, changed = now.difference(then, where)
    return agreement > 0.93 or (agreement > 0.85 and changed < 0.03)


def is_still(now: LiveDetection, last: LiveDetection, where: Picture) -> bool:
    """Whether the print at a mask has not moved since the last frame."""
    if now.window != last.window or count(where := where & now.clear & last.clear) < 60:
        return False
    agreement, changed = now.difference(last, where)
    return agreement > 0.92 and changed < 0.02


@dataclass(frozen=True, eq=False)
class Top:
    reading: Reading
    outline: Outline
    detection: LiveDetection
    memory: Memory

    @cached_property
    def mask(self) -> Picture:
        return self.detection.window.mask(self.outline.points)

    @cached_property
    def face(self) -> Picture:
        """The part of it that was in plain view, less its edge."""
        face: Picture = eroded(self.mask, 2) & self.detection.clear
        return face

    @cached_property
    def pile(self) -> Picture:
        """The pixels at which it and the cards around it lay."""
        centre = self.outline.centre
        near = self.detection.window.mask(centre + PILE * (self.outline.points - centre))
        pile: Picture = eroded(self.mask | (near & self.memory.cards), 1)
        return pile

    @property
    def pose(self) -> Pose:
        return pose_of(self.outline, self.reading)

    def share(self, mask: Picture) -> float:
        """Return a mask's area, in cards."""
        return count(mask) * (self.detection.window.side / FINDER_PX / self.outline.size) ** 2

    def showing(self, detection: LiveDetection, beside: Picture | None = None) -> float:
        """Return how much of its face is in view and unmoved, or 0 if anything of it differs."""
        face = self.face if beside is None else self.face & ~grown(beside, 2)
        same = is_same_print(detection, self.detection, face)
        return self.share(face & detection.clear) if same else 0

    def bared(self, detection: LiveDetection, cards: Picture) -> tuple[float, float]:
        """Return the shares of the pile's place that show the table, and that show cards."""
        seen, whole = self.pile & detection.clear, max(1, count(self.pile))
        return count(seen & ~cards) / whole, count(seen & cards) / whole

    def change(self, now: LiveDetection, card: Outline) -> Change:
        """Measure how the pile differs, now that `card` lies on it or beside it."""
        then = self.memory
        if now.window != then.window:
            now = LiveDetection(now.picture, then.window, self.memory)
        mask, clear = now.window.mask(card.points), now.clear & then.clear
        beside = clear & self.pile & ~grown(mask, 2)
        strength, moved = np.abs(then.detail), np.abs(now.detail - then.detail)
        printed = beside & (strength > CHANGE / 2)
        kept = printed & (moved < strength / 2)
        return Change(
            gained=self.share(clear & now.cards & ~grown(then.cards, 1)),
            lost=self.share(clear & self.pile & ~grown(now.cards, 1)),
            overlap=self.share(mask & self.mask),
            top_beside=self.share(kept & self.mask),
            pile_beside=self.share(kept),
            pile_shifted=self.share(printed & ~kept),
            same_print=now.difference(then, mask & clear)[0] if count(mask & clear) > 60 else 0,
        )


def pose_of(outline: Outline, reading: Reading) -> Pose:
    """Return a card's pose. A reader starts its outline at the same place on every such card."""
    angle = cmath.phase(complex(*outline.points[0]) - outline.at) if reading.outline else None
    return Pose(outline.at, outline.size, angle)
