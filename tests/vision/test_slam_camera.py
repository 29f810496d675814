"""Slam through the camera, on a simulated table with the drawn deck."""

from contextlib import closing
from functools import partial

import pytest

import slam
from slapref.core.observations import Flip, Layout, TakeBack
from slapref.simulator import moves, standard_deck
from slapref.simulator import slam_stage as acts
from slapref.simulator.slam_game import SPOTS, card_px
from slapref.simulator.slam_stage import Lying, SlamStage
from slapref.vision.mat import Mat
from slapref.vision.messages import WatchConfig
from slapref.vision.worker import VisionWorker

TIMES = (0.13, 0.23, 0.07, 0.2)


def watched(mat, script):
    frames = moves.filmed(SlamStage(standard_deck.face, card_px(mat), 1), script, linger=0.7)
    with closing(VisionWorker(WatchConfig("standard", mat=mat, twins=False))) as worker:
        return [seen for report in worker.reports(frames) for seen in report.observations]


def carried(t, mat, seat, card, start, before=(), after=()):
    arm = moves.Arm(mat.towards(seat), seat)
    fields = {"arm": arm, "card": card, "start": start, "before": before, "after": after}
    return t, partial(acts.carry, times=TIMES, **fields)


def played(t, mat, seat, pile):
    """Return the move that lays the last of `pile` on the others."""
    return carried(t, mat, seat, pile[-1], 2.9 * mat.towards(seat), after=[(str(pile[0]), pile)])


@pytest.mark.parametrize(("mat", "seed"), [(Mat(2), 1), (Mat(2, whole=True), 2)])
def test_a_round_is_refereed_with_no_fault(mat, seed):
    trial = slam.Trial(mat, seed, standard_deck.face, rounds=1)
    assert trial.notes == []
    assert trial.score["plays"] > 25
    assert trial.score["illegal cards called"] == trial.score["illegal cards"] > 0
    assert trial.score["rounds right"] == 1


def test_two_cards_of_one_rank_land_together_and_the_later_goes_back():
    mat, at = Mat(2), SPOTS[2][0]
    pile = [Lying("6S", at, 0), Lying("5H", at + 0.1, 0.4), Lying("5D", at - 0.05j, -0.3)]
    back = carried(2, mat, 0, Lying("5D", 3j, 0), pile[2].at, before=[(str(pile[0]), pile[:2])])
    script = [played(0.1, mat, 0, pile[:1]), played(1, mat, 1, pile[:2]), played(1.2, mat, 0, pile)]
    *flips, taken = watched(mat, [*script, back])
    assert [(flip.card, flip.player) for flip in flips] == [("6S", 0), ("5H", 1), ("5D", 0)]
    assert isinstance(taken, TakeBack)


@pytest.mark.parametrize("mat", [Mat(3), Mat(4)])
def test_each_seat_is_told_by_its_arm(mat):
    spots = SPOTS[mat.players]
    script = [
        played(0.1 + 0.6 * seat, mat, seat, [Lying(f"{seat + 4}C", spots[seat - 1], 0.3)])
        for seat in range(mat.players)
    ]
    flips = [(e.card, e.player, e.pile) for e in watched(mat, script) if isinstance(e, Flip)]
    assert flips == [(f"{s + 4}C", s, (s - 1) % mat.players) for s in range(mat.players)]


def test_both_layouts_are_read_in_the_whole_table_view():
    faces = (("AS", "4H", "7C", "10D", "KS"), ("2C", "5D", "8S", "JH", "QC"))
    heaps = [
        (card, [Lying(card, side * (1.62j + 0.92 * (place - 2)), 0.03)])
        for side, cards in zip((1, -1), faces, strict=True)
        for place, card in enumerate(cards)
    ]
    events = watched(Mat(2, whole=True), [(0, partial(acts.set_out, heaps=heaps))])
    last = {e.player: (set(e.faces), e.still) for e in events if isinstance(e, Layout)}
    assert last == {player: (set(cards), True) for player, cards in enumerate(faces)}
