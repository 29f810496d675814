"""Starts an event from its plan, and makes the changes to the plan that are allowed later."""

import random
from dataclasses import replace
from math import inf

from slapref.core.errors import BadInputError
from slapref.protocol.desk_setup import Plan, Player
from slapref.rules.settings import Settings, house_rules, with_house_rules
from slapref.tournament import bracket, rounds
from slapref.tournament.checks import checked_plan
from slapref.tournament.event import Division, Event

SCORING = 2
CHANGEABLE = ("name", "rounds", "cut", "third_place", "divisions")
USUAL_TIE_BREAKS = {
    "knockout": (),
    "round-robin": ("head-to-head", "game-points", "wins"),
    "swiss": ("opponents", "head-to-head", "game-points"),
}


def locked(event: Event) -> Plan:
    """Spell out every default, so that tables on other releases play the same game."""
    plan, (first, *others) = event.plan, event.divisions.values()
    return replace(
        plan,
        rounds=plan.rounds or (0 if others else first.plan.rounds),
        points=plan.points or tuple(map(float, reversed(range(plan.seats)))),
        tie_breaks=plan.tie_breaks or USUAL_TIE_BREAKS[plan.system],
        rules=tuple(house_rules(with_house_rules(Settings(), ("limit_s=600", *plan.rules)))),
    )


def with_only_those_here(event: Event) -> Event:
    """Set aside those who have not checked in, unless nobody has."""
    here = tuple(player for player in event.players if player.here)
    absent = tuple(player for player in event.players if not player.here)
    return replace(event, players=here, absent=absent) if here else event


def obstacle(event: Event) -> str:
    """Return why the players who are here cannot start, if there is a reason."""
    if len(event.players) < 2:
        mend = "Check more in." if event.absent else "Import a roster, or type names."
        return f"an event needs two players or more. {mend}"
    for division in event.divisions.values():
        if len(division.players) < 2:
            (name,) = event.names(division.players)
            where = f"is alone in {division.name}" if division.name else "has no division"
            return f"{name} {where}. Put them in a division with others, under Players."
        if len(division.players) < 2 * event.plan.groups:
            return (
                f"{division.name or 'the event'} has too few players for {event.plan.groups} "
                f"groups. Plan {len(division.players) // 2} at most."
            )
    return ""


def started(event: Event) -> Event:
    if event.started:
        raise BadInputError("this event has started. Make a new event to start another.")
    event = with_only_those_here(event)
    if why := obstacle(event):
        raise BadInputError(why)
    players = list(event.players)
    if event.plan.by_lot:
        random.Random(event.id).shuffle(players)
    players.sort(key=lambda p: (p.seed or inf, inf if p.rating is None else -p.rating))
    event = replace(event, players=tuple(players))
    event = replace(
        event, plan=locked(event), players=grouped(event), started=True, scoring=SCORING
    )
    for name, division in event.divisions.items():
        if event.plan.system == "knockout":
            event = bracket.drawn(event, name, division.players)
        else:
            event = rounds.with_next_round(event, name)
    return event


def grouped(event: Event) -> tuple[Player, ...]:
    """Deal each division's seeds across the groups in a snake."""
    players, groups = list(event.players), event.plan.groups
    for division in event.divisions.values() if groups > 1 else ():
        for seed, player in enumerate(division.players):
            row, column = divmod(seed, groups)
            players[player] = replace(
                players[player], group=groups - column if row % 2 else column + 1
            )
    return tuple(players)


def replanned(event: Event, plan: Plan) -> Event:
    """Change the plan. After the start, rounds that it no longer has are dropped if unplayed."""
    changed = replace(event, plan=checked_plan(plan))
    if not event.started:
        return changed
    changed = replace(changed, plan=locked(changed))
    allowed = replace(event.plan, **{name: getattr(changed.plan, name) for name in CHANGEABLE})
    if changed.plan != replace(allowed, rules=locked(event).rules):
        raise BadInputError(
            "the plan is locked, as play has started, but for its name, rounds and cut. "
            "Make a new event to change the rest."
        )
    if allowed == event.plan:
        return event
    changed = replace(event, plan=allowed)
    for name, was in event.divisions.items():
        changed = bracket.with_third_place(cut_short(changed, was), name)
    return changed


def cut_short(event: Event, was: Division) -> Event:
    now = event.divisions[was.name]
    if event.plan.system == "knockout" or (now.plan.rounds, now.plan.cut) == (
        was.plan.rounds,
        was.plan.cut,
    ):
        return event
    dropped = now.after(min(now.opening_rounds, now.plan.rounds or now.opening_rounds))
    for match in dropped:
        if match.has_play:
            raise BadInputError(
                f"play has begun in match {match.number} ({event.round_name(match)}), which that "
                "would call off. Keep the rounds and the cut that lead to it."
            )
    return event.without(dropped)


def changes(old: Plan, new: Plan) -> str:
    """Say how a plan has changed since the start."""
    told = {
        "name": f"it is called {new.name}",
        "rounds": f"{new.rounds or 'the usual'} rounds",
        "cut": f"a cut to {new.cut}" if new.cut else "no cut",
        "third_place": f"{'a' if new.third_place else 'no'} match for third place",
        "divisions": "a division's own rounds or cut",
    }
    return ", ".join(told[name] for name in CHANGEABLE if getattr(old, name) != getattr(new, name))
