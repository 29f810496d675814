"""What the interpreter makes, in Slam, of cards that land, layouts and slaps."""

import pytest

from slapref.core import observations as seen
from slapref.core.calls import Kind, Topic
from slapref.core.clock import SECOND
from slapref.core.observations import Flip, Layout, Slap, Wait
from slapref.referee.interpreter import Interpreter
from slapref.rules.game import Deal
from slapref.rules.settings import Settings
from slapref.rules.slam import engine
from slapref.rules.slam.description import SLAM

ANA, BEN = 0, 1
NO_FIT = (("2C", "3C", "7C", "QC", "KC"), ("2D", "3D", "7D", "QD", "KD"))  # on a 5 and a 9


class Evening:
    """A five and a nine have been turned, at one second."""

    def __init__(self):
        self.state = engine.begin(Deal(SLAM, ("Ana", "Ben"), Settings(), (26, 26)))
        self.interpreter = Interpreter(self.state, live=False, pads_correct=True)
        self.calls = []
        self.tell(Flip, 1, "5H", ANA, 0)
        self.tell(Flip, 1, "9H", BEN, 1)

    @property
    def table(self):
        return self.state.table

    def tell(self, kind, t, *fields):
        """Gives the calls that it led to."""
        made = []
        for meant in self.interpreter.meaning(kind(round(t * SECOND), *fields)):
            self.state, calls = engine.step(self.state, meant)
            self.interpreter.follow(self.state, meant, calls)
            made += calls
        self.calls += made
        return [call.kind for call in made]

    def show(self, t, *layouts):
        for player, faces in enumerate(layouts):
            self.tell(Layout, t, player, faces)


@pytest.fixture
def evening():
    return Evening()


def test_the_first_cards_come_from_the_stocks_and_the_next_from_a_layout(evening):
    evening.tell(Flip, 1.6, "6S", BEN, 0)
    assert (evening.table.stocks, evening.table.layouts) == ((10, 10), (15, 14))


def test_the_layout_that_showed_a_card_outweighs_the_side_that_it_came_from(evening):
    evening.show(1.2, ("6S",), ("2D",))
    evening.tell(Flip, 1.6, "6S", BEN, 0)
    assert evening.table.layouts == (14, 15)


def test_an_illegal_card_is_called_and_seen_to_go(evening):
    assert evening.tell(Flip, 1.6, "KS", BEN, 0) == [Kind.ILLEGAL]
    assert evening.tell(seen.TakeBack, 2.5, 0) == [Kind.TAKEN_BACK]
    assert evening.table.layouts == (15, 15)


def test_a_card_that_may_lie_on_an_unseen_one_is_only_asked_about(evening):
    assert evening.tell(Flip, 1.6, "7S", BEN, 0, False) == [Kind.ASK]
    assert evening.table.question == Topic.FITS


def test_slaps_that_come_just_after_the_referee_has_counted_are_no_slams(evening):
    assert evening.tell(seen.Stuck, 3) == [Kind.COUNT]
    for t, player in ((3.6, ANA), (3.8, BEN)):
        evening.tell(Slap, t, player)
    assert evening.tell(Wait, 4.4) == []


def test_an_unread_card_puts_the_counts_in_doubt(evening):
    evening.tell(Flip, 1.6, None, BEN, 0)
    assert evening.table.doubt


def test_the_count_waits_for_every_pad(evening):
    assert evening.tell(Slap, 4, ANA) == []
    assert evening.interpreter.waiting == {ANA}
    assert evening.tell(Slap, 4.5, BEN) == [Kind.COUNT]
    assert evening.interpreter.waiting == set()


def test_a_card_shows_that_they_were_not_stuck(evening):
    evening.tell(Slap, 4, ANA)
    evening.tell(Flip, 4.2, "6S", BEN, 0)
    assert evening.tell(Slap, 7, BEN) == []
    assert evening.interpreter.waiting == {BEN}


def test_a_slap_in_the_thick_of_play_does_not_say_stuck(evening):
    evening.tell(Slap, 1.5, ANA)
    assert evening.interpreter.waiting == set()


def test_players_may_turn_their_cards_with_no_count(evening):
    assert evening.tell(Flip, 4, "KS", ANA, 0) + evening.tell(Flip, 4.1, "2S", BEN, 1) == []
    assert (evening.table.stocks, evening.table.layouts) == ((9, 9), (15, 15))


def test_a_lone_card_after_a_lull_is_a_play(evening):
    evening.tell(Flip, 4, "6S", ANA, 0)
    evening.tell(Wait, 4.7)
    assert (evening.table.stocks, evening.table.layouts) == ((10, 10), (14, 15))


def test_it_counts_by_itself_when_it_sees_that_nobody_can_play(evening):
    evening.show(1.2, *NO_FIT)
    assert evening.tell(Wait, 1.5) == []
    assert evening.tell(Wait, 2.1) == [Kind.COUNT]


@pytest.mark.parametrize("layout", [((None, *NO_FIT[1][1:]),), (NO_FIT[1], 0, False)])
def test_it_does_not_count_while_a_card_is_unread_or_hidden(evening, layout):
    evening.show(1.2, NO_FIT[0])
    evening.tell(Layout, 1.2, BEN, *layout)
    assert evening.tell(Wait, 9) == []


def test_a_player_who_sits_on_a_card_is_reminded_once(evening):
    evening.show(1.2, NO_FIT[0], ("10S", *NO_FIT[1][1:]))
    assert evening.tell(Wait, 3) == []
    assert evening.tell(Wait, 4.5) == [Kind.MUST_PLAY]
    assert (evening.calls[-1].player, evening.calls[-1].card) == (BEN, "10S")
    assert evening.tell(Wait, 9) == []
    assert evening.tell(Slap, 10, ANA) + evening.tell(Slap, 10.2, BEN) == [Kind.COUNT]


def test_a_slam_beside_a_bare_layout_puts_its_player_out_whatever_the_count(evening):
    evening.show(1.2, NO_FIT[0], ())
    evening.tell(Slap, 4, ANA)
    evening.tell(Wait, 4.1)
    assert [call.player for call in evening.calls if call.kind == Kind.OUT] == [BEN]


def test_cards_that_show_while_a_pile_is_gathered_start_nothing(evening):
    evening.tell(seen.Out, 2, BEN)
    evening.tell(Slap, 2.3, BEN)
    assert Kind.ROUND in evening.tell(Wait, 2.5)
    evening.tell(Flip, 4, "5H", ANA, 0)
    assert evening.table.laying_out
    evening.tell(seen.Clear, 5, 0)
    evening.tell(Flip, 9, "JH", ANA, 0)
    assert [laid.card for laid in evening.table.piles[0].cards] == ["JH"]


def test_a_racing_slap_does_not_end_a_pause_that_has_just_begun(evening):
    evening.tell(seen.Pause, 5)
    evening.tell(Slap, 5.2, ANA)
    assert evening.table.paused
    evening.tell(Slap, 7, ANA)
    assert not evening.table.paused


def test_a_card_from_an_unknown_side_puts_nobody_out_later(evening):
    evening.tell(Flip, 1.6, "6S", None, 0)
    for n in range(14):
        evening.tell(Flip, 2 + n / 2, "56"[n % 2] + "D", ANA, 0)
    assert not evening.table.race
    assert evening.tell(Slap, 8.8, ANA) == [Kind.ASK]
    assert evening.table.question == Topic.WHO_OUT


def test_nobody_is_accused_just_after_a_legal_card_seemed_to_go(evening):
    evening.tell(Flip, 1.6, "6S", BEN, 0)
    evening.tell(seen.TakeBack, 2, 0)
    assert evening.tell(Flip, 2.4, "7S", BEN, 0) == [Kind.ASK]
    assert evening.table.doubt


def test_the_last_stock_may_be_turned_with_no_count_where_the_layouts_show(evening):
    evening.table.stocks = (10, 0)
    evening.show(1.2, NO_FIT[0], (None, *NO_FIT[1][1:]))
    assert evening.tell(Flip, 6, "JS", ANA, 0) == []
    assert (evening.table.stocks, evening.table.layouts) == ((9, 0), (15, 15))


def test_a_card_that_is_laid_bare_had_got_there_first(evening):
    evening.tell(Flip, 1.6, "6S", BEN, 0)
    assert Kind.ILLEGAL not in evening.tell(Flip, 2.8, "6C", None, 0)
    assert [laid.card for laid in evening.table.piles[0].cards] == ["5H", "6C"]
    assert (evening.table.layouts, evening.table.doubt) == ((14, 15), True)


def test_cards_that_may_have_been_turned_or_played_put_the_counts_in_doubt(evening):
    evening.tell(Flip, 5, "6S", ANA, 0)
    evening.tell(Flip, 5.1, "8S", BEN, 1)
    assert evening.table.doubt


@pytest.mark.parametrize(
    ("card", "unseen", "call"),
    [("7S", 1, Kind.ASK), ("5S", 1, Kind.ASK), ("8S", 1, Kind.ILLEGAL), ("8S", 2, Kind.ASK)],
)
def test_a_hidden_pile_excuses_only_a_card_that_could_have_followed(evening, card, unseen, call):
    assert evening.tell(Flip, 1.6, card, BEN, 0, True, unseen) == [call]


def play_out(evening, cards, player=ANA, t=2, pile=0):
    """So many cards, half a second apart, onto the five or the nine."""
    made = []
    for n in range(cards):
        ranks = ("6", "5") if pile == 0 else ("10", "9")
        card = next(rank for rank in ranks if evening.table.fits(rank, pile))
        made += evening.tell(Flip, t + n / 2, card + "D", player, pile)
    return made


def test_an_out_that_nobody_slams_for_is_withdrawn(evening):
    assert play_out(evening, 15) == [Kind.OUT]
    evening.tell(Wait, 10)
    assert evening.table.race
    assert evening.tell(Wait, 11) == []
    assert (evening.table.race, evening.table.layouts) == (None, (1, 14))


def test_a_slow_slam_is_asked_about_and_then_counts(evening):
    play_out(evening, 15)
    assert evening.tell(Slap, 12, BEN) == [Kind.ASK]
    evening.tell(seen.Out, 14, ANA)
    evening.tell(Wait, 20)
    assert next(call.player for call in evening.calls if call.kind == Kind.PILE) == BEN


def test_play_that_goes_on_past_an_out_is_followed_and_ends_in_a_count(evening):
    play_out(evening, 15)
    play_out(evening, 15, BEN, 9.2, pile=1)
    play_out(evening, 3, ANA, 17)
    evening.tell(Slap, 18.4, ANA)
    evening.tell(Wait, 19)
    assert Kind.ILLEGAL not in [call.kind for call in evening.calls]
    assert (sum(evening.table.hands), evening.table.question) == (52, Topic.COUNTS)


def test_a_layout_that_is_seen_bare_stays_out_however_slow_the_slam(evening):
    play_out(evening, 15)
    evening.show(9.2, (), NO_FIT[1])
    evening.tell(Slap, 15, ANA)
    assert Kind.ROUND in evening.tell(Wait, 15.1)


@pytest.mark.parametrize(("played", "slammers"), [(13, [ANA]), (8, [ANA, BEN])])
def test_slams_with_nobody_counted_out_are_asked_about_once(evening, played, slammers):
    play_out(evening, played)
    t = 2 + played / 2
    for player in slammers:
        evening.tell(Slap, t + player / 10, player)
    assert evening.tell(Wait, t + 0.7) == [Kind.ASK]
    assert evening.table.question == Topic.WHO_OUT
    evening.tell(seen.Dismiss, t + 2)
    assert evening.tell(Wait, t + 3) == []


def test_one_hasty_slam_far_from_the_end_is_not_asked_about(evening):
    play_out(evening, 8)
    assert evening.tell(Slap, 6, ANA) + evening.tell(Wait, 7) == []


def test_the_card_under_an_illegal_one_is_not_played_again_when_it_shows(evening):
    evening.tell(Flip, 1.6, "6S", BEN, 0)
    assert evening.tell(Flip, 1.8, "6D", ANA, 0) == [Kind.ILLEGAL]
    assert evening.tell(Flip, 2.8, "6S", ANA, 0) == [Kind.TAKEN_BACK]
    assert (evening.table.layouts, evening.table.piles[0].strays) == ((15, 14), ())
