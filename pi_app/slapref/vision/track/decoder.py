"""Decides what the evidence means: a flip, a pick-up, or nothing.

It remembers the whole pile, so it knows a card that is uncovered or put back. A pile that goes may
have been picked up or only lifted, and both explanations are kept until one is ruled out.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.observations import Due
from slapref.vision.track.evidence import Bare, Bump, Evidence, Sighting
from slapref.vision.track.weighing import (
    Card,
    Features,
    features_of,
    fitted_chance,
    is_unchanged,
    namesake,
    never_left,
)

LIKELY = {"other": 0.5, "twin": 0.6}  # twins are commoner in the fitted games than in real ones
SURE = 0.8  # a flip that is less likely than this is marked unsure
# How long a pile may be away before it counts as picked up: with no hand in view, and at most.
PATIENCE = {
    None: (400 * MS, 2500 * MS),
    Due.PENALTY: (4 * SECOND, 6 * SECOND),
    Due.PICK_UP: (100 * MS, SECOND),
}

Chance = Callable[[str, Features, Sighting], float]


@dataclass(frozen=True)
class PileEvent:
    t: int
    event: str  # flip, card (names the last flip, which was unread), clear or bump
    card: str | None = None
    confidence: float = 0
    bearing: float | None = None
    sure: bool = True  # that there was a flip at all


class Decoder:
    def __init__(self, chance: Chance = fitted_chance) -> None:
        self.due: Due | None = None
        self._chance, self._began = chance, NEVER
        self._pile: list[Card] = []  # bottom first
        self._last: Card | None = None  # that was sighted, whether or not it is in the pile
        self._gone: Bare | None = None  # its `now` is when the hands left
        self._held: PileEvent | None = None  # a penalty card, if the pile comes back onto it
        self._events: list[PileEvent] = []

    def decide(self, now: int, evidence: list[Evidence]) -> list[PileEvent]:
        self._began = min(self._began, now)
        for each in evidence:
            match each:
                case Sighting():
                    self._sighted(each)
                case Bare() if self._pile and (not self._gone or self._gone.hands or each.hands):
                    self._gone = replace(each, t=self._gone.t if self._gone else each.t)
                    self._held = None  # it has gone too
                case Bump():
                    self._events.append(PileEvent(each.t, "bump"))
        unattended, longest = PATIENCE[self.due]
        if (since := self._held or self._gone) and now - since.t >= longest:
            self._pile_stays_away()
        gone = self._gone
        if gone and not self._held and not gone.hands and now - gone.now >= unattended:
            self._pile_stays_away()
        events, self._events = self._events, []
        return events

    def _pile_stays_away(self) -> None:
        if self._gone and self._pile:
            self._events.append(PileEvent(self._gone.t, "clear"))
            self._pile = []
        if self._held and self._last:
            self._events.append(self._held)
            self._pile.append(self._last)
        self._gone = self._held = None

    def _sighted(self, seen: Sighting) -> None:
        last = self._last
        if last and seen.last:
            last.move(seen.last, seen.t)
        if last and (seen.alike or (is_unchanged(seen) and not last.name)):
            if is_unchanged(seen) or not self._is_flip("twin", seen):
                self._same_card(last, seen)
        elif back := self._come_back(seen):
            self._gone, self._held, self._last = None, None, back
            self._same_card(back, seen)
        else:
            if self._held and seen.card:  # a lift lays down one card, not two
                self._pile_stays_away()
            if never_left(seen, self._pile) or not self._is_flip("other", seen):
                self._pass_over(seen)

    @property
    def _top(self) -> Card | None:
        return self._pile[-1] if self._pile else None

    def _come_back(self, seen: Sighting) -> Card | None:
        """Return the card that this is, if it is back after the pile went or another showed."""
        top, last = self._top, self._last
        if top and seen.card and seen.card == top.name and (self._gone or last is not top):
            return top
        return last if self._gone and seen.card and last and not last.name else None

    def _was_lifted(self, seen: Sighting) -> bool:
        return bool(self._gone) or seen.motion.bared > 0.5

    def _is_flip(self, case: str, seen: Sighting) -> bool:
        """Weigh a sighting and, if it is a flip, report it."""
        chance = self._chance(case, features_of(seen, self._pile, bool(self._gone)), seen)
        is_new = seen.card and case == "other" and not namesake(seen, self._pile)
        if self.due == Due.PENALTY:
            chance = 0 if self._was_lifted(seen) else chance
        elif is_new and self.due == Due.PICK_UP:
            chance = 1  # nobody lifts a pile that has been won
        elif is_new and not self._was_lifted(seen):
            chance = max(chance, LIKELY[case])  # it can have come no other way
        clutter = not seen.card and seen.t <= self._began  # such as a sheet of paper
        if chance < LIKELY[case] or clutter or (case == "twin" and not seen.motion.card_came):
            return False
        self._pile_stays_away()
        self._last = Card.of(seen)
        self._pile.append(self._last)
        self._events.append(flip_of(seen, chance >= SURE))
        return True

    def _same_card(self, card: Card, seen: Sighting) -> None:
        card.move(seen.pose, seen.t)
        if seen.card and not card.name:
            card.name = seen.card
            if card is self._top:
                self._events.append(PileEvent(seen.t, "card", seen.card, seen.confidence))
            elif not namesake(seen, self._pile):
                self._held = flip_of(replace(seen, t=card.t), False)

    def _pass_over(self, seen: Sighting) -> None:
        """Take a card for one that was uncovered, for a penalty card, or for no card at all."""
        older = namesake(seen, self._pile)
        a_penalty = self._was_lifted(seen) and self.due != Due.PICK_UP
        may_be_new = seen.card and (not older or a_penalty)
        self._last = older or Card.of(seen)
        self._held = flip_of(seen, False) if may_be_new else None


def flip_of(seen: Sighting, sure: bool) -> PileEvent:
    return PileEvent(seen.t, "flip", seen.card, seen.confidence, seen.bearing, sure)
