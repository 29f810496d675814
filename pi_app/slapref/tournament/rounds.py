"""Moves an event on: pairs each division's rounds, makes its cut, and gives matches to tables."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations

from slapref.tournament import bracket, cut, pairing
from slapref.tournament.event import Division, Event, EventMatch
from slapref.tournament.scoring import seated
from slapref.tournament.standings import tallied


def groups_of(event: Event, division: Division) -> list[list[int]]:
    numbers = sorted({event.players[player].group for player in division.players})
    return [[p for p in division.players if event.players[p].group == n] for n in numbers]


def meetings(division: Division) -> pairing.Met:
    return pairing.meetings([match.players for match in division.opening])


def unmet(event: Event, players: Sequence[int], met: pairing.Met) -> list[tuple[int, int]]:
    """Return the pairs still to meet. At tables of two, one who withdrew still owes walkovers."""
    needed = 1 if event.plan.seats == 2 else 2
    present = [not player.withdrawn for player in event.players]
    pairs = combinations(players, 2)
    return [(a, b) for a, b in pairs if not met[a, b] and present[a] + present[b] >= needed]


def has_more_rounds(event: Event, division: Division) -> bool:
    """Whether the Swiss or the round robin has a round to come."""
    if division.bracket or 0 < division.plan.rounds <= division.last_round:
        return False
    if sum(not event.players[player].withdrawn for player in division.players) < 2:
        return False
    if event.plan.system == "swiss":
        return True
    met = meetings(division)
    return any(unmet(event, group, met) for group in groups_of(event, division))


def is_at_cut(event: Event, division: Division) -> bool:
    waiting = division.plan.cut and not division.bracket and division.is_idle
    return bool(event.started and waiting) and not has_more_rounds(event, division)


def tie_at_cut(event: Event, division: Division) -> cut.Tie | None:
    return cut.qualifiers(event, division)[1] if is_at_cut(event, division) else None


def is_round_due(event: Event, division: Division) -> bool:
    if is_at_cut(event, division):
        players, tie = cut.qualifiers(event, division)
        return len(players) > 1 and not tie
    return event.started and division.is_idle and has_more_rounds(event, division)


def is_over(event: Event, division: Division) -> bool:
    idle = event.started and division.is_idle
    return idle and not is_round_due(event, division) and not tie_at_cut(event, division)


def swiss_tables(event: Event, division: Division, away: set[int]) -> pairing.Tables:
    rows = tallied(event, division)
    present = [p for p in division.players if not event.players[p].withdrawn and p not in away]
    if len(present) < 2:
        return [(player,) for player in present]
    scores = {player: rows[player].points for player in present}
    # A late entry is not greeted with a bye.
    byes = {p: rows[p].byes + (event.players[p].late and not rows[p].played) for p in present}
    later = division.plan.rounds - division.last_round - 1
    return pairing.swiss(scores, meetings(division), byes, event.plan.seats, later)


def robin_tables(event: Event, division: Division, away: set[int]) -> pairing.Tables:
    met, tables = meetings(division), []
    for group in groups_of(event, division):
        present = [p for p in group if not event.players[p].withdrawn and p not in away]
        due = [pair for pair in unmet(event, group, met) if away.isdisjoint(pair)]
        if due and event.plan.seats > 2:
            tables += pairing.robin_groups(present, met, event.plan.seats, division.last_round)
        elif due:
            founders = sum(not event.players[player].late for player in group)
            seed = {player: number for number, player in enumerate(group)}
            due = [(seed[a], seed[b]) for a, b in due]
            pairs = pairing.robin_pairs(due, founders, division.last_round)
            playing = {group[each] for pair in pairs for each in pair}
            tables += [tuple(group[each] for each in pair) for pair in pairs]
            tables += [(player,) for player in present if player not in playing]
    return tables


def with_next_round(event: Event, name: str) -> Event:
    """Pair the round that is due in a division, or draw its knockout."""
    division = event.divisions[name]
    if is_at_cut(event, division):
        players, _ = cut.qualifiers(event, division)
        return bracket.drawn(event, name, cut.seeded(event, players))
    number = division.last_round + 1
    away = {player for player in division.players if number in event.players[player].skips}
    pair = swiss_tables if event.plan.system == "swiss" else robin_tables
    tables = pair(event, division, away) or pair(event, division, set())  # no round is empty
    leads = Counter(game.players[0] for match in division.matches for game in match.games)
    matches = (
        seated(event, EventMatch(n, number, division=name), sorted(table, key=leads.__getitem__))
        for n, table in enumerate(tables, event.next_number)
    )
    return replace(event, matches=(*event.matches, *matches))


def latest_round(division: Division) -> list[EventMatch]:
    """Return the matches that were paired last: a round, or the whole knockout after a cut."""
    return division.bracket or division.after(division.last_round - 1)


def paired_again(event: Event, matches: Sequence[EventMatch]) -> Event:
    """Drop a division's last rounds, and pair the one that is then due."""
    event, name = event.without(matches), matches[0].division
    return with_next_round(event, name) if is_round_due(event, event.divisions[name]) else event


def moved_on(event: Event, replay: bool = False) -> Event:
    if not event.started:
        return event
    for name in event.divisions:
        while not event.hold and is_round_due(event, event.divisions[name]):
            event = with_next_round(event, name)
    event = bracket.filled(event, replay)
    return replace(event, over=all(is_over(event, each) for each in event.divisions.values()))


def dispatched(event: Event, boxes: Iterable[int]) -> Event:
    """Give open matches to free tables, those with a box first. Nobody is called to two at once."""
    taken = event.at_tables
    tables = dict.fromkeys((*sorted(boxes), *event.paper))
    free = [table for table in tables if table not in taken and table not in event.closed]
    waiting = (
        [match for match in event.matches if not match.table and match.is_open] if free else []
    )
    if not waiting:
        return event
    turns = box_turns(event) if event.paper else Counter()
    busy = {player for match in taken.values() for player in match.players}
    for table in free:
        ready = [match for match in waiting if busy.isdisjoint(match.players)]
        if not ready:
            break
        if table not in event.paper:  # a box goes to those who have had the fewest turns at one
            ready.sort(key=lambda match: sorted(turns[player] for player in match.players)[:2])
        event = event.with_match(replace(ready[0], table=table))
        busy.update(ready[0].players)
    return event


def box_turns(event: Event) -> Counter[int]:
    at_boxes = (m for m in event.matches if m.table and m.table not in event.paper and m.has_play)
    return Counter(player for match in at_boxes for player in match.present)
