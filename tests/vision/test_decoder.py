"""The decoder alone, with its shipped weights, on evidence that is typical of each doing."""

from dataclasses import replace

import pytest

from slapref.core.clock import MS, SECOND
from slapref.core.observations import Due
from slapref.vision.track.decoder import Decoder
from slapref.vision.track.evidence import Bare, Change, Motion, Pose, Sighting

HERE = Pose(300 + 200j, 120, 0.2)
LAID = (
    Motion(hand=0.3, beyond=0.4, further=0.3, broken=True, covered=True),
    Change(gained=0.1, overlap=0.7, top_beside=0.05, pile_beside=0.1),
)
LEANT_ON = (Motion(hand=0.8, hidden=0.7, broken=True), Change(overlap=1, same_print=0.95))
ON_A_BARED_PLACE = (
    Motion(hand=0.4, beyond=0.8, travel=0.3, bared=0.85, broken=True),
    Change(gained=0.7, lost=0.5, overlap=0.7, pile_shifted=0.1),
)


def seen(t, card, how=LAID, alike=False, pose=HERE):
    return Sighting(round(t * SECOND), card, 0.999, pose, 0.95, HERE, alike, *how, None)


def bare(t, since, hands=False):
    return Bare(round(since * SECOND), round(t * SECOND), hands)


def after_a_pile(*evidence, due=None):
    """Return what is decided after a pile of bacon and egg, with the game expecting `due`."""
    decoder, events = Decoder(), []
    waiting = [seen(0, "bacon"), seen(1, "egg"), *evidence]
    for now in range(0, 12 * SECOND, 20 * MS):
        decoder.due = due if now > SECOND else None
        ready = [each for each in waiting if getattr(each, "now", each.t) <= now]
        waiting = waiting[len(ready) :]
        events += decoder.decide(now, ready)
    assert [event.card for event in events[:2]] == ["bacon", "egg"]
    return [event.card or event.event for event in events[2:]]


def test_a_twin_is_a_flip_and_a_hand_is_not():
    askew = Pose(330 + 210j, 120, 1.2)
    assert after_a_pile(seen(2, "egg", alike=True, pose=askew)) == ["egg"]
    assert after_a_pile(seen(2, "egg", LEANT_ON, alike=True)) == []
    settling = (Motion(hand=0.7, travel=0.06, broken=True), Change(overlap=1, same_print=0.4))
    assert after_a_pile(seen(1.2, "egg", settling, alike=True)) == []


@pytest.mark.parametrize("due", [None, Due.PENALTY])
def test_a_pile_that_comes_back_onto_a_card_was_lifted(due):
    lift = [seen(2, "jam", ON_A_BARED_PLACE), seen(2.5, "egg")]
    assert after_a_pile(*lift, seen(4, "onion"), due=due) == ["onion"]


def test_a_pile_may_stay_away_for_longer_when_a_penalty_is_due():
    lift = [bare(2.2, 2), seen(3.5, "jam"), seen(4.5, "egg")]
    assert after_a_pile(*lift, due=Due.PENALTY) == []
    assert after_a_pile(*lift) == ["clear", "jam", "egg"]


def test_a_penalty_card_that_the_pile_never_covers_was_a_flip():
    assert after_a_pile(bare(2.2, 2), seen(3, "jam"), due=Due.PENALTY) == ["clear", "jam"]


def test_no_card_is_lost_when_play_goes_on_and_the_penalty_was_never_due():
    play = [bare(2.2, 2), seen(3, "jam"), seen(4, "onion"), seen(5, "cheese")]
    assert after_a_pile(*play, due=Due.PENALTY) == ["clear", "jam", "onion", "cheese"]


def test_a_pile_under_a_hand_has_not_been_picked_up():
    assert after_a_pile(bare(2.2, 2, hands=True), seen(3.8, "egg")) == []
    assert after_a_pile(bare(2.2, 2, hands=True)) == ["clear"]


def test_the_winner_may_lead_at_once_with_the_card_that_was_on_top():
    assert after_a_pile(bare(2.2, 2), seen(2.5, "egg"), due=Due.PICK_UP) == ["clear", "egg"]


def test_a_card_that_a_bad_scoop_uncovers_is_no_flip():
    scoop = [seen(2, "bacon", ON_A_BARED_PLACE), bare(3.2, 3)]
    assert after_a_pile(*scoop, due=Due.PICK_UP) == ["clear"]


def test_a_card_far_from_the_pile_is_a_flip_though_the_pile_holds_its_like():
    found_late = (Motion(), Change(top_beside=0.3, pile_beside=0.5, same_print=0.99))
    assert after_a_pile(seen(2, "bacon", found_late, pose=Pose(520 + 200j, 120, 1))) == ["bacon"]
    assert after_a_pile(seen(2, "bacon", found_late)) == []


def test_an_unread_card_is_named_when_it_is_read():
    assert after_a_pile(seen(2, None), seen(3, "jam", LEANT_ON, alike=True)) == ["flip", "jam"]


@pytest.mark.parametrize(("chance", "sure"), [(0.6, False), (0.99, True)])
def test_a_flip_says_whether_it_is_sure(chance, sure):
    (flip,) = Decoder(lambda *_: chance).decide(0, [replace(seen(0, "egg"), last=None)])
    assert (flip.card, flip.sure) == ("egg", sure)
