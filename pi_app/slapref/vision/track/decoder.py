"""Decides what the evidence means: a flip, a take-back, a pick-up, or nothing.

It remembers the whole pile, so it knows a card that is uncovered or put back. A pile that goes may
have been picked up or only lifted, and a card laid in its place may be a lead or a penalty. Both
explanations are kept until one is ruled out.
"""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.observations import BACK, Due
from slapref.vision.track.evidence import Bare, Evidence, Sighting
from slapref.vision.track.weighing import (
    NO_HAND,
    Away,
    Card,
    Features,
    Priors,
    case_of,
    features_of,
    fitted_chance,
    flew_onto_top,
    namesake,
)

POSSIBLE, LIKELY, SURE = 0.15, 0.35, 0.75  # chances of a flip. An unsure one costs only a question.
# How long a pile may be away before it counts as picked up: with no hand in view, and at most.
PATIENCE = {
    None: (400 * MS, 2500 * MS),
    Due.PENALTY: (4 * SECOND, 6 * SECOND),
    Due.PICK_UP: (100 * MS, SECOND),
}
STAYED = 0.5  # for a card that was in doubt only because it had not yet stayed
LIKELY_ALONE = 0.7  # for something unread on a bare table, which may be a toy
FAR_OFF = 1.4  # cards from the middle
CARRIED = 0.6  # cards from its place
BARE = 0.75  # of the pile's place
SLIDING = 900 * MS  # for a penalty card beside the pile to go under it
HIDDEN = 215 * MS  # long enough for a card to have landed unseen under the next

Chance = Callable[[str, Features, Sighting], float]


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


class Decoder:
    def __init__(self, chance: Chance = fitted_chance) -> None:
        self._chance, self._priors = chance, Priors()
        self._pile: list[Card] = []  # bottom first
        self._gone: Bare | None = None  # its `now` is when the hands left
        self._held: tuple[Sighting, float] | None = None  # a card that may be a penalty
        self._back_at = -NEVER  # when the pile last came back
        self._paid = False  # the penalty that is due has been seen to go under
        self._face_down = False  # or to come, face down
        self._events: list[PileEvent] = []

    def decide(self, now: int, evidence: list[Evidence], priors: Priors) -> list[PileEvent]:
        if priors.due != self._priors.due:
            self._paid = self._face_down = False
        self._priors = priors
        for each in evidence:
            if isinstance(each, Bare):
                self._bared(each)
                continue
            face_down = each.card == BACK and priors.due == Due.PENALTY
            self._face_down |= face_down
            paying = face_down and each.change.overlap > 0.4
            if (paying or (each.card and each.change.bared > BARE)) and not self._gone:
                self._bared(Bare(each.t - 1, each.t, hands=True))
            if each.card != BACK:
                self._sighted(each)
        gone, (unattended, longest) = self._gone, PATIENCE[priors.due]
        since = self._held[0] if self._held else gone
        left = gone and not self._held and not gone.hands and now - gone.now >= unattended
        if left or (since and now - since.t >= (longest if gone or self._carried else SLIDING)):
            self._pile_stays_away()
        events, self._events = self._events, []
        return events

    @property
    def _carried(self) -> bool:
        """Whether the pile was being held to one side when another card came."""
        return bool(self._held and self._pile and self._pile[-1].carried(self._held[0].t) > CARRIED)

    def _bared(self, bare: Bare) -> None:
        if self._held and self._gone and self._priors.due is None:  # it was the lead
            self._pile_stays_away()
        elif self._held and not self._gone and not self._carried:  # it has gone under the pile
            self._held = None
            return
        gone = self._gone
        if self._pile and (not gone or gone.hands or bare.hands):
            self._gone, self._held = replace(bare, t=gone.t if gone else bare.t), None

    def _pile_stays_away(self) -> None:
        """Settle that a pile that went was picked up, and that a card laid since was a flip."""
        gone, held, self._gone, self._held = self._gone, self._held, None, None
        if gone:
            self._events.append(PileEvent(gone.t, "clear"))
            self._pile = []
        if held:
            seen, chance = held
            stayed = not gone and chance > STAYED  # so it did not go under the pile
            if gone or stayed or (chance > POSSIBLE and seen.approach.new > 0.3):
                self._flip(seen, sure=stayed)

    def _flip(self, seen: Sighting, sure: bool) -> None:
        self._pile.append(Card.of(seen))
        way, unseen = seen.came_from, seen.unseen_for // HIDDEN
        bearing = math.degrees(cmath.phase(way * 1j)) % 360 if abs(way) > 0.3 else None
        flip = PileEvent(seen.t, "flip", seen.card, seen.confidence, bearing, sure, unseen)
        self._events.append(flip)

    def _sighted(self, seen: Sighting) -> None:
        if known := next((card for card in self._pile[-3:] if card.track == seen.track), None):
            self._seen_again(known, seen)
            return
        if self._held and self._held[0].track == seen.track:
            self._held = None
        self._rule_out(seen)
        away = Away(bool(self._gone), bool(self._held), self._back_at, self._paid)
        case = case_of(seen, self._pile)
        chance = self._chance(case, features_of(seen, self._pile, self._priors, away), seen)
        least = LIKELY if seen.card or self._pile else LIKELY_ALONE
        waits = case != "twin" and seen.card and self._may_be_penalty(seen)
        if chance < least or waits or self._lay_beneath(seen) or self._is_top(seen, case):
            self._explain(seen, chance)
        else:
            self._pile_stays_away()
            # A new card that was read as it came down is only early, unless it may fly on.
            early = case == "other" and not seen.approach.rested and not self._priors.take_backs
            self._flip(seen, chance >= (STAYED if early else SURE))

    def _rule_out(self, seen: Sighting) -> None:
        """Settle what became of a pile that went, if this card leaves only one explanation."""
        held, gone, way = self._held, self._gone, seen.approach
        if held and seen.card and way.rested and case_of(seen, self._pile) != "twin":
            covers = way.with_top > 0.4 and way.inward > 0.8 and seen.change.overlap > 0.3
            if way.new_mean > 0.4 and (seen.card != held[0].card or covers):
                self._pile_stays_away()  # a penalty is one card, not two
        elif gone and self._priors.due == Due.PICK_UP and way.new > 0.5 and way.inward > 0.3:
            self._pile_stays_away()  # nobody puts back a pile that has been won
        elif gone and not held and seen.card and way.rested and way.flight < 0.2:
            unbrought = seen.t - gone.now < HIDDEN and seen.change.hand > 0.3
            if unbrought and self._priors.due is None and seen.change.bared < BARE:
                self._gone = None  # it was under the hand that has just left

    def _is_top(self, seen: Sighting, case: str) -> bool:
        """Whether there can be no twin of the top card, by the game or since none came."""
        only_one = not self._priors.twins and bool(self._pile) and seen.card == self._pile[-1].name
        scooped = self._priors.due == Due.PICK_UP and seen.approach.inward < 0.3
        came = max(seen.approach.flight, seen.approach.with_top, 4 * seen.change.top_beside) > 0.25
        return case == "twin" and (only_one or scooped or not came)

    def _lay_beneath(self, seen: Sighting) -> bool:
        """Whether a card may be one that a take-back has uncovered."""
        if not self._priors.take_backs or not seen.card or len(self._pile) < 2:
            return False
        flew, beneath = flew_onto_top(seen.approach) > 0.3, self._pile[-4:-1]
        if not beneath[-1].name:
            return not flew and seen.approach.new_mean < 0.3
        same = [card for card in beneath if card.name == seen.card]
        return any(card.lies_at(seen.pose) or not (flew or self._priors.twins) for card in same)

    def _may_be_penalty(self, seen: Sighting) -> bool:
        """Whether only what follows can tell: it lies where the pile was, or waits beside it."""
        due = self._priors.due
        beside = due == Due.PENALTY and not self._paid and seen.last and seen.change.overlap < 0.15
        far_off = seen.last and seen.off_centre > FAR_OFF and not self._priors.take_backs
        return bool(beside or far_off or (self._gone and due != Due.PICK_UP))

    def _explain(self, seen: Sighting, chance: float) -> None:
        """Take a card that is no flip for the top one, an older one, a penalty or nothing."""
        top, old = self._pile[-1] if self._pile else None, namesake(seen, self._pile)
        rested, on_top = seen.approach.rested, seen.change.overlap > 0.3 or not seen.last
        if not seen.card and (self._priors.due == Due.PICK_UP or seen.off_centre > FAR_OFF):
            return  # it may be a stock, or print on the table
        if not rested:
            return
        if top and (old is top or (not old and on_top and not (top.name and seen.card))):
            self._seen_again(top, seen)
        elif self._priors.take_backs and seen.card and on_top:
            its_twin = self._priors.twins and old and old.rested and not old.lies_at(seen.pose)
            self._uncovered(seen, None if its_twin else old)
        elif seen.card and (not old or chance > POSSIBLE or self._gone):
            earlier = self._held[0] if self._held and self._held[0].card == seen.card else seen
            self._held = replace(seen, t=earlier.t), chance

    def _seen_again(self, card: Card, seen: Sighting) -> None:
        moved = seen.last and seen.pose.distance(seen.last) > 0.06 and seen.change.same_print < 0.6
        if moved and seen.change.hand < NO_HAND and not self._held:
            self._events.append(PileEvent(seen.t, "bump"))  # a pile does not move by itself
        card.move(seen)
        gone, held, due, change = self._gone, self._held, self._priors.due, seen.change
        in_its_place = max(change.overlap, change.lost) > 0.3 or not seen.last
        if held:
            is_back = seen.off_centre < FAR_OFF and (in_its_place or due == Due.PENALTY)
        else:
            is_back = bool(gone) and card.carried(seen.t) < CARRIED
        if is_back or (self._face_down and not self._paid and seen.approach.flight > 0.5):
            card.home = card.pose
            self._gone, self._held, self._back_at, self._paid = None, None, seen.t, True
        elif not held and due != Due.PICK_UP:  # it is in view, held to one side
            self._gone = None
        if seen.card and not card.name:
            card.name, card.confidence = seen.card, seen.confidence
            if card is self._pile[-1]:
                self._events.append(PileEvent(seen.t, "card", seen.card, seen.confidence))

    def _uncovered(self, seen: Sighting, old: Card | None) -> None:
        """Take back the cards that lay on one. If it is unknown, it landed unread or unseen."""
        if not old and len(self._pile) > 1 and not self._pile[-2].name:
            old = self._pile[-2]
        if not old:
            self._flip(replace(seen, came_from=0), sure=False)
            return
        while self._pile[-1] is not old:
            self._pile.pop()
            self._events.append(PileEvent(seen.t, "take-back"))
        self._seen_again(old, seen)
