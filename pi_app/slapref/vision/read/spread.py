"""Reads every face-up card in one photograph."""

from collections.abc import Iterator

import numpy as np

from slapref.core.observations import BACK
from slapref.core.pictures import Picture
from slapref.vision.detect.finder import Detection, Outline, Window, closer, piles
from slapref.vision.detect.views import FINDER_PX
from slapref.vision.read.gaps import gaps
from slapref.vision.read.reading import Reader, Reading
from slapref.vision.read.votes import SURE, Vote, settled, shared

ZOOMS = (1.6, 1.15, 0.7, 0.42, 0.25)  # a window's side, in lengths of the picture
AROUND = 3.6  # a window's side, in cards, once their size is known
TRIES = 3  # close-ups of a guess
PATIENCE = 4  # guesses at one place
POSES = 10  # in a window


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
