"""The decoder alone, with its shipped weights, on evidence that is typical of each doing."""

from dataclasses import replace
from itertools import count

import pytest

from slapref.core.clock import MS, SECOND
from slapref.core.observations import Due
from slapref.vision.track.decoder import Decoder
from slapref.vision.track.evidence import Approach, Bare, Change, Pose, Sighting
from slapref.vision.track.history import Priors

HERE = Pose(300 + 200j, 120, 0.2)
FLOWN = Approach(0.8, 0.8, 0.85, 0.8, flight=1.5, inward=1.4, with_top=0.8, frames=0.8, rested=True)
LAID = (FLOWN, Change(gained=0.1, overlap=0.7, top_beside=0.05, pile_beside=0.1, hand=0.4))
UNSEEN = Approach(frames=0.3, rested=True)
LEANT_ON = (UNSEEN, Change(overlap=1, same_print=0.95, hand=0.8))
ON_A_BARED_PLACE = (FLOWN, Change(gained=0.3, lost=0.5, overlap=0.7, bared=0.9, hand=0.4))
UNCOVERED = (UNSEEN, Change(lost=0.2, overlap=0.7, pile_shifted=0.1, bared=0.2, hand=0.4))
tracks = count()


def seen(t, card, how=LAID, pose=None, track=None):
    """Return a sighting. Unless told, each kind of card lies in its own way."""
    pose = pose or replace(HERE, centre=HERE.centre + 4 * len(card or ""), angle=len(card or ""))
    track = next(tracks) if track is None else track
    flown = how[0].flight > 0
    came = (0.8j * flown, pose.centre + 180j * flown)  # from where, and where it was first seen
    return Sighting(round(t * SECOND), track, card, 0.999, pose, 0.95, 1, 0.1, HERE, *how, *came)


def on_the_table(t, card):
    way = replace(FLOWN, new_over=0, with_top=0)
    return replace(seen(t, card, (way, Change(hand=0.4))), last=None)


def bare(t, since, hands=False):
    return Bare(round(since * SECOND), round(t * SECOND), hands)


def after_a_pile(*evidence, due=None, **known):
    """Return what is decided after a pile of bacon and egg, with the game expecting `due`."""
    decoder, events = Decoder(), []
    waiting = [seen(0, "bacon"), seen(1, "egg"), *evidence]
    for now in range(0, 12 * SECOND, 20 * MS):
        priors = Priors(due=due if now > SECOND else None, **known)
        ready = [each for each in waiting if getattr(each, "now", each.t) <= now]
        waiting = waiting[len(ready) :]
        events += decoder.decide(now, ready, priors)
    assert [event.card for event in events[:2]] == ["bacon", "egg"]
    return [event.card or event.event for event in events[2:]]


def test_a_twin_is_a_flip_and_a_hand_is_not():
    askew = Pose(330 + 210j, 120, 1.2)
    assert after_a_pile(seen(2, "egg", pose=askew)) == ["egg"]
    assert after_a_pile(seen(2, "egg", LEANT_ON)) == []


def test_a_card_of_a_new_kind_is_a_flip_although_it_was_not_seen_to_come():
    assert after_a_pile(seen(2, "jam", (UNSEEN, Change(overlap=1, hand=0.3)))) == ["jam"]


@pytest.mark.parametrize("take_backs", [True, False])
def test_an_older_card_shows_again(take_backs):
    events = after_a_pile(seen(2, "bacon", UNCOVERED), take_backs=take_backs)
    assert events == ["take-back"] * take_backs


@pytest.mark.parametrize("due", [None, Due.PENALTY])
def test_a_pile_that_comes_back_onto_a_card_was_lifted(due):
    lift = [seen(2, "jam", ON_A_BARED_PLACE), seen(2.9, "egg")]
    assert after_a_pile(*lift, seen(5, "onion"), due=due) == ["onion"]


def test_a_pile_may_stay_away_for_longer_when_a_penalty_is_due():
    lift = [bare(2.2, 2), on_the_table(3.5, "jam"), seen(4.5, "egg")]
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
    scoop = [seen(2, "bacon", UNCOVERED), bare(3.2, 3)]
    assert after_a_pile(*scoop, due=Due.PICK_UP) == ["clear"]


def test_a_lead_shows_that_a_won_pile_went_although_the_tables_print_hid_that():
    brought = (replace(UNSEEN, flight=0.6, inward=0.4), Change(lost=0.5, bared=0.6, hand=0.8))
    assert after_a_pile(seen(4, "jam", brought), due=Due.PICK_UP) == ["clear", "jam"]


def test_a_card_that_is_lost_in_the_air_and_found_as_it_lands_is_one_flip():
    in_the_air = (replace(FLOWN, rested=False), LAID[1])
    assert after_a_pile(seen(2, None, in_the_air), seen(2.1, "jam")) == ["flip", "jam"]


def test_in_a_race_a_card_that_showed_and_was_not_counted_may_lie_under_the_next():
    decoder, racing = Decoder(lambda _, it: float(it.card != "4H")), Priors(take_backs=True)
    passing = (replace(FLOWN, rested=False), LAID[1])
    cards = [seen(0, "3S"), seen(1, "4H", passing), seen(1.3, "5D")]
    flips = [flip for card in cards for flip in decoder.decide(card.t, [card], racing)]
    assert [(flip.card, flip.unseen) for flip in flips] == [("3S", 0), ("5D", 1)]


def test_a_card_is_counted_once_although_it_is_reported_before_it_is_read():
    first = seen(2, None)
    assert after_a_pile(first, seen(2.3, "jam", track=first.track)) == ["flip", "jam"]


def test_an_unread_card_is_named_when_it_is_read():
    assert after_a_pile(seen(2, None), seen(3, "jam", LEANT_ON)) == ["flip", "jam"]


@pytest.mark.parametrize(("chance", "sure"), [(0.6, False), (0.99, True)])
def test_a_flip_says_whether_it_is_sure(chance, sure):
    cards = [seen(0, "bacon"), seen(1, "egg")]
    flips = Decoder(lambda *_: chance).decide(SECOND, cards, Priors())
    assert [(flip.card, flip.sure) for flip in flips] == [("bacon", True), ("egg", sure)]


def test_a_new_card_that_is_reported_early_is_sure():
    decoder, landing = Decoder(), (replace(FLOWN, rested=False), LAID[1])
    decoder.decide(0, [seen(0, "bacon")], Priors())
    (flip,) = decoder.decide(SECOND, [seen(1, "egg", landing)], Priors())
    assert flip.sure


def test_a_card_that_seemed_to_be_no_flip_counts_from_when_it_came_if_it_stays():
    decoder = Decoder(lambda features, _: features.get("later", features["no_pile"]))
    decoder.decide(0, [seen(0, "bacon")], Priors())
    assert decoder.decide(SECOND, [seen(1, "egg")], Priors()) == []
    (flip,) = decoder.decide(2 * SECOND, [], Priors())
    assert (flip.t, flip.card) == (SECOND, "egg")


def test_a_second_card_of_a_name_that_the_deck_has_once_is_unread():
    askew = Pose(330 + 210j, 120, 1.2)
    assert after_a_pile(seen(2, "egg", pose=askew), twins=False) == ["flip"]


def test_a_pile_that_comes_back_unread_onto_a_penalty_was_not_picked_up():
    lift = [bare(2.2, 2), seen(3, "back"), seen(4.5, "onion")]
    assert after_a_pile(*lift, due=Due.PENALTY) == ["onion"]


def test_a_card_that_a_hand_moved_away_with_the_pile_came_before_that():
    shown = replace(seen(4, "jam", (UNSEEN, Change(hand=0.7))), last=None)
    decoder = Decoder()
    decoder.decide(0, [seen(0, "egg")], Priors())
    decoder.decide(3 * SECOND, [bare(3, 2.8, hands=True)], Priors())
    (flip,) = decoder.decide(4 * SECOND, [bare(4, 4), shown], Priors())
    assert (flip.t, flip.card) == (2800 * MS, "jam")
