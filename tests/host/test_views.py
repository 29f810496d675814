"""A match's view is a function of its state."""

import random

import pytest

from evening import Evening, player
from slapref.core.clock import SECOND
from slapref.notation.script import parse_correction
from slapref.referee.referee import MatchState
from slapref.storage import resuming

PAIR = (player("Ana", 0), player("Ben", 1))
CARDS = ["5H", "5S", "6C", "4D", "7D", "QS", None]


def evening_of(game, scratch, start=0):
    return Evening(scratch, start, game=game, deck="", players=PAIR)


def choices(match):
    offered = (*match.screen.corrections, *match.screen.seating)
    sections = (choice for section in offered for choice in section.choices)
    return [*sections, *(match.screen.answers if match.question else ())]


def words_of(choice):
    filled = {"depth": "1", "card": "6H", "name": "Di"}
    return [*choice.words, *(filled[need] for need in choice.needs)]


def play_at_random(evening, dice):
    piles = len(evening.do("deal").hit(0).match.screen.piles)
    for _ in range(dice.randint(5, 40)):
        move = dice.choices(["card", "slap", "correct", "undo"], [8, 3, 1, 1])[0]
        offered = [choice for choice in choices(evening.match) if choice.words]
        if move == "card":
            evening.lay(dice.choice(CARDS), dice.randrange(piles), dice.choice([0, 1, None]))
        elif move == "slap":
            evening.hit(dice.randrange(2))
        else:
            words = words_of(dice.choice(offered)) if move == "correct" and offered else ["undo"]
            evening.do("correct", words=words)
            said, banner = evening.said[-1], evening.match.banner
            shown = " ".join([banner.headline, *banner.lines])
            news = said.split(". ")[0].removeprefix("Stop! ").split("?")[0]
            assert news in shown or banner.kind in ("over", "round"), words
    return evening


@pytest.mark.parametrize("game", ["ratscrew", "slam"])
@pytest.mark.parametrize("every", [7, 1000])
def test_it_is_the_same_after_a_crash_and_a_resume(game, every, tmp_path, monkeypatch):
    monkeypatch.setattr(resuming, "EVERY", every)
    banners = set()
    for seed in range(15):
        first = play_at_random(evening_of(game, tmp_path), random.Random(seed))
        before = first.wait(2).do("correct", words=["pause"]).match
        first.host.match.journal.close()
        if before.phase == "play":
            second = evening_of(game, tmp_path, 99 * SECOND).do("resume")
            assert second.match == before, seed
            second.host.close()
            banners.add(before.banner.kind)
    assert {"question", "paused"} <= banners


@pytest.mark.parametrize("game", ["ratscrew", "slam"])
def test_every_button_is_a_correction_that_the_game_knows(game, tmp_path):
    verbs = set()
    for seed in range(15):
        evening = play_at_random(evening_of(game, tmp_path), random.Random(seed))
        for choice in (each for each in choices(evening.match) if each.words):
            verbs.add(parse_correction(words_of(choice), evening.host.match.deal).verb)
        evening.host.close()
    assert len(verbs) >= 5


def test_undo_brings_back_the_very_question(tmp_path):
    evening = evening_of("slam", tmp_path).do("deal").hit(0).lay("5H", 0, 0).lay("9S", 1, 1)
    asked = evening.lay(None, 0, 0).match.banner
    assert (asked.kind, asked.headline) == ("question", "Check!")
    assert evening.lay("7C", 0, 1).match.banner.kind != "question"
    again = evening.do("correct", words=["undo"]).match.banner
    assert again == asked.model_copy(update={"lines": [evening.said[-1], *asked.lines]})
    evening.host.close()


def test_a_resume_rules_each_stored_line_once(tmp_path, monkeypatch):
    first = evening_of("snap", tmp_path).do("deal").hit(0).flip("2C", "3C", "4C")
    first.host.match.journal.close()
    ruled, after = [], MatchState.after
    monkeypatch.setattr(MatchState, "after", lambda s, seen: ruled.append(seen) or after(s, seen))
    second = evening_of("snap", tmp_path).do("resume")
    assert [seen.card for seen in ruled if seen.verb == "flip"] == ["2C", "3C", "4C"]
    second.host.close()
