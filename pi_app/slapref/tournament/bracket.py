"""A knockout's bracket. It is drawn whole, and filled as matches end."""

from collections.abc import Sequence
from dataclasses import replace

from slapref.core.errors import BadInputError
from slapref.tournament.event import Event, EventMatch
from slapref.tournament.pairing import sizes
from slapref.tournament.scoring import finishers, seated

Feed = tuple[int, int]


def apart(tables: int) -> list[int]:
    """Return an order of tables in which the top seeds meet as late as they can."""
    order = [0]
    while len(order) < tables:
        order = [table for top in order for table in (top, 2 * len(order) - 1 - top)]
    return [table for table in order if table < tables]


def first_round(players: int, seats: int) -> list[list[int]]:
    """Deal the seeds across the tables in a snake. The top seeds get byes and short tables."""
    count = 2 ** (players - 1).bit_length() // 2 if seats == 2 else len(sizes(players, seats))
    tables: list[list[int]] = [[] for _ in range(count)]
    for seed in range(players):
        row, column = divmod(seed, count)
        backwards = row % 2 or (row + 1) * count > players
        tables[count - 1 - column if backwards else column].append(seed)
    return [tables[table] for table in apart(count)]


def next_round(before: list[EventMatch], seats: int, advance: int) -> list[list[Feed]]:
    room = sizes(len(before) * advance, seats)
    tables: list[list[Feed]] = [[] for _ in room]
    for place in range(advance):
        for source, match in enumerate(before):
            # Winners keep to their part of the bracket, and runners-up cross to another.
            first = source * len(room) // len(before) + place if advance > 1 else 0
            choices = (table % len(room) for table in range(first, first + len(room)))
            free = next(table for table in choices if len(tables[table]) < room[table])
            tables[free].append((match.number, place))
    return tables


def drawn(event: Event, division: str, seeds: Sequence[int]) -> Event:
    """Add a bracket for these players, best seed first, after the division's rounds so far."""
    played, start = event.divisions[division].last_round, event.next_number
    blank = EventMatch(0, played + 1, division=division, in_cut=event.plan.system != "knockout")
    opening = first_round(len(seeds), event.plan.seats)
    matches = latest = [replace(blank, number=start + n) for n in range(len(opening))]
    while len(latest) > 1:
        tables = next_round(latest, event.plan.seats, event.plan.advance)
        latest = [
            replace(blank, number=number, round=latest[0].round + 1, feeds=tuple(feeds))
            for number, feeds in enumerate(tables, start + len(matches))
        ]
        matches = matches + latest
    event = replace(event, matches=(*event.matches, *matches))
    first = [
        seated(event, match, [seeds[seed] for seed in table])
        for match, table in zip(matches, opening, strict=False)
    ]
    for match in first:
        event = event.with_match(match)
    return with_third_place(event, division)


def with_third_place(event: Event, division: str) -> Event:
    """Add or drop the match for third place, as the plan says. A larger final needs none."""
    matches = event.divisions[division].bracket
    if not matches or matches[-1].third_place == event.plan.third_place:
        return event
    last = matches[-1]
    if last.third_place:
        if last.has_play:
            raise BadInputError("the match for third place has begun. Leave it in the plan.")
        return event.without([last])
    semis = [event.match(number) for number, _ in last.feeds]
    if len(semis) != 2 or any(semi.is_bye for semi in semis):
        return event
    feeds = tuple((semi.number, 1) for semi in semis)
    third = EventMatch(event.next_number, last.round, feeds=feeds, third_place=True)
    third = replace(third, division=division, in_cut=last.in_cut)
    return replace(event, matches=(*event.matches, third))


def fed(event: Event, feed: Feed) -> list[int]:
    """Return the player who has come through by a feed, if there is one."""
    number, place = feed
    return finishers(event, event.match(number))[place : place + 1]


def filled(event: Event, replay: bool = False) -> Event:
    """Seat whoever has come through. `replay` lets that undo matches that have begun."""
    undone = []
    for match in event.matches:
        if not match.feeds:
            continue
        ready = all(event.match(number).is_over for number, _ in match.feeds)
        players = [player for feed in match.feeds for player in fed(event, feed)] if ready else []
        void = ready and not players
        if set(players) != set(match.players) or void != match.void:
            if event.has_begun(match):
                undone.append(str(match.number))
            event = event.with_match(replace(seated(event, match, players), void=void))
    if undone and not replay:
        raise BadInputError(
            f"that changes who plays in match {' and '.join(undone)}, where play has begun. "
            "Tick “Play later matches again” to go ahead."
        )
    return event


def with_late_entry(event: Event) -> Event:
    """Give the newest player the free seat of a bye or a short table, the lowest seed's first."""
    newest = len(event.players) - 1
    division = event.division_of(newest)
    opening = [m for m in division.matches if m.round == 1 and not event.has_begun(m)]
    for match in sorted(opening, key=lambda match: (len(match.players), -min(match.players))):
        if len(match.players) < event.plan.seats:
            try:
                event = filled(event.with_match(seated(event, match, (*match.players, newest))))
            except BadInputError:
                continue
            return with_third_place(event, division.name)
    raise BadInputError(
        "the bracket has no free seat in a match that has yet to begin. Enter them next time."
    )
