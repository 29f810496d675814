"""Reads the cards of a taught deck: shortlist by rings, overlay, then settle look-alikes.

Look-alikes are pictures that differ little, as Munchers do by one corner digit. A patch whose ink
is only paler or darker does not count against a match. One that shows something else is forgiven if
the rest is plain, but never on a Muncher or beside a look-alike, where it may be what tells cards
apart.
"""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from slapref.vision.detect.finder import Detection, Outline
from slapref.vision.detect.views import Matrix, carried, scaling
from slapref.vision.read.lone_card import lone_card
from slapref.vision.read.matching import (
    PATCH,
    Cutout,
    Overlay,
    aligned,
    in_pixels,
    overlaid,
    squared_gap,
)
from slapref.vision.read.reading import Reading
from slapref.vision.read.rings import Guess, Rings

ALIKE = 0.8
TINT = 0.16

SHORTLIST = 5
CLOSE = 0.1  # in the rings' score: a picture this near the best may be the right one
NEAR = 0.2  # one this near may be a look-alike, if the finder's outline is poor
RIVAL = 0.07  # or this near, if the card is cut out exactly
FEW = 4  # kinds, which it is quicker to compare than to cut the card out again
MOST_GUESSES = 40
PAIR = 0.6  # the score of two pictures that are worth laying on each other
GOOD = 0.75  # a score that needs no wider search
FAIR = 0.5  # one that is worth a try before it
REACH = 4  # steps each way that the wider search moves the centre

LIKE = 0.84
WORST = 1.0
SEEN = 0.6
STROKES = 0.45
SLIGHT = 0.6  # a worst patch that needs no closer look
REDRAWN, OTHER_NUMBER = 0.35, 0.55  # shares of a patch's print that differ
PLAIN, PLAIN_STROKES = 0.93, 0.8  # of a card on which one patch is forgiven

CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 24, endpoint=False)).view(float).reshape(-1, 2)


def is_rival(rival: Overlay, overlay: Overlay) -> bool:
    return rival.tint <= TINT and rival.likeness >= overlay.likeness - 0.15


def beats(overlay: Overlay, rival: Overlay) -> bool:
    """Whether `overlay` fits better than `rival`, where their two pictures differ most."""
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
        self._pictures = list(pictures)
        self._spectra = [picture.spectra() for _, picture in pictures]
        self._rings = Rings(self._spectra)
        self._pairs: dict[tuple[int, int], Matrix | None] = {}
        self._last: Outline | None = None  # a fixed camera sees every card at one size

    @property
    def kinds(self) -> set[str]:
        return {kind for kind, _ in self._pictures}

    def read(self, detection: Detection, outline: Outline, thorough: bool = False) -> Reading:
        card = Cutout.of(detection, outline)
        guesses = self._guesses(card)
        if guesses[0].score > FAIR and (
            quick := self._best(detection, card, guesses, self._fits(card, guesses[:1]))
        ):
            return quick
        card, guesses = self._searched(detection, outline, card, guesses, thorough)
        for _ in range(2):
            fits = self._fits(card, guesses[:SHORTLIST])
            if reading := self._best(detection, card, guesses, fits):
                return reading
            if not fits or fits[0][1].likeness < 0.6 or not thorough:
                break
            # Even the wrong picture of a deck finds the card's edges better than the finder did.
            card = Cutout.of(detection, fits[0][1].outline)
            guesses = self._guesses(card)
        return Reading()

    def learn(self, kind: str, view: Cutout) -> bool:
        """Add a picture unless it could be of another kind, and return whether it was added."""
        fits = self._fits(view, self._guesses(view))
        own = [fit for picture, fit in fits if self._pictures[picture][0] == kind]
        for picture, rival in fits:
            alike = self._pictures[picture][0] != kind and rival.likeness > ALIKE
            beaten = (not is_rival(rival, fit) or beats(fit, rival) for fit in own)
            if alike and rival.tint < TINT and not any(beaten):
                return False
        self._pictures.append((kind, view))
        self._spectra.append(view.spectra())
        self._rings = Rings(self._spectra)
        return True

    def _guesses(self, card: Cutout) -> list[Guess]:
        return self._rings.guesses(card.nearby_spectra, MOST_GUESSES, NEAR)

    def _best(
        self, detection: Detection, card: Cutout, guesses: list[Guess],
        fits: list[tuple[int, Overlay]],
    ) -> Reading | None:  # fmt: skip
        for picture, overlay in fits:
            if not resembles(overlay):
                continue
            kind, others = self._pictures[picture][0], [guess.picture for guess in guesses]
            plain = patch_doubt(overlay) < 1
            if plain and len({self._pictures[other][0] for other in others}) > FEW:
                others = self._likeliest(Cutout.of(detection, overlay.outline), picture)
            compared = self._rivals(card, picture, others, dict(fits))
            rivals = [rival for rival in compared if is_rival(rival, overlay)]
            if is_right(overlay, kind, rivals):
                self._last = overlay.outline
                return Reading(kind, confidence(overlay), overlay.outline, by_detail=bool(rivals))
        return None

    def _likeliest(self, card: Cutout, picture: int) -> list[int]:
        """Return the pictures that suit an exactly cut card at least nearly as well as this."""
        scores = {g.picture: g.score for g in self._rings.guesses(card.spectra(), MOST_GUESSES)}
        return [other for other, score in scores.items() if score > scores.get(picture, 0) - RIVAL]

    def _rivals(
        self, card: Cutout, picture: int, others: list[int], fits: dict[int, Overlay]
    ) -> Iterator[Overlay]:
        """Lay on the card the first of `others` of each other kind."""
        compared = {self._pictures[picture][0]}
        for other in others:
            kind, theirs = self._pictures[other]
            if kind in compared:
                continue
            if other in fits:
                compared.add(kind)
                yield fits[other]
            elif (matrix := self._laid_on(picture, other)) is not None:
                compared.add(kind)
                yield Overlay(card, theirs, fits[picture].matrix @ matrix)

    def _laid_on(self, picture: int, other: int) -> Matrix | None:
        """Return the matrix that lays one picture on another, if they have enough in common.

        It is found when first needed, since doing so for every pair would slow a deck's opening.
        """
        if (picture, other) not in self._pairs:
            ours, theirs = self._pictures[picture][1], self._pictures[other][1]
            (guess,) = Rings([self._spectra[other]]).guesses(ours.nearby_spectra, 1)
            alike = guess.score > PAIR
            self._pairs[picture, other] = aligned(ours, theirs, in_pixels(guess)) if alike else None
        return self._pairs[picture, other]

    def scan(self, detection: Detection) -> list[Reading]:
        """Read a lone card by its edge, and circles as wide as the pile holds, around its rim."""
        depth = cv2.distanceTransform(detection.cards.view(np.uint8), cv2.DIST_L2, 3)
        to_picture = detection.window.to_picture
        readings: list[Reading] = []
        if lone := lone_card(detection.picture):
            close_up = Detection(detection.picture, lone.window(2.1))
            readings.append(self.read(close_up, lone))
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
            guesses = self._guesses(card)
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


def resembles(overlay: Overlay) -> bool:
    """Whether a card is like a picture as a whole, whatever one patch of it shows."""
    return (
        overlay.likeness > LIKE
        and overlay.tint < TINT
        and overlay.seen > SEEN
        and overlay.strokes > STROKES
    )


def patch_doubt(overlay: Overlay) -> float:
    """Return how far the worst patch is from fitting. At 1 or more it shows something else."""
    if overlay.worst < SLIGHT:
        return overlay.worst / WORST
    return min(overlay.worst / WORST, float(overlay.redrawn.max()) / REDRAWN)


def is_right(overlay: Overlay, kind: str, rivals: list[Overlay]) -> bool:
    """Whether a card that resembles a picture is of its kind.

    A patch that shows something else is forgiven, unless that is how cards of its sort differ.
    """
    plain, muncher = patch_doubt(overlay) < 1, kind.startswith("muncher-")
    if not plain and (muncher or not fits_elsewhere(overlay)):
        return False
    if rivals:
        return plain and all(beats(overlay, each) for each in rivals)
    # No other Muncher was taught to compare it with, so it may have another number.
    return not (muncher and overlay.worst > SLIGHT and overlay.redrawn.max() > OTHER_NUMBER)


def fits_elsewhere(overlay: Overlay) -> bool:
    """Whether a card fits plainly around its worst patch, which holds few of its lines."""
    if overlay.strokes < PLAIN_STROKES:
        return False
    around = overlay.around_worst
    unfit = (cv2.blur(overlay.misfit * around, PATCH) > WORST) & (overlay.redrawn > REDRAWN)
    return bool(1 - overlay.misfit[around].mean() / 2 > PLAIN and not unfit.any())


def confidence(overlay: Overlay) -> float:
    """Return from 1 down to 0.9, as the match nears whichever limit is closest."""
    nearest = max(
        (1 - overlay.likeness) / (1 - LIKE), patch_doubt(overlay), (1 - overlay.seen) / (1 - SEEN)
    )
    return 1 - 0.1 * min(nearest, 0.99) ** 6
