"""Reads every face-up card in one photograph, counting each once by a vote of many readings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from slapref.core.observations import BACK
from slapref.core.pictures import Picture
from slapref.vision.detect.finder import Detection, Outline, Window, closer, piles
from slapref.vision.detect.views import FINDER_PX, carried, turning
from slapref.vision.read.reading import Reader, Reading

SAME_PLACE = 0.6  # the share of a card that two readings have in common, if they are of one card
SAME_RANK = 0.25  # the same, if they agree: twins that overlap so far count as one
TAKEN = 0.6  # the share of a reading that may lie on surer cards
SURE = 0.99

FILLED = 0.7  # the share of a pose that must lie on unread card

ZOOMS = (1.6, 1.15, 0.7, 0.42, 0.25)  # a window's side, in lengths of the picture
AROUND = 3.6  # a window's side, in cards, once their size is known
TRIES = 3  # close-ups of a guess
PATIENCE = 4  # guesses at one place
POSES = 10  # in a window


@dataclass(frozen=True)
class Vote:
    reading: Reading
    outline: Outline

    @property
    def name(self) -> str | None:
        return self.reading.rank or self.reading.card

    @property
    def weight(self) -> float:
        return float(-np.log10(1.0001 - self.reading.confidence))


def shared(one: Outline, other: Outline) -> float:
    """Return the share of the smaller outline that lies within the larger."""
    if one.distance(other) * one.size > one.size + other.size:
        return 0
    hulls = [cv2.convexHull(each.points.astype(np.float32)) for each in (one, other)]
    return cv2.intersectConvexConvex(hulls[0], hulls[1])[0] / min(one.size, other.size) ** 2


def weight(group: Sequence[Vote]) -> float:
    return sum(vote.weight for vote in group)


def grouped(votes: Sequence[Vote]) -> list[list[Vote]]:
    """Group the votes for one rank in one place: the best group first, and its surest vote."""
    groups: list[list[Vote]] = []
    for new in sorted(votes, key=lambda each: -each.weight):
        for group in groups:
            if group[0].name == new.name and shared(group[0].outline, new.outline) > SAME_RANK:
                group.append(new)
                break
        else:
            groups.append([new])
    return sorted(groups, key=weight, reverse=True)


def commonest(group: Sequence[Vote]) -> Vote:
    """Return the surest vote for the suit that has most weight."""
    return max(
        group, key=lambda one: weight([s for s in group if s.reading.card == one.reading.card])
    )


def settled(votes: Sequence[Vote]) -> list[Vote]:
    """Return the cards that were read often or surely enough, with no near rival."""
    groups = grouped(votes)
    cards: list[Vote] = []
    for place, group in enumerate(groups):
        best = group[0]
        rivals = [
            weight(other)
            for other in groups[place + 1 :]
            if shared(other[0].outline, best.outline) > SAME_PLACE
        ]
        taken = sum(shared(other[0].outline, best.outline) for other in groups[:place])
        proven = len(group) > 1 or best.reading.confidence > SURE
        if proven and taken < TAKEN and weight(group) > 2 * max(rivals, default=0):
            cards.append(commonest(group))
    return cards


def gaps(detection: Detection, known: Sequence[Outline], like: Outline, most: int) -> list[Outline]:
    """Return poses of the card `like`, those that best fill a corner of what is unread first."""
    unread = detection.cards.copy()
    for outline in known:
        unread &= ~detection.window.mask(outline.points)
    corners = like.corners()
    across, down = np.linalg.norm(corners[1:3] - corners[:2], axis=1)
    width, length = (
        max(3, round(side * FINDER_PX / detection.window.side)) for side in (across, down)
    )
    if unread.sum() < FILLED * width * length:
        return []
    level = carried(
        turning(-np.arctan2(*(corners[1] - corners[0])[::-1])), like.points - like.centre
    )
    step = max(3, width // 3) | 1
    poses = []
    for angle, turned, to_picture in detection.window.turns(unread):
        inside = cv2.blur(turned, (width, length), borderType=cv2.BORDER_CONSTANT)
        around = cv2.blur(turned, (width + 8, length + 8), borderType=cv2.BORDER_CONSTANT)
        fit = (inside - 0.5 * around) * (inside > FILLED)
        peaks = (fit > 0) & (fit == cv2.dilate(fit, np.ones((step, step), np.uint8)))
        spots = {(y // step, x // step): (x, y) for y, x in np.argwhere(peaks)}  # plateaus
        for x, y in spots.values():
            centre = carried(to_picture, np.array([[x + 0.5, y + 0.5]]))
            poses.append((fit[y, x], carried(turning(-angle), level) + centre))
    return [Outline(points) for _, points in sorted(poses, key=lambda pose: -pose[0])[:most]]


def tiles(picture: Picture, side: float) -> Iterator[Detection]:
    """Yield detections that cover the picture, each half over the next."""
    rows, columns = (
        np.linspace(0.4 * side, extent - 0.4 * side, int(np.ceil(2 * extent / side - 0.6)))
        if extent > 0.9 * side
        else np.array([extent / 2])
        for extent in picture.shape[:2]
    )
    for y in rows:
        for x in columns:
            yield Detection(picture, Window(x, y, side))


class Spread:
    """The cards that have been read so far in one photograph."""

    def __init__(self, picture: Picture, reader: Reader) -> None:
        self._picture, self._reader = picture, reader
        self._votes: list[Vote] = []
        self._tried: list[Outline] = []
        self.cards: list[Vote] = []

    def follow(self, detection: Detection) -> None:
        """Read the cards that the finder picks out."""
        for guess in detection.tops:
            tried = sum(alike(guess, other) for other in self._tried)
            if tried < PATIENCE and not self._known(guess):
                self._tried.append(guess)
                self._inspect(guess, tried * TRIES)

    def fill(self, detection: Detection) -> None:
        """Read the cards that the finder runs together, taking each to be like its neighbour."""
        middle = np.array([detection.window.x, detection.window.y])
        count = 0
        while count < len(self.cards):  # each card that is read leaves a better gap for the next
            count = len(self.cards)
            known = [card.outline for card in self.cards]
            like = min(known, key=lambda outline: float(np.linalg.norm(outline.centre - middle)))
            for pose in gaps(detection, known, like, POSES):
                if not self._known(pose):
                    self._confirm(self._reader.read(detection, pose))

    def scan(self, detection: Detection) -> None:
        for reading in self._reader.scan(detection):
            self._note(reading)

    def _known(self, guess: Outline) -> bool:
        return any(
            card.reading.confidence > SURE
            and guess.size < 1.25 * card.outline.size
            and shared(guess, card.outline) > 0.75
            for card in self.cards
        )

    def _inspect(self, guess: Outline, first: int) -> None:
        for attempt in range(first, first + TRIES):
            if found := closer(self._picture, guess, attempt):
                if self._known(found[1]):
                    continue
                reading = self._reader.read(*found, thorough=attempt == 0)
                self._confirm(reading)
                if reading.card == BACK or self._known(guess):
                    return

    def _confirm(self, reading: Reading) -> None:
        if self._note(reading) and reading.outline:
            detection = Detection(self._picture, reading.outline.window(2.1))
            self._note(self._reader.read(detection, reading.outline))

    def _note(self, reading: Reading) -> bool:
        if reading.card in (None, BACK) or not reading.outline:
            return False
        self._votes.append(Vote(reading, reading.outline))
        self.cards = settled(self._votes)
        return True


def alike(one: Outline, other: Outline) -> bool:
    return one.distance(other) < 0.3 and 0.75 < one.size / other.size < 1.33


def read_spread(picture: Picture, reader: Reader) -> list[Reading]:
    """Read every face-up card, from left to right, leaving out those that are unsure."""
    spread, length = Spread(picture, reader), max(picture.shape[:2])
    for zoom in ZOOMS:
        if zoom * length >= FINDER_PX or zoom > 1:
            for detection in tiles(picture, zoom * length):
                spread.follow(detection)
    if not spread.cards:
        for detection in piles(picture):
            spread.scan(detection)
    if spread.cards:
        size = float(np.median([card.outline.size for card in spread.cards]))
        for detection in tiles(picture, max(AROUND * size, FINDER_PX)):
            spread.follow(detection)
            spread.fill(detection)
    return [card.reading for card in sorted(spread.cards, key=lambda card: card.outline.centre[0])]
