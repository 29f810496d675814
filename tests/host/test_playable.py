"""Set-up offers only what can be played, and keeps each game's own deck and rules."""

import json
from unittest.mock import Mock

import pytest

from evening import Evening, player
from slapref.core.errors import BadInputError
from slapref.host import preferences
from slapref.rules.games import GAMES
from slapref.vision.decks import catalog


def seated(count):
    return [dict(player(f"P{n}", 2 * n % 7)) for n in range(count)]


def at_the_rules(tmp_path, **choices):
    return Evening(tmp_path, **{"deck": ""} | choices).do("go", stage="rules")


def set_up(table):
    return table.view.paired.set_up


@pytest.mark.parametrize(
    ("game", "players"), [(game.name, n) for game in GAMES.values() for n in game.players]
)
def test_all_that_is_offered_can_be_played_together(tmp_path, game, players):
    table = at_the_rules(tmp_path, game=game, players=seated(players))
    rules = [rule for rule in set_up(table).rules.switches if rule != "shout=on"]
    cards = [*set_up(table.do("set", changes={"rules": rules})).rules.cards]
    rules += [f"slap_on={card}/any/{cards[0]}" for card in cards]
    assert bool(cards) == ("slap_on" in GAMES[game].settings)
    shown = set_up(table.do("set", changes={"rules": rules}))
    assert (shown.preferences.rules, shown.obstacle) == (tuple(rules), None)
    assert (table.do("deal").view.stage, table.error) == ("match", (0, ""))
    table.host.close()


def test_a_rule_for_three_waits_while_there_are_four(tmp_path):
    table = at_the_rules(tmp_path, game="slam", players=seated(3), rules=["decks=1"])
    shown = set_up(table.do("set", changes={"players": seated(4)}))
    assert ("decks=1" in shown.rules.switches, shown.obstacle) == (False, None)
    assert shown.rules.left_out == ["Three play with one deck"]
    assert table.do("deal").hands == [26] * 4
    table.do("go", stage="seats").do("set", changes={"players": seated(3)})
    assert table.do("deal").hands == [17] * 3
    table.host.close()


def test_patterns_left_from_another_game_are_said_and_left_out(tmp_path):
    rules = ["slap_on=king/queen", "marriage=on", "slap_on=cheese/tomato", "tie_ms=9"]
    table = at_the_rules(tmp_path, rules=rules)
    shown = set_up(table)
    assert shown.rules.left_out == ["Slap king on queen", "Slap a king and a queen together"]
    assert shown.preferences.rules == tuple(rules[2:])
    assert table.do("deal").view.stage == "match"
    table.host.close()


def test_each_game_keeps_its_deck_and_rules_over_a_restart(tmp_path):
    own = {"deck": catalog.PRINTED, "rules": ("slap_on=cheese/tomato",)}
    table = at_the_rules(tmp_path).do("set", changes=own).do("set", changes={"game": "ratscrew"})
    assert (set_up(table).deck, set_up(table).preferences.rules) == ("standard", ())
    table.do("set", changes={"rules": ["slap_on=k/q"]})
    back = preferences.load(pytest.fail).changed({"game": "slamwich"})
    assert back.model_dump(include={"deck", "rules"}) == own
    assert back.changed({"game": "ratscrew"}).rules == ("slap_on=k/q",)


def test_rules_chosen_under_a_game_from_the_command_line_are_kept_for_that_game(tmp_path, home):
    home.mkdir()
    preferences.path().write_text(json.dumps({"format": 1, "rules": ["tie=ask"]}))
    at_the_rules(tmp_path, game="snap").do("set", changes={"rules": ["tens=on"]})
    stored = preferences.load(pytest.fail)
    assert (stored.game, stored.rules) == ("slamwich", ("tie=ask",))
    assert stored.changed({"game": "snap"}).rules == ("tens=on",)


def test_too_many_players_is_said_when_the_game_is_chosen(tmp_path):
    table = at_the_rules(tmp_path, players=seated(5)).do("set", changes={"game": "slam"})
    said = {"step": "seats", "text": "Slam is for 2 to 4 players, and 5 are seated."}
    assert (dict(set_up(table).obstacle), table.error[0]) == (said, 0)


def test_a_deck_that_must_be_chosen_is_said_in_the_pages_words(tmp_path):
    for name in ("lunch", "tea"):
        catalog.write(catalog.deck_path(name), *catalog.pngs_and_counts(catalog.PRINTED))
    table = at_the_rules(tmp_path).do("go", stage="deck")
    assert (set_up(table).obstacle.step, "--" in set_up(table).obstacle.text) == ("deck", False)
    assert set_up(table).suited == ["lunch", "tea", catalog.PRINTED]
    assert set_up(table.do("set", changes={"game": "snap"})).suited == ["standard"]


def test_the_shout_is_not_set_without_a_microphone(tmp_path, monkeypatch):
    missing = Mock(side_effect=BadInputError("there is no microphone."))
    monkeypatch.setattr("slapref.devices.sound.microphone.Microphone", missing)
    table = at_the_rules(tmp_path).do("set", changes={"rules": ["shout=on"]})
    assert ("microphone" in table.error[1], set_up(table).preferences.rules) == (True, ())
