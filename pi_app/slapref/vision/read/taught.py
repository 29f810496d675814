"""Reads the cards of a taught deck: shortlist by rings, overlay, then settle look-alikes.

Look-alikes are pictures that differ little, as Munchers do by one corner digit.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from slapref.vision.detect.finder import Detection, Outline
from slapref.vision.detect.views import Matrix, carried, scaling
from slapref.vision.read.matching import Cutout, Overlay, in_pixels, overlaid, squared_gap
from slapref.vision.read.reading import Reading
from slapref.vision.read.rings import Guess, Rings

ALIKE = 0.8
NEAREST = 8  # pictures that are compared with each
TINT = 0.16

SHORTLIST = 5
CLOSE = 0.1  # in the rings' score: a picture this near the best may be the right one
GOOD = 0.75  # a score that needs no wider search
FAIR = 0.5  # one that is worth a try before it
REACH = 4  # steps each way that the wider search moves the centre

LIKE = 0.84
WORST = 1.0
SEEN = 0.6
STROKES = 0.45

CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 24, endpoint=False)).view(float).reshape(-1, 2)


@dataclass(frozen=True)
class Lookalike:
    picture: int
    matrix: Matrix  # lays it on the picture that it resembles


def lookalikes(pictures: Sequence[tuple[str, Cutout]], rings: Rings, of: int) -> list[Lookalike]:
    """Return the pictures of other kinds that resemble picture `of`.

    The taught pictures are compared, so a finger on a played card cannot hide a rival.
    """
    kind, ours = pictures[of]
    guesses = rings.guesses(ours.spectra(1), len(pictures))
    others = [guess for guess in guesses if pictures[guess.picture][0] != kind]
    found = []
    for guess in (guess for guess in others[:NEAREST] if guess.score > 0.7):
        overlay = overlaid(ours, pictures[guess.picture][1], in_pixels(guess))
        if overlay and overlay.likeness > ALIKE and overlay.tint < TINT:
            found.append(Lookalike(guess.picture, overlay.matrix))
    return found


def beats(overlay: Overlay, rival: Overlay) -> bool:
    """Whether `overlay` fits better than `rival`, where their two pictures differ most."""
    if rival.tint > TINT or rival.likeness < overlay.likeness - 0.15:
        return True
    apart = squared_gap(overlay.laid, rival.laid) / overlay.contrast**2
    seen = apart * (overlay.shared & rival.shared).astype(np.float32)
    patches = cv2.blur(seen, (7, 7))
    printed = squared_gap(overlay.printed, rival.printed) * (overlay.whole & rival.whole)
    in_view = cv2.blur(printed * overlay.shared, (7, 7)).max()
    if patches.max() < 0.25 or in_view < 0.4 * cv2.blur(printed, (7, 7)).max():
        return False  # what tells them apart cannot be seen
    spot = patches > 0.4 * patches.max()
    ours, theirs = overlay.misfit[spot].mean(), rival.misfit[spot].mean()
    return bool(ours < 0.5 * theirs and ours < 0.6 * seen[spot].mean())


class TaughtReader:
    def __init__(self, pictures: Sequence[tuple[str, Cutout]]) -> None:
        self._pictures = pictures
        self._rings = Rings([picture.spectra() for _, picture in pictures])
        self._lookalikes = [lookalikes(pictures, self._rings, n) for n in range(len(pictures))]
        self._last: Outline | None = None  # a fixed camera sees every card at one size

    def read(self, detection: Detection, outline: Outline, thorough: bool = False) -> Reading:
        card = Cutout.of(detection, outline)
        guesses = self._rings.guesses(card.spectra(1), SHORTLIST)
        if guesses[0].score > FAIR and (quick := self._best(card, self._fits(card, guesses[:1]))):
            return quick
        card, guesses = self._searched(detection, outline, card, guesses, thorough)
        for _ in range(2):
            fits = self._fits(card, guesses)
            if reading := self._best(card, fits):
                return reading
            if not fits or fits[0][1].likeness < 0.6 or not thorough:
                break
            # Even the wrong picture of a deck finds the card's edges better than the finder did.
            card = Cutout.of(detection, fits[0][1].outline)
            guesses = self._rings.guesses(card.spectra(1), SHORTLIST)
        return Reading()

    def _best(self, card: Cutout, fits: list[tuple[int, Overlay]]) -> Reading | None:
        for picture, overlay in fits:
            if is_match(overlay) and all(
                beats(overlay, rival) for rival in self._rivals(card, picture, dict(fits))
            ):
                self._last = overlay.outline
                return Reading(self._pictures[picture][0], confidence(overlay), overlay.outline)
        return None

    def _rivals(self, card: Cutout, picture: int, fits: dict[int, Overlay]) -> Iterator[Overlay]:
        kind = self._pictures[picture][0]
        yield from (fit for other, fit in fits.items() if self._pictures[other][0] != kind)
        for like in self._lookalikes[picture]:
            if like.picture not in fits:
                matrix = fits[picture].matrix @ like.matrix
                yield Overlay(card, self._pictures[like.picture][1], matrix)

    def scan(self, detection: Detection) -> list[Reading]:
        """Read circles as wide as the pile will hold, around its rim."""
        depth = cv2.distanceTransform(detection.cards.view(np.uint8), cv2.DIST_L2, 3)
        to_picture = np.linalg.inv(detection.window.from_picture)
        readings: list[Reading] = []
        for share in (0.95, 0.8):
            radius = share * float(depth.max())
            free = depth >= max(radius, 6)
            while free.any() and len(readings) < 8:
                y, x = np.argwhere(free)[0]
                rim = Outline(carried(to_picture, CIRCLE * radius / share**0.3 + (x, y)))
                readings.append(self.read(detection, rim, thorough=True))
                cv2.circle(free.view(np.uint8), (int(x), int(y)), int(radius * 0.5) + 1, 0, -1)
        return readings

    def _searched(
        self,
        detection: Detection,
        outline: Outline,
        card: Cutout,
        guesses: list[Guess],
        thorough: bool,
    ) -> tuple[Cutout, list[Guess]]:
        posed = None
        for shape in self._shapes(outline, thorough):
            if guesses[0].score > GOOD:
                break
            wide = Cutout.of(detection, shape)
            found = self._rings.best(wide.spectra(REACH))
            if found.score > guesses[0].score + 0.03:
                guesses = [found]
                posed = wide.outline_of(self._pictures[found.picture][1], in_pixels(found))
        if posed:
            card = Cutout.of(detection, posed)
            guesses = self._rings.guesses(card.spectra(1), SHORTLIST)
        return card, guesses

    def _shapes(self, outline: Outline, thorough: bool) -> Iterator[Outline]:
        """Yield outlines to try, since the finder's may take in too much or too little."""
        last = self._last
        if last and 0.7 < last.size / outline.size < 1.4:
            yield Outline(last.points + outline.centre - last.centre)
            yield resized(outline, last.size / outline.size)
        else:
            yield outline
        if thorough:
            even = Outline(CIRCLE * outline.size / np.sqrt(np.pi) + outline.centre)
            for times in (1, 0.9, 1.1, 0.8, 1.22):
                yield resized(outline, times)
                yield resized(even, times)

    def _fits(self, card: Cutout, guesses: list[Guess]) -> list[tuple[int, Overlay]]:
        fits = []
        for guess in guesses:
            if guess.score > max(0.3, guesses[0].score - CLOSE):
                overlay = overlaid(card, self._pictures[guess.picture][1], in_pixels(guess))
                if overlay:
                    fits.append((guess.picture, overlay))
        return sorted(fits, key=lambda fit: -fit[1].likeness)


def resized(outline: Outline, times: float) -> Outline:
    return Outline(carried(scaling(times, None, *outline.centre * (1 - times)), outline.points))


def confidence(overlay: Overlay) -> float:
    """Return from 1 down to 0.9, as the match nears whichever limit is closest."""
    nearest = max(
        (1 - overlay.likeness) / (1 - LIKE), overlay.worst / WORST, (1 - overlay.seen) / (1 - SEEN)
    )
    return 1 - 0.1 * nearest**6


def is_match(overlay: Overlay) -> bool:
    return (
        overlay.likeness > LIKE
        and overlay.worst < WORST
        and overlay.tint < TINT
        and overlay.seen > SEEN
        and overlay.strokes > STROKES
    )
