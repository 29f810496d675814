"""Checks what the arbiter gives: the plan, reasons, places and players' names."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from slapref.core.errors import BadInputError, unknown
from slapref.core.names import MAX_NAME, folded, is_text, tidy
from slapref.protocol.desk_setup import Plan, Player
from slapref.rules.deal import even_deal
from slapref.rules.games import game_called
from slapref.rules.settings import Settings, with_house_rules
from slapref.tournament.scoring import ranked
from slapref.tournament.standings import TIE_BREAKS

MOST_PLAYERS, MOST_GAMES, MOST_ROUNDS, MOST_POINTS = 200, 12, 200, 1000
LONGEST_TITLE, LONGEST_REASON = 80, 300


def within(what: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        choice = f"{least} to {most}" if most > least else least
        raise BadInputError(f"{what} cannot be {value}. Give {choice}.")


def checked_plan(plan: Plan) -> Plan:
    name, game = tidy(plan.name), game_called(plan.game)
    if not 0 < len(name) <= LONGEST_TITLE or not is_text(name):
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
    plan = checked_stages(plan)
    for tie_break in plan.tie_breaks:
        if tie_break not in TIE_BREAKS:
            raise unknown("tie-break", tie_break, TIE_BREAKS)
    # A trial deal finds the rules that do not suit this game or this many players.
    even_deal(game, "ABCDEF"[: plan.seats], with_house_rules(Settings(), plan.rules))
    return replace(plan, name=name, game=game.name, tie_breaks=(*dict.fromkeys(plan.tie_breaks),))


def checked_stages(plan: Plan) -> Plan:
    """Check the groups, the cut and the divisions. Drop what the system has no use for."""
    if plan.system != "round-robin":
        plan = replace(plan, groups=1)
    if plan.system == "knockout":
        return replace(plan, cut=0, divisions=())
    within("the number of groups", plan.groups, 1, MOST_PLAYERS // 2)
    within("the number of divisions", len(plan.divisions), 0, MOST_PLAYERS // 2)
    for own in plan.divisions:
        checked_label("division", own.name)
        within("the number of rounds", own.rounds or 0, 0, MOST_ROUNDS)
    for cut in filter(None, (plan.cut, *(own.cut for own in plan.divisions))):
        within("the cut", cut, 2, MOST_PLAYERS)
        if cut % plan.groups:
            raise BadInputError(
                f"a cut of {cut} cannot be shared among {plan.groups} groups. "
                f"Give a multiple of {plan.groups}."
            )
    return plan


def checked_label(what: str, text: str) -> str:
    """Check a club's or a division's name, which may be empty."""
    text = tidy(text)
    if len(text) > LONGEST_TITLE or not is_text(text):
        raise BadInputError(
            f"{text[:50]!r} cannot name a {what}. Use up to {LONGEST_TITLE} letters."
        )
    return text


def checked_reason(reason: str) -> str:
    reason = tidy(reason)
    if not 0 < len(reason) <= LONGEST_REASON or not is_text(reason):
        raise BadInputError(f"this needs a reason. Give one of up to {LONGEST_REASON} letters.")
    return reason


def checked_places(places: Sequence[int], players: int) -> tuple[int, ...]:
    if len(places) != players or 1 not in places or not all(1 <= p <= players for p in places):
        raise BadInputError(
            f"the places do not fit. Give each of the {players} players a place from 1 to "
            f"{players}, with somebody first. Equal places are a draw. "
            "If nobody came, mark them absent."
        )
    return ranked(places)


def checked_name(name: str) -> str:
    name = tidy(name)
    if not name:
        raise BadInputError("the name is empty. Fill it in, or remove the player.")
    if name == "?" or len(name) > MAX_NAME or not is_text(name):
        raise BadInputError(f"{name[:50]!r} cannot name a player. Use 1 to {MAX_NAME} letters.")
    return name


def unused_name(name: str, others: Sequence[Player]) -> str:
    name = checked_name(name)
    if folded(name) in {folded(other.name) for other in others}:
        raise BadInputError(f"{name} is already in the event. Add an initial to tell them apart.")
    return name


def check_room(players: Sequence[Player]) -> None:
    if len(players) >= MOST_PLAYERS:
        raise BadInputError(f"the limit is {MOST_PLAYERS} players. Split the event in two.")
