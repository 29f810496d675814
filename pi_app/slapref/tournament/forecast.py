"""Estimates an event's rounds and length before it starts, and warns of what is in its way."""

from collections.abc import Iterable
from itertools import zip_longest
from math import ceil

from slapref.core.clock import SECOND
from slapref.protocol.desk_setup import Plan
from slapref.protocol.desk_views import DivisionForecast, Forecast
from slapref.rules.settings import Settings, with_house_rules
from slapref.tournament import bracket, planning
from slapref.tournament.event import Division, Event
from slapref.tournament.pairing import sizes

USUAL_GAME_S = 600  # the usual limit, and the guess for a game that has none
BETWEEN_GAMES_S, BETWEEN_MATCHES_S = 60, 180


def opening_rounds(division: Division) -> list[int]:
    """Return how many tables each round of the Swiss or the round robin needs."""
    plan, players = division.plan, len(division.players)
    groups = [len(range(group, players, plan.groups)) for group in range(plan.groups)]
    tables = sum(size > 1 for group in groups if group for size in sizes(group, plan.seats))
    if plan.system == "swiss":
        return [tables] * plan.rounds
    most = groups[0]
    needed = most - 1 + most % 2 if plan.seats == 2 else ceil((most - 1) / (plan.seats - 1))
    return [tables] * min(needed, plan.rounds or needed)


def knockout_rounds(plan: Plan, players: int) -> list[int]:
    """Return how many tables each round of a knockout needs."""
    if players < 2:
        return []
    first = bracket.first_round(players, plan.seats)
    tables, needed = len(first), [sum(len(table) > 1 for table in first)]
    while tables > 1:
        third = plan.third_place and tables * plan.advance == 2 and players > 3
        tables = len(sizes(tables * plan.advance, plan.seats))
        needed.append(tables + third)
    return needed


def match_seconds(plan: Plan) -> float:
    limit = with_house_rules(Settings(), plan.rules).limit / SECOND
    return plan.games * ((limit or USUAL_GAME_S) + BETWEEN_GAMES_S) + BETWEEN_MATCHES_S


def forecast(event: Event, boxes: Iterable[int]) -> Forecast | None:
    """Estimate with every game running to its limit. With no tables yet, assume enough."""
    if event.started:
        return None
    divisions, schedules = [], []
    for name, division in planning.with_only_those_here(event).divisions.items():
        players, is_knockout = len(division.players), event.plan.system == "knockout"
        opening = [] if is_knockout else opening_rounds(division)
        last = knockout_rounds(
            event.plan, players if is_knockout else min(players, division.plan.cut)
        )
        schedules.append(opening + last)
        divisions.append(
            DivisionForecast(
                name=name, players=players, rounds=len(opening), knockout_rounds=len(last)
            )
        )
    wanted = [sum(tables) for tables in zip_longest(*schedules, fillvalue=0)]
    tables = len({*boxes, *event.paper} - {*event.closed})
    sittings = sum(ceil(each / tables) if tables else 1 for each in wanted)
    return {
        "divisions": divisions,
        "tables": tables,
        "tables_wanted": wanted[0] if wanted else 0,
        "minutes": 5 * ceil(sittings * match_seconds(event.plan) / 300),
    }


def warnings(event: Event, ahead: Forecast | None) -> list[str]:
    """Return what the arbiter should know before the start."""
    if not ahead or not event.players:
        return []
    here = planning.with_only_those_here(event)
    found = [why[0].upper() + why[1:]] if (why := planning.obstacle(here)) else []
    if not ahead["tables"]:
        found.append("There is no table yet. Add some under Tables.")
    elif ahead["tables"] < ahead["tables_wanted"]:
        found.append(
            f"Round 1 needs {ahead['tables_wanted']} tables and has {ahead['tables']}, so some "
            "players will wait. Add more under Tables."
        )
    for division in here.divisions.values():
        players, plan = len(division.players), division.plan
        if plan.system == "swiss" and plan.seats == 2 and plan.rounds >= players + players % 2 > 2:
            found.append(
                f"{division.name or 'The event'} has {plan.rounds} rounds for {players} players, "
                "so some must meet twice."
            )
    return found
