"""Pads in browsers, on a virtual clock."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import phones
from slapref.core.clock import MS, SECOND
from slapref.devices.browser_clock import BrowserClock
from slapref.devices.pads.browser import DISPATCH, LATEST, SILENCE, BrowserPads, PadMessage
from slapref.devices.pads.edges import Edge
from slapref.devices.pads.mixed import MixedPads, NoPads
from slapref.devices.pads.recording import RecordedPads

AHEAD = 70_000 * MS  # the browser's clock


def tell(pads, ms, held=(0,), presses=(), link=1, each_way=5, ahead=AHEAD):
    """Deliver at a time what a browser sent, with presses at true times in milliseconds."""
    sent, stamped = (ms - each_way) * MS, [(t * MS + ahead, pad) for t, pad in presses]
    heard = sent - each_way * MS
    pads.receive(PadMessage(link, ms * MS, heard, sent + ahead, [*held], stamped))


@given(
    st.integers(-(10**14), 10**14),
    st.floats(-150e-6, 150e-6),
    st.lists(st.tuples(st.integers(0, 300 * MS), st.integers(0, 300 * MS)), min_size=1),
)
def test_the_true_offset_is_always_within_the_error(offset, drift, delays):
    clock, t = BrowserClock(), 0
    for down, up in delays:
        theirs = round((t + down) * (1 + drift)) - offset
        heard, t = t, t + down + up
        assert not clock.sample(heard, theirs, t)
        true = t - (round(t * (1 + drift)) - offset)
        assert abs(clock.offset - true) <= clock.error_of(clock.offset)


def test_a_clock_that_stood_still_in_sleep_is_mapped_afresh():
    clock = BrowserClock()
    clock.sample(0, 5 * MS, 10 * MS)
    assert clock.sample(60 * SECOND, 25 * MS, 60 * SECOND + 10 * MS)
    assert clock.offset == 60 * SECOND - 20 * MS


def test_a_slow_phone_holds_back_a_later_slap_until_it_has_told_its_own():
    pads = BrowserPads()
    tell(pads, 1000, held=[0], link=1, each_way=150)
    tell(pads, 1100, held=[1], presses=[(1090, 1)], link=2, ahead=0)
    assert pads.read(1200 * MS).edges == []
    tell(pads, 1205, held=[0], presses=[(1050, 0)], link=1, each_way=150)
    tell(pads, 1300, held=[0], link=1, each_way=150)
    tell(pads, 1300, held=[1], link=2, ahead=0)
    news = pads.read(1300 * MS)
    assert news.edges == [Edge(1050 * MS, 0), Edge(1090 * MS, 1)]
    assert news.tie_windows[0] > 300 * MS > 30 * MS > news.tie_windows[1]


@pytest.mark.parametrize("claimed", [0, 1500, 1700, 1900, 9000])
@pytest.mark.parametrize("last_answer", [1000, 1980])
def test_a_slap_that_is_dated_falsely_gains_no_more_than_the_bound(claimed, last_answer):
    pads = BrowserPads()
    tell(pads, last_answer)
    tell(pads, 2000, presses=[(claimed, 0)])
    news = pads.read(3000 * MS)
    earliest = max(2000 * MS - LATEST, (last_answer - 5) * MS - DISPATCH)
    if claimed * MS < 2000 * MS - LATEST:
        assert (news.edges, news.troubles[0]) == ([], ("late", 0))
    else:
        assert [edge.t for edge in news.edges] == [min(max(claimed * MS, earliest), 2000 * MS)]


def test_a_phone_that_sleeps_is_named_and_gets_its_pad_back():
    pads = BrowserPads()
    tell(pads, 1000, held=[3])
    assert pads.read(2000 * MS).complete == 2000 * MS - LATEST
    gone = pads.read(1000 * MS + SILENCE)
    assert (gone.troubles, gone.complete) == ([("offline", 3)], 1000 * MS + SILENCE)
    tell(pads, 9000, held=[3], link=2, ahead=0)
    assert (pads.read(9000 * MS).troubles, pads.connected) == ([("working", 3)], [3])


@pytest.mark.parametrize("wired", [False, True])
def test_one_screen_needs_no_wider_window_unless_it_races_wired_pads(wired):
    browsers = BrowserPads()
    pads = MixedPads(RecordedPads([Edge(1020 * MS, 0)], 2) if wired else NoPads(), browsers)
    tell(browsers, 1000, held=[6, 7], each_way=60)
    tell(browsers, 1200, held=[6, 7], presses=[(1010, 7), (1035, 6)], each_way=30)
    news = pads.read(1200 * MS)
    assert [edge.pad for edge in news.edges] == [7, *[0] * wired, 6]
    assert news.edges[-1].t - news.edges[0].t == 25 * MS
    assert list(news.tie_windows) == [6, 7] * wired
    assert [pads.has(pad) for pad in (1, 2, 7)] == [True, not wired, True]


@pytest.mark.parametrize("network", phones.NETWORKS)
def test_races_between_simulated_phones(network):
    verdicts = {race.verdict for race in phones.evening(0, phones.NETWORKS[network], 30)}
    assert verdicts == {"right", "tied"}
