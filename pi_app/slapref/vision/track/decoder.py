"""Decides what the evidence means: a flip, a take-back, a pick-up, or nothing.

It remembers the whole pile, so it knows a card that is uncovered or put back. Each sighting is
weighed at once, since a call may be waiting. Two explanations stay open after that. A pile that
goes may have been picked up or only lifted. And a strange card that seemed to be no flip, such as
a penalty, is weighed again if it stays, and once more if a flip covers it.
"""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import zip_longest

from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.observations import BACK, Due
from slapref.vision.read.reading import are_alike
from slapref.vision.track.evidence import Bare, Evidence, Sighting
from slapref.vision.track.features import Features, features_of, in_hindsight
from slapref.vision.track.history import NO_HAND, Card, PileHistory, Priors
from slapref.vision.track.weighing import fitted_chance

LIKELY, SURE, CERTAIN = 0.4, 0.75, 0.95  # chances of a flip. An unsure one costs only a question.
# How long a pile may be away before it counts as picked up: with no hand in view, and at most.
PATIENCE = {
    None: (400 * MS, 2500 * MS),
    Due.PENALTY: (4 * SECOND, 6 * SECOND),
    Due.PICK_UP: (100 * MS, SECOND),
}
CARRIED = 0.6  # cards from its place
BARE = 0.75  # of the pile's place
STAYED = 900 * MS  # long enough for a penalty card beside the pile to have gone under it
HIDDEN = 215 * MS  # long enough for a card to have landed unseen under the next
FLYING = 0.2  # cards a frame
PLAINLY = 0.3  # the length of a way that names a side

Chance = Callable[[Features, Sighting], float]


@dataclass(frozen=True)
class PileEvent:
    t: int
    event: str  # flip, card (names the last flip, which was unread), take-back, clear or bump
    card: str | None = None
    confidence: float = 0
    bearing: float | None = None  # where it came from, in degrees clockwise from the top
    sure: bool = True  # that there was such a flip
    unseen: int = 0  # how many cards may have landed just before it, while the pile was hidden
    pile: int = 0


@dataclass
class Stray:
    """A card that is not the top one, and seemed to be no flip."""

    seen: Sighting
    features: Features
    stayed: bool = False  # and has been weighed again for that


def is_misread_in_the_air(seen: Sighting, following: Sighting) -> bool:
    """Whether a card that was still flying is the one that lands a frame or two later."""
    flying = not seen.approach.rested and seen.approach.speed > FLYING
    return flying and following.t - seen.t < 80 * MS and not are_alike(seen.card, following.card)


def is_relit(top: Card, seen: Sighting) -> bool:
    """Whether this is the top card, which looks new only because the camera was corrected."""
    return seen.relit and (top.name == seen.card or None in (top.name, seen.card))


class Decoder:
    def __init__(self, chance: Chance = fitted_chance) -> None:
        self._chance, self._history = chance, PileHistory()
        self._stray: Stray | None = None
        self._events: list[PileEvent] = []

    def decide(self, now: int, evidence: list[Evidence], priors: Priors) -> list[PileEvent]:
        history = self._history
        if priors.due != history.priors.due:
            history.due_at = now
        history.priors = priors
        for each, following in zip_longest(evidence, evidence[1:]):
            if isinstance(each, Bare):
                self._bared(each)
                continue
            if isinstance(following, Sighting) and is_misread_in_the_air(each, following):
                continue
            taken = each.change.bared > BARE and each.change.pile_beside < 0.05
            if self._is_a_lead(each):
                self._bared(Bare(each.t - 1, each.t, hands=True))
                self._flip(each, SURE)
                continue
            if each.card and taken and not history.gone:  # too briefly for that to be reported
                self._bared(Bare(each.t - 1, each.t, hands=True))
            self._sighted(each, following.t if following else NEVER)
        self._run_timers(now)
        events, self._events = self._events, []
        return events

    def _is_a_lead(self, seen: Sighting) -> bool:
        """Whether a card has been brought to where a won pile lay. Print can hide that it went."""
        history, change = self._history, seen.change
        went = change.bared > 0.5 and change.pile_beside < 0.1 and seen.approach.inward > 0.25
        other = history.top and seen.card not in (None, BACK, history.top.name)
        return bool(history.priors.due == Due.PICK_UP and went and other)

    def _run_timers(self, now: int) -> None:
        stray = self._stray
        if stray and not stray.stayed and now - stray.seen.t >= STAYED:
            stray.stayed = True
            self._weigh_stray(covered=False)
        if gone := self._history.gone:
            unattended, longest = PATIENCE[self._history.priors.due]
            left = not self._stray and not gone.hands and now - gone.now >= unattended
            if left or now - gone.t >= longest:
                self._weigh_stray(covered=True)
                self._picked_up()

    def _bared(self, bare: Bare) -> None:
        history, gone = self._history, self._history.gone
        history.note(bare)
        self._stray = self._stray if gone else None  # it has gone with the pile
        if history.cards and (not gone or gone.hands or bare.hands):
            history.gone = replace(bare, t=gone.t if gone else bare.t)

    def _picked_up(self) -> None:
        """Settle that the pile, if it is out of sight, was picked up."""
        if gone := self._history.gone:
            self._events.append(PileEvent(gone.t, "clear"))
            self._history.change(gone.t, [])
            self._stray = None

    def _sighted(self, seen: Sighting, next_at: int) -> None:
        history = self._history
        if seen.card == BACK:
            history.note(seen)
            return
        if (top := history.top) and (self._has_landed(top, seen) or is_relit(top, seen)):
            history.note(seen)
            self._seen_again(top, seen)
            return
        if self._was_under_a_hand(seen) and history.gone:
            seen, history.gone = replace(seen, t=history.gone.t), None
        features = features_of(seen, history, next_at)
        chance = self._chance(features, seen)
        history.note(seen)
        lifted = history.gone and history.priors.due != Due.PICK_UP
        if chance < self._enough(seen) or (lifted and features["top_name"]):  # then it is back
            self._explain(seen, features)
            return
        if self._stray and self._stray.seen.card != seen.card:
            self._weigh_stray(covered=True)
        self._flip(seen, chance)

    def _has_landed(self, top: Card, seen: Sighting) -> bool:
        """Whether this is the card that was counted in the air, too lately for another's turn."""
        history = self._history
        lately = not top.rested and 0 <= seen.t - history.changed_at < HIDDEN
        return lately and top.name in (None, seen.card) and not history.priors.take_backs

    def _was_under_a_hand(self, seen: Sighting) -> bool:
        """Whether a pile that seemed to go has only been moved, by the hand that has just left."""
        gone, way = self._history.gone, seen.approach
        uncovered = gone and seen.t - gone.now < HIDDEN and way.rested and way.flight < 0.2
        unexpected = not self._history.priors.due and not self._stray
        return bool(seen.card and uncovered and unexpected and seen.change.bared < BARE)

    def _enough(self, seen: Sighting) -> float:
        """Return the chance that makes a flip. The first card of a pile can wait for more news."""
        return SURE if self._history.gone or not (self._history.cards or seen.card) else LIKELY

    def _weigh_stray(self, covered: bool) -> None:
        if stray := self._stray:
            features = in_hindsight(stray.seen, stray.features, self._history, covered)
            chance = self._chance(features, stray.seen)
            if chance >= (LIKELY if covered else self._enough(stray.seen)):
                self._flip(stray.seen, chance)

    def _flip(self, seen: Sighting, chance: float) -> None:
        alone = bool(seen.card) and not self._history.cards  # so it cannot be an old card
        if not self._penalty_came(seen):
            self._picked_up()
        history, way, self._stray = self._history, seen.came_from, None
        if history.top and history.top.name == seen.card and not history.priors.twins:
            seen = replace(seen, card=None, confidence=0)  # it was misread
        unseen, sure = seen.unseen_for // HIDDEN, alone or chance >= SURE
        if history.priors.take_backs:  # being sure only lets a card be called illegal
            sure = chance >= CERTAIN and seen.t - history.changed_at >= HIDDEN // 2
            unseen = max(unseen, history.strangers(seen))
        history.change(seen.t, [*history.cards, Card.of(seen)])
        bearing = math.degrees(cmath.phase(way * 1j)) % 360 if abs(way) > PLAINLY else None
        flip = PileEvent(seen.t, "flip", seen.card, seen.confidence, bearing, sure, unseen)
        self._events.append(flip)

    def _penalty_came(self, flip: Sighting) -> bool:
        """Whether a penalty is due and another card has come, so the pile was only lifted."""
        history = self._history
        before = [e for e in history.since if isinstance(e, Sighting) and e.t < flip.t]
        others = [e for e in before if e.track != flip.track and e.card != flip.card]
        return history.priors.due == Due.PENALTY and any(e.approach.new_mean > 0.5 for e in others)

    def _explain(self, seen: Sighting, features: Features) -> None:
        """Take a card that is no flip for the top one, an older one, a stray or nothing."""
        history = self._history
        top, old = history.top, history.namesake(seen)
        on_top = seen.change.overlap > 0.3 or not seen.last
        if known := history.followed(seen):
            self._seen_again(known, seen)
            return
        if not seen.approach.rested or not (seen.card or (on_top and not history.gone)):
            return
        if top and (old is top or (not old and on_top and not (top.name and seen.card))):
            self._seen_again(top, seen)
        elif history.priors.take_backs and seen.card and on_top:
            self._uncovered(seen, old)
        elif seen.card and not (self._stray and self._stray.seen.card == seen.card):
            self._stray = Stray(seen, features)

    def _seen_again(self, card: Card, seen: Sighting) -> None:
        history, change = self._history, seen.change
        moved = seen.last and seen.pose.distance(seen.last) > 0.06 and change.same_print < 0.6
        if moved and change.hand < NO_HAND and not self._stray:
            self._events.append(PileEvent(seen.t, "bump"))  # a pile does not move by itself
        card.move(seen)
        if history.priors.due != Due.PICK_UP or card.pose.distance(card.home) < CARRIED:
            history.gone = None
        if seen.card and not card.name and all(seen.card != c.name for c in self._only_ones):
            card.name, card.confidence = seen.card, seen.confidence
            if card is history.top:
                self._events.append(PileEvent(seen.t, "card", seen.card, seen.confidence))

    @property
    def _only_ones(self) -> list[Card]:
        """The card under the top one, if it can have no twin."""
        return [] if self._history.priors.twins else self._history.cards[-2:-1]

    def _uncovered(self, seen: Sighting, old: Card | None) -> None:
        """Take back the cards that lay on one. If it is unknown, it landed unread or unseen."""
        cards = self._history.cards
        if not old and len(cards) > 1 and not cards[-2].name:
            old = cards[-2]
        if not old:
            self._flip(replace(seen, came_from=0), LIKELY)
            return
        kept = cards.index(old) + 1
        self._events += [PileEvent(seen.t, "take-back")] * (len(cards) - kept)
        self._history.change(seen.t, cards[:kept])
        self._seen_again(old, seen)
