"""Draws tracks on the table, and redraws only what has moved."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from family.table import DISTANCE, SIZE, Table
from family.tracks import Pose, Track
from slapref.core.pictures import Picture
from slapref.vision.detect.views import UNIT_CARD, Matrix, carried, scaling, turning, warped

Layer = tuple[Pose, complex]  # and how far it moves during the exposure, in card lengths
SHADOW = 0.3  # of the light


@dataclass(frozen=True)
class Patch:
    """A layer as pixels: what is under it is multiplied by `through`, and `colour` is added."""

    area: tuple[slice, slice]
    colour: Picture
    through: Picture

    def draw(self, page: Picture) -> None:
        under = page[self.area]
        cv2.multiply(under, self.through, under, 1 / 255)
        cv2.add(under, self.colour, under)


def placing(pose: Pose) -> Matrix:
    """Return the matrix from card lengths about a thing's anchor to the table."""
    narrowed = scaling(max(0.03, abs(math.cos(math.pi * pose.turned))), 1)
    nearer = DISTANCE / (DISTANCE - pose.height)
    place = scaling(nearer, nearer, pose.at.real, pose.at.imag)
    matrix: Matrix = place @ turning(pose.axis) @ narrowed @ turning(pose.angle - pose.axis)
    return matrix


def streaked(picture: Picture, streak: Picture) -> Picture:
    half = min(4, round(float(np.hypot(*streak)) / 2))
    if not half:
        return picture
    x, y = np.rint(streak / np.hypot(*streak) * half).astype(int).tolist()
    kernel = np.zeros((2 * half + 1,) * 2, np.float32)
    cv2.line(kernel, (half - x, half - y), (half + x, half + y), 1)
    return cv2.filter2D(picture, -1, kernel / kernel.sum())


def patch_of(layer: Layer, view: Matrix) -> Patch | None:
    """Warp, blur and shadow a layer. Return None if it is out of sight."""
    pose, moved = layer
    art = pose.back if pose.back and pose.turned > 0.5 else pose.art
    matrix = (
        view
        @ placing(pose)
        @ scaling(1 / art.px)
        @ scaling(1, 1, -art.anchor.real, -art.anchor.imag)
    )
    rows, columns = art.pyramid[0].shape[:2]
    # An arm that reaches behind a tilted camera is cut short.
    while (matrix[2] @ [[columns, columns], [0, rows], [1, 1]]).min() < 0.3 and columns > 1:
        columns //= 2
    corners = carried(matrix, UNIT_CARD * (columns, rows))
    card_px = float(np.hypot(*view[0, :2]))
    streak = view[:2, :2] @ (moved.real, moved.imag)
    fall = 1 + pose.height * card_px * 0.15
    margin = 2 * fall + min(20, np.hypot(*streak) / 2) + 2
    left, top = np.maximum(corners.min(axis=0) - margin, 0).astype(int).tolist()
    right, bottom = np.minimum(corners.max(axis=0) + margin, SIZE).astype(int).tolist()
    if right - left < 4 or bottom - top < 4:
        return None

    # What is blurred by motion is drawn coarsely, which is much quicker.
    shrink = 1 if np.hypot(*streak) < 5 else 2 if np.hypot(*streak) < 16 else 4
    level = int(np.clip(math.log2(art.px * shrink / card_px) + 0.3, 0, len(art.pyramid) - 1))
    size = (right - left, bottom - top)
    small = (-(-size[0] // shrink), -(-size[1] // shrink))
    matrix = scaling(small[0] / size[0], small[1] / size[1]) @ scaling(1, 1, -left, -top) @ matrix
    picture = warped(art.pyramid[level], matrix @ scaling(2**level), small, (0, 0, 0, 0))
    picture = streaked(picture, streak / shrink)
    alpha, soft = cv2.extractChannel(picture, 3), max(1, round(fall / shrink))
    shadow = cv2.blur(alpha, (2 * soft + 1,) * 2, anchor=(2 * soft, 2 * soft - soft // 2))
    lit = cv2.convertScaleAbs(shadow, alpha=-SHADOW, beta=255)
    through = cv2.multiply(cv2.bitwise_not(alpha), lit, scale=1 / 255)
    colour = cv2.cvtColor(picture, cv2.COLOR_BGRA2BGR)
    if shrink > 1:
        colour, through = cv2.resize(colour, size), cv2.resize(through, size)
    return Patch(np.s_[top:bottom, left:right], colour, cv2.cvtColor(through, cv2.COLOR_GRAY2BGR))


class Scene:
    """Gives the picture at each time, in order. It is the same object while nothing moves."""

    def __init__(self, table: Table, tracks: list[Track], exposure: float) -> None:
        self._table, self._exposure = table, exposure
        self._coming = sorted(tracks, key=lambda track: -track.start)
        self._present: list[Track] = []
        self._patches: dict[Layer, Patch | None] = {}
        self._page = table.picture
        self._still: tuple[list[Patch], Picture] = ([], table.picture)  # the lowest patches, drawn
        self._shown: list[Patch] = []

    def picture(self, t: float) -> Picture:
        known = self._patches
        self._patches = {
            layer: known[layer] if layer in known else patch_of(layer, self._table.view)
            for layer in self._layers(t)
        }
        shown = [patch for patch in self._patches.values() if patch]
        same = shared_start(shown, self._shown)
        if not same == len(shown) == len(self._shown):
            self._page = self._drawn(shown[:same]).copy()
            for patch in shown[same:]:
                patch.draw(self._page)
        self._shown = shown
        return self._page

    def _layers(self, t: float) -> list[Layer]:
        while self._coming and self._coming[-1].start <= t:
            self._present.append(self._coming.pop())
        self._present = [track for track in self._present if t < track.end]
        poses = [(track.pose(t), track.pose(t - self._exposure)) for track in self._present]
        return sorted(
            ((now, now.at - was.at) for now, was in poses), key=lambda layer: layer[0].order
        )

    def _drawn(self, patches: list[Patch]) -> Picture:
        drawn, page = self._still
        if shared_start(patches, drawn) < len(drawn):
            drawn, page = [], self._table.picture
        if len(patches) > len(drawn):
            page = page.copy()
        for patch in patches[len(drawn) :]:
            patch.draw(page)
        self._still = (patches, page)
        return page


def shared_start(these: list[Patch], those: list[Patch]) -> int:
    """Return how many patches the two lists have in common before they differ."""
    pairs = enumerate(zip(these, those, strict=False))
    return next((n for n, (a, b) in pairs if a is not b), min(len(these), len(those)))
