"""Learns a deck as it is flipped under the camera: keeps each card, and says which are equal."""

from pathlib import Path

import cv2
import numpy as np

from slapref.core.log import logged
from slapref.core.pictures import Picture
from slapref.vision.decks import draft_files
from slapref.vision.decks.catalog import MAX_PICTURES
from slapref.vision.decks.deck_file import Lesson, encoded, lesson_from
from slapref.vision.detect.finder import Detection, Memory, Outline, closer
from slapref.vision.detect.views import filled
from slapref.vision.messages import Learnt
from slapref.vision.read.matching import Cutout, Overlay, in_pixels, overlaid
from slapref.vision.read.reading import Reading
from slapref.vision.read.rings import Rings
from slapref.vision.track.top import Top

VOTES = 7
COMPARED, NEAR = 14, 0.15  # earlier cards, and how near the best they must score
ALIKE = 0.88
# One camera in one light sees equal cards far more alike than reading has to allow for.
EQUAL, EQUAL_WORST = 0.9, 0.45


class NullReader:
    """A reader that knows no card, used while a deck is being learnt."""

    def read(self, detection: Detection, outline: Outline, thorough: bool = False) -> Reading:
        return Reading()

    def scan(self, detection: Detection) -> list[Reading]:
        return []


def outlined(top: Top, before: Memory | None) -> Outline:
    """Outline the top card by a vote of close-ups, since one may take in a card beneath."""
    picture = top.detection.picture
    close_ups = (closer(picture, top.outline, attempt, before) for attempt in range(VOTES))
    outlines = [top.outline, *(found[1] for found in close_ups if found)]
    votes = np.mean([filled(outline.points, picture.shape) for outline in outlines], axis=0)
    card = (cv2.blur(votes, (11, 11)) > 0.35).view(np.uint8)
    contours, _ = cv2.findContours(card, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    edge = max(contours, key=cv2.contourArea, default=None)
    if edge is None or cv2.contourArea(edge) < 0.4 * top.outline.size**2:
        return top.outline
    return Outline(cv2.approxPolyDP(edge, 0.8, True)[:, 0] + 0.5)


class Learner:
    def __init__(self, folder: Path) -> None:
        """Go on from the cards that are in the folder, as those of a deck that is mended are."""
        self._folder = folder
        self._cards: list[Cutout] = []
        with logged(OSError):  # the folder goes when teaching is started again
            self._cards = [learnt(folder, n).cutout() for n in range(draft_files.count(folder))]
        self._spectra: list[Picture] = [card.spectra() for card in self._cards]
        self._covered: Memory | None = None  # the pile, before a card that is yet to be learnt

    def see(self, top: Top | None, flipped: bool, before: Memory | None) -> Learnt | None:
        """Learn the card that was last flipped, once it has come to rest."""
        if flipped:
            self._covered = before
        if not top or not self._covered or top.outline is self._covered.top:
            return None
        before, self._covered = self._covered, None
        return self._learn(top, before)

    def _learn(self, top: Top, before: Memory | None) -> Learnt | None:
        number = len(self._cards)
        if number >= MAX_PICTURES:
            return None
        lesson = lesson_from("", top.detection.picture, outlined(top, before))
        card, equals, resembles = lesson.cutout(), [], []
        guesses = Rings(self._spectra).guesses(card.spectra(2), COMPARED, NEAR) if number else []
        for guess in guesses:
            overlay = overlaid(card, self._cards[guess.picture], in_pixels(guess))
            if overlay and is_equal(overlay, card):
                equals.append(guess.picture)
            elif overlay and overlay.likeness > ALIKE:
                resembles.append(guess.picture)
        entry, png = encoded(lesson)
        with logged(OSError):
            draft_files.write(self._folder, number, png, entry.outline)
            self._cards.append(card)
            self._spectra.append(card.spectra())
            return Learnt(self._folder, number, equals, resembles)
        return None


def is_equal(overlay: Overlay, card: Cutout) -> bool:
    """Whether two cards match, away from their edges, which may take in some of the pile."""
    worst = cv2.blur(overlay.misfit * card.inside, (7, 7)).max()
    return overlay.likeness > EQUAL and bool(worst < EQUAL_WORST)


def learnt(folder: Path, card: int) -> Lesson:
    entry, png = draft_files.read(folder, card)
    picture = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)
    assert picture is not None
    return Lesson(entry.kind, picture, Outline(np.array(entry.outline, float)))
