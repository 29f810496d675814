"""Cards and hands as keyframes, so that they can be filmed at any frame rate.

Places are complex numbers, in card lengths from the middle of the pile. Times are seconds.
"""

import math
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from slapref.core.pictures import Picture

Easing = Callable[[float], float]


def smoothly(share: float) -> float:
    return share * share * (3 - 2 * share)


def slowing(share: float) -> float:
    return 1 - (1 - share) ** 2


def speeding(share: float) -> float:
    return share**2


class Art:
    """A BGRA picture of `px` pixels to a card length, which is placed by its `anchor` pixel."""

    def __init__(self, picture: Picture, px: float, anchor: complex | None = None) -> None:
        self.px = px
        self.anchor = complex(*picture.shape[1::-1]) / 2 if anchor is None else anchor
        premultiplied = np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGBA2mRGBA))
        self.pyramid = [premultiplied]
        for _ in range(3):
            half = cv2.resize(self.pyramid[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            self.pyramid.append(half)


@dataclass(frozen=True)
class Pose:
    art: Art
    at: complex
    angle: float = 0
    height: float = 0
    order: float = 0  # higher is drawn later
    back: Art | None = None
    turned: float = 0  # from 0, face up, to 1, face down
    axis: float = 0  # the direction in which it turns over


def between(start: Pose, end: Pose, share: float) -> Pose:
    """Interpolate two poses. What cannot change by degrees is the end's throughout."""
    return replace(
        end,
        at=start.at + (end.at - start.at) * share,
        angle=start.angle + (end.angle - start.angle) * share,
        height=start.height + (end.height - start.height) * share,
        turned=start.turned + (end.turned - start.turned) * share,
    )


class Track:
    """The poses of one thing, which exists from `start` until `end`."""

    def __init__(self, start: float, pose: Pose) -> None:
        self.start, self.end = start, math.inf
        self._times, self._poses = [start], [pose]
        self._easings: list[Easing] = [smoothly]

    @property
    def last(self) -> Pose:
        return self._poses[-1]

    def pose(self, t: float) -> Pose:
        n = bisect_right(self._times, t)
        if n in (0, len(self._times)):
            return self._poses[max(0, n - 1)]
        start, end = self._poses[n - 1 : n + 1]
        if start is end:
            return start
        share = (t - self._times[n - 1]) / (self._times[n] - self._times[n - 1])
        return between(start, end, self._easings[n](share))

    def move(self, start: float, end: float, pose: Pose, easing: Easing = smoothly) -> None:
        """Go to a pose, breaking off whatever was under way or planned at `start`."""
        now, n = self.pose(start), bisect_right(self._times, start)
        so_far = self._easings[n] if n < len(self._times) else smoothly
        self._times[n:], self._poses[n:] = [start, end], [now, pose]
        self._easings[n:] = [so_far, easing]
