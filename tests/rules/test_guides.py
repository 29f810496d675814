"""What a game teaches is what its engine rules."""

from itertools import product

import pytest

from slapref.core.calls import Kind
from slapref.core.clock import SECOND
from slapref.core.observations import Flip, Play, Slap, Spit, Stuck
from slapref.host.guide import for_choices, for_deal
from slapref.protocol.preferences import Preferences
from slapref.rules.deal import even_deal, replay
from slapref.rules.games import GAMES
from slapref.rules.settings import CHOICE_LABELS, SWITCH_LABELS, Settings, with_house_rules
from slapref.vision.decks.catalog import PRINTED

EXTRAS = ["top_bottom=on", "marriage=on", "tens=on", "runs=on", "jokers=on"]
TURNS = [game for game in GAMES.values() if not game.pile_each]


def taught(name, *rules, players=2):
    game = GAMES[name]
    deal = even_deal(game, "ABCDEF"[:players], with_house_rules(Settings(), rules))
    return for_deal(deal, PRINTED if game.deck.taught else "standard")


def slapping(deal, cards):
    flips = [Flip(n * SECOND, card) for n, card in enumerate(cards, 1)]
    _, calls = replay(deal, [*flips, Slap(flips[-1].t + SECOND // 2, 0)])
    return calls[0]


@pytest.mark.parametrize(("game", "rules"), [*product(TURNS, [[], EXTRAS, ["munchers=off"]])])
def test_each_pattern_has_a_lesson_whose_cards_win_the_pile_for_it(game, rules):
    how = taught(game.name, *rules)
    for pattern in how.deal.patterns:
        (example,) = how.guide.lesson(pattern.name).examples
        assert slapping(how.deal, example.cards).reason == pattern.name
        assert len(example.marked) == len(pattern.cards)
    if how.deal.patterns:
        (example,) = how.guide.lesson(Kind.SLIP_SLAP).examples
        assert slapping(how.deal, example.cards).kind == Kind.SLIP_SLAP
    names = [drill.lesson.name for drill in how.guide.drills]
    assert {pattern.name for pattern in how.deal.patterns} | {"leave"} <= set(names)


@pytest.mark.parametrize(
    ("game", "own"), [("slamwich", "bacon/any/egg"), ("slamwich", "thief/egg"), ("snap", "6/9")]
)
def test_a_pattern_of_the_familys_own_is_taught(game, own):
    how = taught(game, f"slap_on={own}")
    name = how.deal.patterns[-1].name
    assert name in slapping(how.deal, how.guide.lesson(name).examples[0].cards).patterns


@pytest.mark.parametrize("game", ["slamwich", "beggar"])
def test_the_challenge_that_is_shown_is_paid_in_full(game):
    how = taught(game)
    (example,) = how.guide.lesson(how.deal.game.challenge).examples
    _, calls = replay(how.deal, [Flip(n * SECOND, c) for n, c in enumerate(example.cards, 1)])
    assert [(call.kind, call.player) for call in calls] == [(Kind.PILE, 0)]


@pytest.mark.parametrize("wrap", ["on", "off"])
def test_what_is_shown_to_fit_in_slam_is_what_fits(wrap):
    how = taught("slam", f"wrap={wrap}")
    for example in how.guide.lesson("fits").examples:
        under, over = example.cards
        seen = [Stuck(0), Spit(SECOND, (under, "10C")), Play(2 * SECOND, 0, 0, over)]
        _, calls = replay(how.deal, seen)
        assert (calls[-1].kind != Kind.ILLEGAL) == example.right


def test_every_house_rule_that_changes_what_players_do_changes_the_lessons():
    unseen = {"heal", "late_ms"}  # they change only how the referee judges
    choices = [f"{n}={v}" for n, (_, values) in CHOICE_LABELS.items() for v in values if v]
    for game, rule in product(GAMES.values(), [*SWITCH_LABELS, *choices]):
        name, players = rule.partition("=")[0], 3 if rule == "decks=1" else 2
        if name in set(game.settings) - unseen and (game.name, name) != ("beggar", "tie"):
            usual, changed = (taught(game.name, *r, players=players) for r in ([], [rule]))
            assert usual.guide.lessons != changed.guide.lessons, (game.name, rule)


@pytest.mark.parametrize("game", GAMES)
def test_it_can_be_read_before_anything_is_set_up(game):
    how = for_choices(Preferences(game=game, deck="long gone"))
    assert how.view.title == GAMES[game].title
    assert all(lesson.scene or lesson.examples for lesson in how.view.lessons)
    assert all(map(how.guide.lesson, [*how.guide.opening, *how.guide.awaited]))


@pytest.mark.parametrize("kinds", [[], ["egg"], ["thief", "muncher-9"]])
def test_a_deck_of_few_kinds_is_taught_with_what_it_has(kinds):
    deal = taught("slamwich").deal
    guide = deal.game.guide(deal, kinds)
    shown = {card for lesson in guide.lessons for each in lesson.examples for card in each.cards}
    assert shown == set(kinds)
