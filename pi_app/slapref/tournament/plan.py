"""Checks an event's plan, and locks it when the event starts."""

from dataclasses import replace
from itertools import pairwise

from slapref.core.errors import BadInputError, unknown
from slapref.protocol.desk_setup import Plan
from slapref.rules.deal import even_deal
from slapref.rules.games import game_called
from slapref.rules.settings import Settings, house_rules, with_house_rules

MOST_GAMES, MOST_ROUNDS, MOST_POINTS, LONGEST_TITLE = 12, 200, 1000, 80
TIE_BREAKS = {
    "opponents": "Opponents' points",
    "head-to-head": "Head to head",
    "game-points": "Game points",
    "wins": "Matches won",
}
USUAL_TIE_BREAKS = {
    "knockout": (),
    "round-robin": ("head-to-head", "game-points", "wins"),
    "swiss": ("opponents", "head-to-head", "game-points"),
}


def within(what: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        choice = f"{least} to {most}" if most > least else least
        raise BadInputError(f"{what} cannot be {value}. Give {choice}.")


def checked(plan: Plan) -> Plan:
    name, game = " ".join(plan.name.split()), game_called(plan.game)
    if not 0 < len(name) <= LONGEST_TITLE or not name.isprintable():
        raise BadInputError(f"the event needs a name. Give 1 to {LONGEST_TITLE} letters.")
    within(f"the players at a table of {game.name}", plan.seats, 2, game.players[-1])
    within("the games in a match", plan.games, 1, MOST_GAMES)
    within("the number of rounds", plan.rounds, 0, MOST_ROUNDS)
    within("the players who go through from a table", plan.advance, 1, plan.seats // 2)
    if plan.points and (
        len(plan.points) != plan.seats
        or not all(0 <= value <= MOST_POINTS for value in plan.points)
        or any(better < worse for better, worse in pairwise(plan.points))
        or plan.points[0] == plan.points[1]
    ):
        example = " ".join(map(str, reversed(range(plan.seats))))
        raise BadInputError(
            f"the points do not fit. Give {plan.seats} numbers from {MOST_POINTS} down to 0, "
            f"with most for first place, as in {example}."
        )
    for tie_break in plan.tie_breaks:
        if tie_break not in TIE_BREAKS:
            raise unknown("tie-break", tie_break, TIE_BREAKS)
    # A trial deal finds the rules that do not suit this game or this many players.
    even_deal(game, "ABCDEF"[: plan.seats], with_house_rules(Settings(), plan.rules))
    return replace(plan, name=name, game=game.name, tie_breaks=(*dict.fromkeys(plan.tie_breaks),))


def locked(plan: Plan, players: int) -> Plan:
    """Spell out every default, so that tables on other releases play the same game."""
    rounds = plan.rounds
    if plan.system == "swiss" and not rounds:
        rounds = (players - 1).bit_length()  # enough to leave one player unbeaten
    return replace(
        plan,
        rounds=rounds,
        points=plan.points or tuple(map(float, reversed(range(plan.seats)))),
        tie_breaks=plan.tie_breaks or USUAL_TIE_BREAKS[plan.system],
        rules=tuple(house_rules(with_house_rules(Settings(), ("limit_s=600", *plan.rules)))),
    )
