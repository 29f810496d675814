"""What a slip tells a table with no box: the deal, the house rules and how a game ends."""

from string import ascii_uppercase

from typing_extensions import TypedDict

from slapref.protocol.desk_setup import Plan
from slapref.rules import settings
from slapref.rules.deal import even_deal
from slapref.rules.game import Deal
from slapref.rules.games import game_called
from slapref.rules.patterns import own_pattern

NOT_HOUSE_RULES_ON_PAPER = ("heal", "pile_pads", "shout", "limit_s")  # the ending gives the limit


class SlipRules(TypedDict):
    """An item of /api/slip-rules."""

    game: str
    players: int
    deal: list[str]
    house_rules: list[str]
    ending: str


def in_words(rule: str) -> str:
    name, _, value = rule.partition("=")
    if name == "slap_on":
        return own_pattern(value).how
    label, choices = settings.CHOICE_LABELS.get(name, ("", {}))
    chosen = f"{label}: {choices[value].lower()}" if value in choices else rule
    return f"{settings.SWITCH_LABELS.get(rule, chosen)}."


def house_rules(deal: Deal) -> list[str]:
    """Return the rules that differ from the usual, less those that the deal states."""
    usual = settings.house_rules(settings.Settings())
    wanted = {*deal.game.settings} - {*NOT_HOUSE_RULES_ON_PAPER}
    changed = (rule for rule in settings.house_rules(deal.settings) if rule not in usual)
    said = (in_words(rule) for rule in changed if rule.partition("=")[0] in wanted)
    return [words for words in said if words not in deal.steps]


def slip_rules(plan: Plan) -> list[SlipRules]:
    """Return the rules for each number of players that a table may have."""
    game = game_called(plan.game)
    agreed = settings.with_house_rules(settings.Settings(), plan.rules)
    deals = (even_deal(game, ascii_uppercase[:size], agreed) for size in range(2, plan.seats + 1))
    return [
        {
            "game": game.title,
            "players": len(deal.players),
            "deal": deal.steps,
            "house_rules": house_rules(deal),
            "ending": lesson.text if (lesson := game.guide(deal, ()).lesson("win")) else "",
        }
        for deal in deals
    ]
