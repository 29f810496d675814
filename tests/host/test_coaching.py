"""Practice, the coached game, and the prompt to flip, on a virtual clock."""

import pytest

from evening import PLAYERS, Evening
from slapref.host.coach import FAREWELL
from slapref.storage import journal, record
from slapref.vision.decks.catalog import PRINTED

EXPLAINED = 18  # seconds


@pytest.fixture
def evening(tmp_path):
    return Evening(tmp_path, deck=PRINTED, rules=("heal=off",))


@pytest.fixture
def coached(evening):
    return evening.do("deal", coached=True).flip("pickle").slap("Ana").wait(2)


def lesson(evening):
    return evening.view.coach.lesson and evening.view.coach.lesson.name


def heard(evening, words):
    return sum(words in line for line in evening.said)


def test_the_coach_goes_through_the_deal_before_the_start(evening):
    evening.do("deal", coached=True)
    for name in ("deal", "flip"):
        assert (lesson(evening), evening.view.coach.button) == (name, "next")
        evening.do("next")
    assert (lesson(evening), evening.view.coach.button) == ("slap", "start")
    assert "Deal 18 cards each" in evening.said[0]
    assert evening.said[-1].endswith("Ana, slap your pad to start.")
    assert lesson(evening.slap("Ana")) is None


@pytest.mark.parametrize(
    ("name", "cards"),
    [
        ("double-decker", ["egg", "egg"]),
        ("slamwich", ["egg", "jam", "egg"]),
        ("thief", ["thief-fox"]),
    ],
)
def test_it_stops_at_the_first_of_a_pattern_and_then_lets_them_race(coached, name, cards):
    coached.flip(*cards)
    assert coached.match.paused
    assert coached.view.coach.lesson.examples[0].cards == tuple(cards)
    for player in PLAYERS:  # even the one whose pad would end a pause
        coached.slap(player.name).wait(0.5)
    assert (lesson(coached), coached.match.paused) == (name, True)
    coached.wait(EXPLAINED)
    assert (coached.match.paused, coached.said[-1]) == (False, "Now slap!")
    coached.slap("Ben").wait(1).clear()
    assert coached.match.pile == 0
    assert not heard(coached, "Paused")
    coached.flip(*cards)
    assert (lesson(coached), coached.match.paused) == (None, False)
    assert heard(coached, "Stop!") == 1


def test_a_pattern_that_was_slapped_at_once_is_explained_afterwards(coached):
    coached.flip("egg").flip("egg", then=0).hit(0).wait(1)
    assert lesson(coached) == "double-decker"
    assert coached.wait(EXPLAINED).match.pile == 0
    assert not coached.match.paused
    assert not heard(coached, "Now slap!")


def test_the_page_can_cut_a_stop_short(coached):
    coached.flip("thief-fox").do("correct", words=["resume"]).wait(0.5)
    assert coached.said[-1] == "Now slap!"
    assert coached.slap("Cy").wait(1).match.pile == 0


def test_a_muncher_is_explained_and_then_paid(coached):
    coached.flip("muncher-2")
    assert (lesson(coached), coached.match.paused) == ("muncher", True)
    coached.wait(EXPLAINED).flip("egg", "jam")
    assert coached.hands == [21, 16, 18]


def test_only_the_first_slip_slap_is_forgiven_to_all_who_made_it(coached):
    coached.flip("egg")
    hands = coached.hands
    coached.slap("Cy").slap("Ana").wait(1)
    assert (coached.hands, coached.match.turn, lesson(coached)) == (hands, 1, "slip-slap")
    assert not heard(coached, "one card under")
    coached.flip("jam").slap("Cy").wait(1)
    assert coached.hands[2] == hands[2] - 1
    assert heard(coached, "one card under") == 1


def test_a_first_slip_slap_cannot_lose_the_game(evening):
    evening.do("set", changes={"players": [p.model_dump() for p in PLAYERS[:2]]})
    evening.do("deal", coached=True).slap("Ana").flip("egg")
    evening.do("correct", words=["count", "Ben", 1]).slap("Ben").wait(1)
    assert (evening.match.phase, evening.hands[1]) == ("play", 1)


def test_it_says_whose_turn_it_is_until_all_is_explained(coached):
    coached.flip("bacon", then=2)
    assert coached.said[-1] == "Benn, your turn."
    for cards in (["egg", "egg"], ["egg", "jam", "egg"], ["thief-fox"], ["muncher-1"]):
        coached.flip(*cards).wait(EXPLAINED).do("correct", words=["award", "Ana"]).clear()
    coached.flip("egg", "jam", "bacon", then=2)
    assert coached.said[-2:] == [FAREWELL, "Ana takes 1 card."]


def test_coaching_is_in_the_record_and_a_rematch_has_none(coached, tmp_path, slapref):
    coached.flip("thief-fox").wait(EXPLAINED).slap("Ben").wait(1).clear().flip("egg").slap("Cy")
    coached.wait(1).do("correct", words=["end"]).wait(2).do("rematch")
    assert coached.view.coach is None
    path = journal.find_match("1")
    assert journal.read_match(path).table["coached"] is True
    assert "This game was coached" in record.report(path)
    record.write(path, tmp_path / "coached.slapref")
    assert slapref("verify", tmp_path / "coached.slapref").status == 0


def test_a_resumed_game_repeats_no_lesson(coached, tmp_path):
    coached.flip("thief-fox").wait(EXPLAINED).slap("Ben").wait(1).clear().host.close()
    again = Evening(tmp_path, deck=PRINTED).do("resume").wait(2).slap("Ben").flip("thief-fox")
    assert (again.match.paused, again.match.pile, lesson(again)) == (False, 1, None)
    assert lesson(again.flip("egg", "egg")) == "double-decker"
    again.host.close()


def test_a_game_without_a_coach_gives_no_hint(evening):
    evening.do("deal").slap("Ana").wait(2)
    said = len(evening.said)
    evening.flip("egg", "egg", "thief-fox", then=3)
    assert (evening.view.coach, evening.said[said:]) == (None, [])


@pytest.mark.parametrize("top", ["jam", "egg"])
def test_a_slow_player_is_prompted_once_whatever_the_pile_shows(evening, top):
    evening.do("deal").slap("Ana").flip("egg", top).wait(6)
    assert not heard(evening, "your turn")
    evening.wait(20)
    assert (evening.said[-1], heard(evening, "your turn")) == ("Cy, it is your turn to flip.", 1)
    assert evening.flip("bacon").host.match.prompt is None
    assert evening.do("correct", words=["pause"]).wait(20).host.match.prompt is None


def test_slam_is_walked_through_its_layout_and_first_stuck(tmp_path):
    evening = Evening(tmp_path, game="slam", deck="", players=PLAYERS[:2]).do("deal", coached=True)
    assert lesson(evening.do("next")) == "layout"
    evening.slap("Ana").wait(1).lay("7H", 0, then=0.1).lay("KS", 1).wait(3)
    assert lesson(evening) is None
    assert lesson(evening.wait(3)) == "stuck"
    evening.slap("Ana").slap("Ben")
    assert evening.said[-1] == "One, two, three!"
    evening.lay("2H", 0, then=0.1).lay("9S", 1).wait(10)
    assert (lesson(evening), heard(evening, "Stuck?")) == (None, 1)
    evening.host.close()


def test_a_lesson_is_read_aloud_with_the_house_rules(evening):
    evening.do("set", changes={"rules": ["slap_in=on"]}).do("read", lesson="win")
    assert "win your way back in" in evening.said[-1]


def test_practice_rehearses_each_pattern_and_a_card_to_leave(evening):
    evening.do("go", stage="practice").wait(1)
    assert evening.flip("bacon").slap("Ana").said[-1] == "Not now! There is nothing to slap."
    for name in ("double-decker", "slamwich", "thief"):
        practice = evening.view.practice
        assert (practice.lesson.name, practice.wants) == (name, "cards")
        evening.clear().flip(*practice.lesson.examples[0].cards)
        assert evening.slap("Ana").slap("Ben").view.practice.waiting == [1]
        evening.slap("Cy").wait(2.5)
    evening.flip("egg", then=2).slap("Ben").wait(2)
    assert evening.view.practice.wants == "still"
    assert evening.wait(4).view.practice.lesson is None
    assert evening.said[-1] == "You are ready to play!"
    assert evening.do("go", stage="home").view.practice is None


def test_a_step_of_practice_can_be_skipped(evening):
    evening.do("go", stage="practice").do("next").do("next")
    assert evening.view.practice.lesson.name == "thief"
    evening.wait(1).flip("egg", "egg").slap("Ben")
    assert evening.said[-1] == "Double Decker! That is right too."
