from contextlib import closing
from functools import partial
from itertools import pairwise
from unittest.mock import patch

import cv2
import numpy as np
import pytest

from disturbances import UnsteadyStage, bump, nudge, pass_shadow, switch_light
from filming import ABOVE, BELOW, LEFT, card, film, flip, reader
from rounds import Palm
from slapref.core.clock import MS, SECOND
from slapref.simulator import deck, moves
from slapref.simulator.stage import Sprite, moved
from slapref.vision.messages import WatchConfig
from slapref.vision.track.watcher import Watcher
from slapref.vision.worker import VisionWorker

PILE = [flip(0.3, "bacon", 0.1 + 0.05j, 2), flip(1.3, "egg", arm=LEFT)]


def events(*script):
    watcher = Watcher(reader())
    return [event for frame in film(*script) for event in watcher.see(frame)] + watcher.finish()


def reports(*script):
    """Return what the worker reports in a game, frame by frame."""
    with patch("slapref.vision.worker.open_reader", lambda _: reader()):
        worker = VisionWorker(WatchConfig("sandwiches"))
    with closing(worker):
        return list(worker.reports(film(*script)))


def then(*script):
    """Return what is seen after the pile of two."""
    seen = [event.card or event.event for event in events(*PILE, *script)]
    assert seen[:2] == ["bacon", "egg"]
    return seen[2:]


def test_a_flip_is_stamped_as_it_comes_over_the_pile_and_says_from_where():
    seen = events(*PILE, flip(2.3, "jam", arm=ABOVE))
    for event, start, bearing in zip(seen, (0.3, 1.3, 2.3), (180, 270, 0), strict=True):
        assert start + 0.05 < event.t / SECOND < start + 0.28
        assert abs((event.bearing - bearing + 180) % 360 - 180) < 30


@pytest.mark.parametrize(("at", "angle"), [(0j, 0.3), (0.02, 0.32), (0.2j, 2)])
def test_a_twin_is_a_flip_however_squarely_it_lands(at, angle):
    assert then(flip(2.3, "egg", at, angle)) == ["egg"]


def test_nothing_is_reported_from_before_the_time_that_was_said_to_be_complete():
    told = reports(*PILE, flip(2.3, "egg", hold=0.6), (4, partial(moves.pick_up, arm=ABOVE)))
    for before, report in pairwise(told):
        assert before.complete <= report.complete <= report.t + 1
        assert all(seen.t >= before.complete for seen in report.observations)
    *_, twin, clear = (seen for report in told for seen in report.observations)
    assert (twin.card, clear.verb) == ("egg", "clear")
    assert 2.3 < twin.t / SECOND < 2.6
    assert told[-2].complete == told[-2].t + 1


@pytest.mark.parametrize("hand", ["lays a card", "is empty"])
def test_a_hand_that_stays_over_the_pile_holds_no_call_up(hand):
    stay = partial(nudge, arm=ABOVE, by=0, turn=0, tidy=0, seconds=2)
    deed = (2.3, stay) if hand == "is empty" else flip(2.3, "jam", arm=Palm(1j, 0), hold=2)
    told = reports(*PILE, deed)
    assert max(report.t - report.complete for report in told) < 200 * MS
    flips = [seen for report in told for seen in report.observations if seen.verb == "flip"]
    assert len(flips) == 2 + (hand == "lays a card")


def test_munchers_that_differ_by_a_digit():
    script = [flip(2.3 + n, f"muncher-{digit}") for n, digit in enumerate("1231")]
    assert then(*script) == ["muncher-1", "muncher-2", "muncher-3", "muncher-1"]


def test_cards_a_third_of_a_second_apart():
    kinds, pace = ["jam", "onion", "cheese"], {"flight": 0.133, "hold": 0.067, "leave": 0.1}
    script = [flip(2.3 + 0.3 * n, k, 0.05 * n, n, reach=1.1, **pace) for n, k in enumerate(kinds)]
    assert then(*script) == kinds


def test_a_card_put_down_slowly():
    assert then(flip(2.3, "jam", flight=2, hold=1)) == ["jam"]


@pytest.mark.parametrize("at", [0.75, 1.2])
def test_a_card_that_misses_the_pile_or_nearly_does(at):
    assert then(flip(2.3, "jam", at + 0j)) == ["jam"]


def lift(stage, arm, penalty):
    """Hold the pile to one side, lay a card where it was, and put the pile back on that."""
    pile, at = stage.cards, stage.cards[-1].at

    def carried(offset, streak=0):
        return [*(moved(each, offset) for each in pile), arm.hand(at + offset, streak)]

    yield from arm.reach(at)
    stage.cards = []
    yield from (carried(*step) for step in reversed(arm.path(1.3, 0.3)))
    yield from ([*carried(1.3 * arm.side), *s] for s in moves.flip(stage, BELOW, penalty))
    yield from (carried(*step) for step in arm.path(1.3, 0.3))
    stage.cards = [penalty, *pile]
    yield from arm.leave(at)


NO_FLIPS = {
    "a lift": partial(lift, arm=LEFT, penalty=card("jam", 0.05, 1)),
    "nudge": partial(nudge, arm=LEFT, by=0.15 + 0.1j, turn=0.2, tidy=0, seconds=0.3),
    "squaring up": partial(nudge, arm=ABOVE, by=0.02, turn=0, tidy=1, seconds=0.5),
    "a hand": partial(nudge, arm=BELOW, by=0, turn=0, tidy=0, seconds=2),
    "a penalty": partial(moves.slide_under, arm=LEFT, card=card("jam", -0.2 + 0j)),
    "a penalty twin": partial(moves.slide_under, arm=LEFT, card=card("egg", -0.1 + 0j)),
    "a shadow": partial(pass_shadow, side=1, light_left=0.5, seconds=1),
    "lights off": partial(switch_light, light=np.array([0.3, 0.35, 0.45]), flicker=0),
    "flicker": partial(switch_light, light=np.ones(3), flicker=0.15),
}


@pytest.mark.parametrize("what", NO_FLIPS)
def test_what_is_no_flip(what):
    assert then((2.3, NO_FLIPS[what]), flip(5.5, "carrot")) == ["carrot"]


def test_a_bumped_camera_is_noticed():
    assert then((2.3, partial(bump, aim=20 + 12j)), flip(3.5, "jam")) == ["bump", "jam"]


def test_a_pick_up_and_the_same_card_again():
    assert then((2.3, partial(moves.pick_up, arm=ABOVE)), flip(3.6, "egg")) == ["clear", "egg"]


def test_a_pile_on_newsprint_is_seen_to_go():
    table = UnsteadyStage(newsprint(), 180, 3)
    watcher = Watcher(reader())
    frames = moves.filmed(table, [*PILE, (2.3, partial(moves.pick_up, arm=ABOVE)), flip(4, "jam")])
    seen = [event.card or event.event for frame in frames for event in watcher.see(frame)]
    assert seen == ["bacon", "egg", "clear", "jam"]


def newsprint():
    page = np.full((480, 640, 3), 215, np.uint8)
    for y in range(15, 480, 17):
        words = "Morning news and weather, page 24. " * 4
        cv2.putText(page, words[y % 13 :], (0, y), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (50, 50, 50))
    return page


def test_a_card_that_was_never_taught_is_a_flip_of_an_unknown_card():
    stranger = deck.face("egg").copy()
    stranger[60:240, 60:240, :3] = deck.face("sardine")[60:240, 60:240, 2::-1][::-1]
    assert then((2.3, partial(moves.flip, arm=BELOW, card=Sprite(stranger, 0.1j, 1)))) == ["flip"]


@pytest.mark.parametrize("slapped", [True, False])
def test_an_empty_hand_on_the_pile_is_noticed(slapped):
    rest = partial(nudge, arm=ABOVE, by=0, turn=0, tidy=0, seconds=0.2)
    watcher = Watcher(reader())
    for frame in film(flip(0.2, "egg"), (1.2, rest) if slapped else flip(1.2, "jam")):
        watcher.see(frame)
    assert (1.2 * SECOND < watcher.touched_at < 1.6 * SECOND) == slapped
