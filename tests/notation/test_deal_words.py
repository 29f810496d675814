"""Following the words of a deal with real decks gives the hands that the engine counts."""

import re
from itertools import product

import pytest

from slapref.core.errors import BadInputError
from slapref.notation.words import how_to_start
from slapref.rules.deal import even_deal
from slapref.rules.games import GAMES
from slapref.rules.settings import Settings, with_house_rules

RULES = ([], ["munchers=off"], ["jokers=on"], ["decks=1"], ["decks=2"], ["jokers=on", "decks=2"])
STEPS = {
    r"Leave out the Munchers": lambda cards, _: cards - 8,
    r"Shuffle in two jokers": lambda cards, _: cards + 2,
    r"Shuffle two decks": lambda cards, _: 2 * cards,
    r"(?:Put|Lay) (\d+) card": lambda cards, found: cards - int(found[1]),
}


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_card_is_accounted_for_in_the_order_of_the_words(game):
    sizes = (55, 20, 61) if game.deck.taught else (52,)  # a taught deck may have any number
    for count, rules, cards in product(game.players, RULES, sizes):
        settings = with_house_rules(Settings(), rules)
        counted = cards - 8 * (not settings.munchers) if game.deck.taught else None
        try:
            deal = even_deal(game, "ABCDEF"[:count], settings, cards=counted)
        except BadInputError:
            assert (game.name, count, rules) == ("slam", 4, ["decks=1"])
            continue
        hands = None
        for step in how_to_start(deal, deal.players).sentence.split(". "):
            if step.startswith("Deal"):
                hands = (cards // count,) * count
                assert step == f"Deal {hands[0]} cards each"
                cards %= count
            for pattern, do in STEPS.items():
                cards = do(cards, found) if (found := re.match(pattern, step)) else cards
        assert (cards, hands) == (0, game.engine.begin(deal).table.hands), (count, rules)
