"""From edges to slaps and calls."""

import numpy as np
import pytest

import piezo
from slapref.core.calls import Kind
from slapref.core.clock import MS, SECOND
from slapref.core.observations import Flip, Hit, PadFault, Slap, Trouble
from slapref.devices.pads.edges import Edge, PadNews
from slapref.devices.pads.filter import SlapFilter
from slapref.rules.deal import replay
from slapref.rules.game import Deal
from slapref.rules.games import SLAMWICH
from slapref.rules.settings import Settings


def heard(edges, piezos=(True, True), until=None):
    edges = sorted(edges)
    return SlapFilter(piezos).hits(PadNews(edges, until or edges[-1].t + 1))


def hits(pad, *times_ms):
    return [Edge(round(ms * MS), pad) for ms in times_ms]


def rulings(cards, edges, piezos=(True, True)):
    deal = Deal(SLAMWICH, ("A", "B"), Settings(), (20, 20))
    slaps = [Slap(h.t, h.pad, echo=h.echo) for h in heard(edges, piezos) if isinstance(h, Hit)]
    seen = sorted([*cards, *slaps], key=lambda each: each.t)
    wanted = (Kind.PILE, Kind.SLIP_SLAP)
    return [(call.kind, call.player) for call in replay(deal, seen)[1] if call.kind in wanted]


def test_ringing_is_one_slap_at_its_first_edge():
    assert heard(hits(0, 10, 11, 30, 65, 400)) == [Hit(10 * MS, 0), Hit(400 * MS, 0)]


def test_a_button_bouncing_as_it_is_let_go_is_no_slap():
    edges = [Edge(0, 0), Edge(900 * MS, 0, False), Edge(901 * MS, 0), Edge(902 * MS, 0, False)]
    assert heard(edges, [False]) == [Hit(0, 0)]


@pytest.mark.parametrize(
    ("is_piezo", "after_ms", "echo"), [(True, 80, True), (True, 81, False), (False, 5, False)]
)
def test_only_a_piezo_just_after_another_pad_may_be_an_echo(is_piezo, after_ms, echo):
    slaps = heard(hits(0, 0, 50) + hits(1, after_ms), [True, is_piezo])
    assert [slap.echo for slap in slaps] == [False, echo]


def test_a_blow_inside_a_roll_can_echo_too():
    assert heard(hits(0, 0, 70, 140, 210) + hits(1, 230))[-1] == Hit(230 * MS, 1, echo=True)


@pytest.mark.parametrize("every_ms", [1, 50, 120, 350])
def test_a_chattering_pad_is_named_and_muted_until_it_is_still(every_ms):
    seen = heard(hits(0, *range(0, 8000, every_ms), 12_000) + hits(1, 6001))
    faults = [each for each in seen if isinstance(each, PadFault)]
    assert [(f.trouble, f.pad) for f in faults] == [("chattering", 0), ("working", 0)]
    later = [each for each in seen if isinstance(each, Hit) and each.t >= faults[0].t]
    assert later == [Hit(6001 * MS, 1), Hit(12 * SECOND, 0)]


def test_a_stuck_pad_is_named_once_and_comes_back_when_it_is_let_go():
    slaps, seen = SlapFilter([False, False]), []
    for second in range(12):
        edges = [Edge(second * SECOND, 1, second != 9)] if second in (1, 9, 11) else []
        seen += slaps.hits(PadNews(edges, second * SECOND + 1, frozenset([1] * (1 <= second < 9))))
    assert [getattr(each, "trouble", "slap") for each in seen] == [
        "slap",
        "stuck",
        "working",
        "slap",
    ]


def test_lost_edges_are_announced_but_not_over_and_over():
    slaps = SlapFilter([True, True])
    lost = [(Trouble.LOST_EDGES, 1)]
    seen = [slaps.hits(PadNews([], s * SECOND, troubles=lost)) for s in (1, 2, 11)]
    assert seen == [
        [PadFault(SECOND, "lost-edges", 1)],
        [],
        [PadFault(11 * SECOND, "lost-edges", 1)],
    ]


@pytest.mark.parametrize("is_piezo", [True, False])
def test_drumming_at_any_pace_never_takes_a_race_from_a_slap(is_piezo):
    rng = np.random.default_rng(4)
    for _ in range(300):
        drum = np.arange(rng.uniform(0, 300), 4000, rng.uniform(20, 299))
        slap = rng.uniform(2200, 2800)
        edges = hits(0, *drum) + hits(1, slap)
        assert rulings([Flip(2 * SECOND, "thief")], edges, [is_piezo] * 2) == [("pile", 1)]


def strokes(signal):
    """Where the sound swells fourfold within 4 ms. hits.csv leaves out those inside a roll."""
    loudest = np.abs(signal[: len(signal) // 32 * 32]).reshape(-1, 32).max(axis=1)
    before = np.max([np.roll(loudest, back) for back in range(2, 8)], axis=0)
    return np.flatnonzero(loudest > 4 * before + 0.002) * 32 * piezo.SAMPLE


@pytest.mark.parametrize("threshold", [0.005, 0.01, 0.02, 0.05, 0.1])
def test_real_drum_pads_give_one_slap_a_hit(shared, threshold):
    listed = [hit for hit in piezo.listed_hits(shared / "piezo") if hit.height > threshold]
    single = 0
    for hit in listed:
        start = max(0, hit.peak - piezo.RATE // 3)
        signal, peak = (
            hit.signal[start : hit.peak + piezo.RATE // 3],
            (hit.peak - start) * piezo.SAMPLE,
        )
        slaps = heard([Edge(t, 0) for t in piezo.rises(signal, threshold)])
        end = min([t - 4 * MS for t in strokes(signal) if t > peak + 20 * MS] + [peak + 300 * MS])
        single += sum(peak - 20 * MS < slap.t < end for slap in slaps) == 1
    print(f"{single} of {len(listed)}")
    assert single >= 0.99 * len(listed) > 200


@pytest.mark.parametrize("threshold", [0.001, 0.002, 0.003, 0.005])
def test_real_crosstalk_wins_no_pile_and_earns_no_penalty(shared, threshold):
    carried = 0
    for hit in piezo.listed_hits(shared / "piezo"):
        if "crosstalk" not in hit.file.name or hit.height <= threshold:
            continue
        both = piezo.channels(hit.file)[:, hit.peak - 400 : hit.peak + 2000]
        edges = [Edge(SECOND + t, p) for p in (0, 1) for t in piezo.rises(both[p], threshold)]
        firsts = sorted(slap.t for slap in heard(edges))
        carried += len({edge.pad for edge in edges}) > 1
        # So keen a pad can tie with its neighbour, which calibrating warns of.
        tied = len(firsts) > 1 and firsts[1] - firsts[0] <= 3 * MS
        assert rulings([Flip(0, "thief")], edges) == [("pile", hit.channel)] * (not tied)
        assert rulings([Flip(0, "egg")], edges) == [("slip-slap", hit.channel)]
        # Only the echo may fall within the lead before a Thief.
        for ms in range(1100, 1300, 10):
            early = rulings([Flip(0, "egg"), Flip(ms * MS, "thief")], edges)
            assert {player for _, player in early} <= {hit.channel}
    assert carried > 5
