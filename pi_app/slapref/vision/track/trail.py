"""The evidence that gathers between one resting top card and the next.

A card that looks like the last one may be its twin, the same card nudged, or the same card with a
penalty slid under it. The final frame may not tell them apart, but the frames on the way do: a
nudge brings no further card, and a penalty card never hides the old one. A twin does both.
"""

from dataclasses import dataclass, field

import cv2
import numpy as np

from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.pictures import Picture
from slapref.vision.detect.finder import Detection, Outline
from slapref.vision.detect.views import carried, count, grown
from slapref.vision.track.evidence import Motion
from slapref.vision.track.top import SAME, Fit, Top

OVER = 0.65  # cards from its resting place at which a card is over the pile
NEARLY_THERE = 0.5  # cards from the top card
GLIDE = 150 * MS  # the longest that a moving card goes without the finder
MOVING = 0.6  # agreement with the frame before
HAND = 40  # pixels of a window; fewer are no hand
MEMORY = 2 * SECOND
LEAP = 80 * MS
SUDDEN = 180 * MS  # quicker than fingers turn a card that lies flat


@dataclass
class Trail:
    fit: Fit = field(default_factory=Fit)
    path: list[tuple[int, Outline]] = field(default_factory=list)  # of whatever card is moving
    face: Picture | None = None  # where it was last seen, less the hand that held it
    arrived_at: int = -NEVER  # when a further card was last seen
    arrived_from: complex = 0  # and in which direction
    unmoved_at: int = -NEVER  # when the top card was last seen where it lay
    pile: Picture | None = None  # where cards may have lain before
    handled: bool = False  # a hand was seen
    broken: bool = False  # the top card was lost from plain view
    covered: bool = False  # and a further card had come by then
    hidden_at: int | None = None  # when that first happened; the card may go on to miss the pile
    in_view_at: int = -NEVER  # when the moving card was last in plain view
    touched_at: int | None = None  # when an empty hand came down on the top card
    hand: list[complex] = field(default_factory=list)  # the directions that a hand was seen in
    peaks: dict[str, float] = field(default_factory=dict)  # of the measures in `Motion`

    @property
    def since(self) -> int:
        """When whatever is moving first hid the top card, or came over the place where it is."""
        shown = self.shown_at(self.path[-1][1]) if self.path else None
        return min((t for t in (shown, self.hidden_at) if t is not None), default=NEVER)

    def note(self, detection: Detection, top: Top | None) -> None:
        """Keep the highest of what is measured in every frame."""
        self.handled = self.handled or count(detection.hand) > HAND
        self._peak(hand=float(detection.hand.mean()) * 4 * self.handled)
        if top:
            self._peak(
                bared=top.share(top.known & detection.clear & ~detection.cards),
                hidden=top.share(top.known & detection.hand),
                travel=top.in_cards(abs(self.fit.shift)),
            )

    def _peak(self, **measures: float) -> None:
        self.peaks |= {name: max(self.peaks.get(name, 0), now) for name, now in measures.items()}

    def motion(self, landed: int | None) -> Motion:
        sudden = landed is not None and self.is_sudden(landed)
        return Motion(**self.peaks, broken=self.broken, covered=self.covered, sudden=sudden)

    def arrived(self, t: int) -> bool:
        return self.covered or t - self.arrived_at < MEMORY

    def is_sudden(self, landed: int) -> bool:
        """Whether the top card never moved, and a moment later its picture lay another way."""
        unfollowed = self.broken and self.handled and not self.fit.moved
        return unfollowed and landed - self.unmoved_at < SUDDEN

    def is_gliding(self, t: int, detection: Detection, last: Detection, top: Top) -> bool:
        """Whether a card covers the pile and is still moving, so the finder need not run."""
        brought = self.covered and len(self.hand) >= 2
        if not brought or self.face is None or detection.window != last.window:
            return False
        since, outline = self.path[-1] if self.path else (-NEVER, top.outline)
        above = t - since < GLIDE and top.outline.distance(outline) < NEARLY_THERE
        return above and detection.agreement(last, self.face) < MOVING

    def find(self, detection: Detection, top: Top) -> Fit:
        fit = top.find(detection, self.fit, search=not self.covered)
        if fit.agreement > 0.7 and fit.visible > 0.3:
            self.fit = fit
        return fit

    def weigh(
        self, t: int, detection: Detection, top: Top, fit: Fit, newcomer: Outline | None
    ) -> None:
        if fit.agreement > 0.9 and fit.visible > 0.5 and not fit.moved and not self.broken:
            self.unmoved_at = t
        slapped = top.share(top.known & detection.hand) > 0.35 and not top.detection.hand.any()
        if slapped and self.touched_at is None:
            self.touched_at = t
        if self.covered and not fit.whole:
            return
        pile = top.pile if self.pile is None else self.pile
        if fit.whole and not fit.moved:  # a hand that has left shows whether it hid cards
            pile = self.pile = pile & (grown(detection.cards, 2) | ~detection.clear | top.mask)
        pile = pile | top.carried_along(pile, self.fit)
        beyond = detection.cards & detection.clear & ~pile
        further = top.share(beyond)
        # A pile is pushed away from a card that comes; a twin's print seems to leap towards it.
        leapt = t - min(self.unmoved_at, self.arrived_at) < LEAP and abs(fit.shift) > 4
        self.covered |= leapt and (fit.shift * self.arrived_from.conjugate()).real > 0
        self._peak(beyond=further)
        if fit.agreement > SAME and fit.visible > 0.4 and further > 0.12:
            self._peak(further=further)
            self.arrived_at, self.arrived_from = t, top.direction_of(beyond)
            self.covered &= fit.moved  # or else it only passed over, and is still in sight
        place = top.carried_along(top.known, self.fit) & detection.clear & detection.cards
        if fit.whole or top.share(place) < 0.2:
            return
        self.broken |= fit.agreement < SAME
        if newcomer and not self.fit.moved and (further > 0.08 or self.arrived(t)):
            # Half on: the old print has gone from under it, and is unmoved beside it.
            mask = detection.window.mask(newcomer.points)
            under, beside = place & mask, place & ~grown(mask, 2)
            self.covered = (
                min(top.share(under), top.share(beside)) > 0.12
                and detection.agreement(top.detection, beside) > 0.9
                and detection.agreement(top.detection, under) < 0.6
            )
            # A card with little print hides little.
            self.covered |= self.arrived(t) and top.share(under) > 0.25 and fit.agreement < 0.85
        self.covered |= self.arrived(t) and fit.agreement < 0.75

    def follow(self, t: int, detection: Detection, outline: Outline) -> None:
        self.path = [*self.path[-90:], (t, outline)]
        self.face = detection.window.mask(outline.points) & detection.clear
        if (self.covered or (self.broken and self.arrived(t))) and self.hidden_at is None:
            self.hidden_at = t
        hand = cv2.moments(detection.hand.view(np.uint8))
        if hand["m00"] > 60 and len(self.hand) < 8:
            card = carried(detection.window.from_picture, outline.centre[None])[0]
            self.hand.append(complex(hand["m10"], hand["m01"]) / hand["m00"] - complex(*card))

    def shown_at(self, outline: Outline) -> int | None:
        """Return when the card that is now at `outline` came over that place."""
        return next((t for t, seen in self.path if outline.distance(seen) < OVER), None)

    def bearing(self) -> float | None:
        """Return where the hand came from, in degrees clockwise from the top of the picture."""
        total = sum(self.hand)
        if len(self.hand) < 2 or abs(total) < 0.85 * sum(map(abs, self.hand)):  # two hands, perhaps
            return None
        return float(np.degrees(np.angle(total * 1j)) % 360)
