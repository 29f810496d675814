"""An evening of Slam on a virtual clock."""

import pytest

from evening import Evening, player
from slapref.core.clock import SECOND
from slapref.rules.screen import PileView

PAIR = (player("Ana", 2), player("Ben", 0, "Benn"))
RUN = ["3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2", "3", "4"]


@pytest.fixture
def begin(tmp_path):
    evenings = []

    def another(start=0, **choices):
        choices = {"players": PAIR, "game": "slam", "deck": ""} | choices
        evenings.append(Evening(tmp_path, start, **choices))
        return evenings[-1]

    yield another
    evenings[-1].host.close()


def spat(evening):
    return evening.do("deal").hit(2).wait(1).lay("2H", 0, 0, 0.1).lay("9S", 1, 1)


def run_out(evening):
    for rank in RUN:
        evening.lay(f"{rank}C", 0, 0)
    return evening


def test_a_round_is_counted_judged_and_laid_out_again(begin):
    evening = spat(begin())
    assert "One, two, three!" in evening.said
    evening.lay("5D", 1, 1)
    assert evening.said[-1] == "Benn, that 5 does not fit. Take it back."
    assert evening.match.screen.piles[1] == PileView(("5D",), 1, stray=True)
    run_out(evening).slap("Ana").wait(2)
    assert evening.hands == [11, 41]
    assert evening.match.screen.guides
    assert "Slam! Ana takes pile 2, with 1 card." in evening.said


def test_nothing_says_that_the_race_has_begun(begin):
    evening = spat(begin())
    said, calls = evening.said, evening.match.calls
    assert run_out(evening).said == said
    assert evening.match.calls == calls


def test_whoever_goes_out_is_told_to_pick_where_they_may(begin):
    evening = run_out(spat(begin(rules=("choose=on",))))
    how = "Pick up the pile that you want, or slap for the smallest."
    assert (evening.said[-1], evening.match.banner.lines) == (
        f"Ana is out. {how}",
        [f"Ana picks. {how}"],
    )
    assert evening.clear().hands == [26, 26]


def test_with_a_pad_for_each_pile_the_pad_picks(begin):
    evening = begin(players=(player("Ana", 2), player("Ben", 0)), rules=("pile_pads=on",))
    assert spat(evening).match.screen.piles[0].size is None
    assert run_out(evening).hit(0).wait(2).hands == [11, 41]
    evening.do("correct", words=["award", "Ana", "1"])
    assert evening.hands == [26, 26]


def test_pads_that_overlap_are_refused(begin):
    evening = begin(players=(player("Ana", 0), player("Ben", 1)), rules=("pile_pads=on",))
    assert "two pads" in evening.do("deal").error[1]


def test_a_card_on_its_way_at_a_pause_counts(begin):
    evening = spat(begin()).do("correct", words=["pause"]).lay("3C", 0, 0)
    assert evening.hands == [24, 25]


def test_a_game_that_was_cut_short_goes_on_with_the_cards_that_lie_there(begin):
    first = spat(begin()).lay("3C", 0, 0)
    first.host.close()
    evening = begin(100 * SECOND)
    assert evening.view.stage == "offer"
    evening.do("resume").lay("3C", 0).lay("9S", 1).wait(2).slap("Ben").lay("8D", 1, 1, 1)
    assert evening.hands == [24, 24]
    assert not [line for line in evening.said if "fit" in line]


def test_a_rematch_keeps_the_seats(begin):
    evening = spat(begin()).do("correct", words=["end"]).do("rematch")
    assert [player.name for player in evening.match.players] == ["Ana", "Ben"]
