"""The top cut: who goes on from a Swiss or from groups to a knockout, and with what seed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from slapref.core.errors import BadInputError
from slapref.tournament.bracket import first_round
from slapref.tournament.event import Division, Event
from slapref.tournament.standings import standings


@dataclass(frozen=True)
class Tie:
    """Players who are level across the cut, of whom `places` go through."""

    players: list[int]
    places: int
    group: int


def qualifiers(event: Event, division: Division) -> tuple[list[int], Tie | None]:
    """Return who has made the cut, best first, and the first tie that the arbiter must settle."""
    rows = sorted(standings(event, division), key=lambda row: (row.opening_rank, row.player))
    out = event.no_shows | {p for p in division.players if event.players[p].withdrawn}
    rows = [row for row in rows if row.player not in out]
    line, made, ties = division.plan.cut // division.plan.groups, set(), []
    for group in sorted({event.players[row.player].group for row in rows}):
        own = [row for row in rows if event.players[row.player].group == group]
        last = own[:line][-1].group_rank
        above = [row.player for row in own if row.group_rank < last]
        level = [row.player for row in own if row.group_rank == last]
        if len(above) + len(level) > line:
            tie = Tie(level, line - len(above), group)
            level = [player for player in level if player in event.chosen]
            if len(level) != tie.places:
                ties.append(tie)
                level = []
        made |= {*above, *level}
    return [row.player for row in rows if row.player in made], next(iter(ties), None)


def is_outdated(event: Event, division: Division) -> bool:
    drawn = [match for match in division.matches if match.in_cut]
    if not drawn or any(match.has_play for match in drawn):
        return False
    return {*qualifiers(event, division)[0]} != {p for match in drawn for p in match.players}


def seeded(event: Event, players: Sequence[int]) -> list[int]:
    """Reorder seeds of equal place in their groups, so that a group's players start apart."""
    seeds, tables = list(players), first_round(len(players), event.plan.seats)
    groups = [event.players[player].group for player in players]
    place = [groups[:seed].count(group) for seed, group in enumerate(groups)]

    def clashes() -> int:
        return sum(len(t) - len({event.players[seeds[seed]].group for seed in t}) for t in tables)

    least = clashes()
    for low in reversed(range(len(seeds))):
        for high in reversed(range(low)):
            if least and place[low] == place[high]:
                seeds[low], seeds[high] = seeds[high], seeds[low]
                if clashes() < least:
                    least = clashes()
                else:
                    seeds[low], seeds[high] = seeds[high], seeds[low]
    return seeds


def settled(event: Event, tie: Tie | None, names: Sequence[str]) -> Event:
    if not tie:
        raise BadInputError("no tie at the cut is waiting. It may have been settled already.")
    chosen = {event.player(name) for name in names}
    if len(chosen) != tie.places or not chosen <= set(tie.players):
        level = ", ".join(event.names(tie.players))
        raise BadInputError(f"that does not settle the tie. Choose {tie.places} of {level}.")
    return replace(event, chosen=tuple(sorted(set(event.chosen) - set(tie.players) | chosen)))
