"""Everything follows a correction: the voice, the screen, the history and the report."""

from contextlib import closing

import pytest

from evening import Evening, player
from slapref.core.clock import SECOND
from slapref.storage import history, journal, record, resuming
from slapref.storage.record import verifying

PAIR = (player("Ana", 0), player("Ben", 1))


@pytest.fixture
def game(tmp_path):
    evening = Evening(tmp_path, deck="print-and-play").do("deal").flip("jam").slap("Ana")
    with closing(evening.host):
        yield evening


@pytest.fixture
def slam(tmp_path):
    evening = Evening(tmp_path, game="slam", deck="", players=PAIR).do("deal").hit(0)
    with closing(evening.host):
        yield evening.lay("5H", 0, 0).lay("9S", 1, 1)


def correct(evening, *lines):
    for line in lines:
        evening.do("correct", words=line.split())
    return evening


def stored(evening):
    return journal.read_match(evening.host.match.journal.path)


def scores(evening):
    return [(each.races, each.faults) for each in history.summary(stored(evening)).players]


def test_a_match_from_a_camera_heals_and_says_so_in_its_header(game):
    assert "heal=on" in " ".join(stored(game).header)


def test_a_healing_is_shown_and_stored_but_spoken_only_if_players_must_act(game):
    said = game.lay("egg", 0, 0, 1).said
    assert game.lay("bacon", 0, 2, 1).said == said
    assert game.match.banner.lines == ["I missed Ben's card."]
    assert "missed-flip" in record.report(game.host.match.journal.path)
    game.flip("onion", "cheese", "tomato", then=1).slap("Cy").wait(2).lay("egg", 0, 2)
    assert game.said[-1] == "That card is the penalty. Put it under the pile."


@pytest.mark.parametrize("line", ["turn Cy", "recount 18 17 18", "remove 1", "leave Cy", "undo"])
def test_the_banner_shows_what_the_voice_said_of_a_correction(game, line):
    banner = correct(game.flip("egg"), "pause", line).match.banner
    assert (banner.headline, banner.lines[0]) == ("Paused", game.said[-1].replace("Benn", "Ben"))


def test_the_banner_shows_that_a_player_has_run_out(game):
    banner = correct(game, "give Ana Ben 17").flip("egg").match.banner
    assert (banner.headline, banner.lines) == ("Out of cards!", ["Ana is out."])


def test_a_forgiven_slip_slap_is_overruled_everywhere_until_that_is_undone(game):
    game.flip("egg").slap("Cy").wait(1)
    correct(game, "forgive Cy")
    assert scores(game)[2] == (0, 0)
    assert [call.overruled for call in game.match.calls.values()] == [True, False]
    assert history.summary(stored(game)).hands[1:] == [(pytest.approx(2.8, abs=0.3), [17, 18, 18])]
    assert "(Overruled.)" in record.report(game.host.match.journal.path)
    assert scores(correct(game, "undo"))[2] == (0, 1)


def test_a_race_counts_for_whoever_is_given_its_pile(game):
    (won,) = game.flip("jam", then=0.4).slap("Ben").wait(2).match.calls.values()
    assert scores(correct(game, f"overrule {won.t} Cy")) == [(0, 0), (0, 0), (1, 0)]
    assert history.photo_finish(stored(game), won.t).call.overruled


def test_an_ending_that_is_undone_leaves_no_winner_and_a_game_to_resume(game):
    correct(game.flip("egg", "bacon"), "end", "undo")
    assert (game.hands, history.heading(stored(game)).winner) == ([17, 17, 18], None)
    assert resuming.unfinished(simulated=False)


def test_a_total_that_is_off_stays_flagged(game):
    correct(game, "recount 16 18 18 1").flip("egg", "jam").slap("Ben").wait(1)
    assert game.match.miscount == "2 cards are missing."
    assert correct(game, "recount 17 20 18").match.miscount == ""


def test_a_pause_shows_while_a_question_is_open(game):
    banner = correct(game.flip(None).slap("Cy").wait(1), "pause").match.banner
    assert (banner.headline, banner.lines) == ("Paused", [game.match.question.said])


@pytest.mark.parametrize("every", [1, 1000])
def test_a_newcomer_plays_and_the_match_resumes_and_verifies(game, tmp_path, monkeypatch, every):
    monkeypatch.setattr(resuming, "EVERY", every)
    correct(game, "join Di").flip("jam", then=0.4).hit(3).wait(2)
    assert game.said[-1] == "Double Decker! Di takes 2 cards."
    assert scores(game)[3] == (1, 0)
    before, path = correct(game, "pause").match, game.host.match.journal.path
    resumed = Evening(tmp_path, 99 * SECOND)
    assert resumed.view.paired.offer[3] == ("Di", 3)
    with closing(resumed.do("resume").host):
        assert resumed.match == before
    record.write(path, tmp_path / "match.slapref")
    assert verifying.verify(tmp_path / "match.slapref").difference is None
    assert "Di" in record.report(path)


def test_a_newcomer_needs_a_free_pad(game):
    game.pads.piezos = [False] * 3
    assert "no pad is free" in correct(game, "join Di").error[1]


def test_slam_says_who_takes_which_pile_and_then_asks_for_a_count(slam):
    *taken, question = correct(slam, "out Ana").hit(0).wait(2).match.banner.lines
    assert [line.count("takes pile") for line in taken] == [1, 1]
    assert question.startswith("I may have miscounted")
    assert correct(slam, "recount {} {}".format(*slam.hands)).match.question is None


def test_slam_closes_a_question_that_play_has_gone_on_from(slam):
    assert slam.lay(None, 0, 0).lay("8D", 1, 1, 1).lay("7D", 1, 1, 1).match.question
    assert not slam.lay("6D", 1, 1, 1).lay("5D", 1, 1, 1).match.question
