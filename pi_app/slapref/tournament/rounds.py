"""Moves an event on: starts it, pairs its rounds, and gives matches to free tables."""

import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations
from math import inf

from slapref.core.errors import BadInputError
from slapref.protocol.desk_setup import Plan
from slapref.rules.settings import Settings, house_rules, with_house_rules
from slapref.tournament import bracket, pairing
from slapref.tournament.event import Event, EventMatch
from slapref.tournament.scoring import seated
from slapref.tournament.standings import tallied

USUAL_TIE_BREAKS = {
    "knockout": (),
    "round-robin": ("head-to-head", "game-points", "wins"),
    "swiss": ("opponents", "head-to-head", "game-points"),
}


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


def started(event: Event) -> Event:
    if event.started:
        raise BadInputError("this event has started. Make a new event to start another.")
    if len(event.players) < 2:
        raise BadInputError("an event needs two players or more. Import a roster, or type names.")
    players = list(event.players)
    if event.plan.by_lot:
        random.Random(event.id).shuffle(players)
    players.sort(key=lambda p: (p.seed or inf, inf if p.rating is None else -p.rating))
    plan = locked(event.plan, len(players))
    event = replace(event, plan=plan, players=tuple(players), started=True)
    return bracket.drawn(event) if plan.system == "knockout" else with_next_round(event)


def unmet(event: Event) -> list[tuple[int, int]]:
    """Return the pairs still to meet. At tables of two, one who withdrew still owes walkovers."""
    met = pairing.meetings([match.players for match in event.matches])
    needed = 1 if event.plan.seats == 2 else 2
    present = [not player.withdrawn for player in event.players]
    pairs = combinations(range(len(present)), 2)
    return [(a, b) for a, b in pairs if not met[a, b] and present[a] + present[b] >= needed]


def is_between_rounds(event: Event) -> bool:
    return event.started and all(match.places for match in event.matches)


def has_more_rounds(event: Event) -> bool:
    if sum(not player.withdrawn for player in event.players) < 2:
        return False
    if 0 < event.plan.rounds <= event.last_round:
        return False
    return event.plan.system == "swiss" or bool(unmet(event))


def next_tables(event: Event) -> pairing.Tables:
    present = [number for number, player in enumerate(event.players) if not player.withdrawn]
    met = pairing.meetings([match.players for match in event.matches])
    if event.plan.system == "swiss":
        rows = tallied(event)
        scores = {player: rows[player].points for player in present}
        # A late entry is not greeted with a bye.
        byes = {p: rows[p].byes + (event.players[p].late and not rows[p].played) for p in present}
        return pairing.swiss(scores, met, byes, event.plan.seats)
    if event.plan.seats > 2:
        return pairing.robin_groups(present, met, event.plan.seats, event.last_round)
    founders = sum(not player.late for player in event.players)
    pairs = pairing.robin_pairs(unmet(event), founders, event.last_round)
    playing = {player for pair in pairs for player in pair}
    return pairs + [(player,) for player in present if player not in playing]


def with_next_round(event: Event) -> Event:
    leads = Counter(game.players[0] for match in event.matches for game in match.games)
    matches = list(event.matches)
    for table in next_tables(event):
        match = EventMatch(len(matches) + 1, event.last_round + 1)
        matches.append(seated(event, match, sorted(table, key=leads.__getitem__)))
    return replace(event, matches=tuple(matches))


def moved_on(event: Event, replay: bool = False) -> Event:
    if not event.started:
        return event
    if event.plan.system == "knockout":
        return bracket.filled(event, replay)
    while is_between_rounds(event):
        if not has_more_rounds(event):
            return replace(event, over=True)
        if event.hold:
            break
        event = with_next_round(event)
    return replace(event, over=False)


def dispatched(event: Event, boxes: Iterable[int]) -> Event:
    """Give open matches to free tables, those with a box first. Nobody is called to two at once."""
    taken = event.at_tables
    tables = dict.fromkeys((*sorted(boxes), *event.paper))
    free = [table for table in tables if table not in taken and table not in event.closed]
    busy = {player for match in taken.values() for player in match.players}
    for match in event.matches:
        if free and not match.table and match.is_open and busy.isdisjoint(match.players):
            event = event.with_match(replace(match, table=free.pop(0)))
            busy.update(match.players)
    return event
