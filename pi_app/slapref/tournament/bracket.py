"""A knockout's bracket. It is drawn whole at the start, and filled as matches end."""

from dataclasses import replace

from slapref.core.errors import BadInputError
from slapref.tournament.event import Event, EventMatch
from slapref.tournament.pairing import sizes
from slapref.tournament.scoring import seated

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


def drawn(event: Event) -> Event:
    opening = first_round(len(event.players), event.plan.seats)
    matches = latest = [EventMatch(number, 1) for number in range(1, len(opening) + 1)]
    while len(latest) > 1:
        tables = next_round(latest, event.plan.seats, event.plan.advance)
        latest = [
            EventMatch(number, latest[0].round + 1, feeds=tuple(feeds))
            for number, feeds in enumerate(tables, len(matches) + 1)
        ]
        matches = matches + latest
    event = replace(event, matches=tuple(matches))
    for match, players in zip(matches, opening, strict=False):
        event = event.with_match(seated(event, match, players))
    return event


def filled(event: Event, replay: bool = False) -> Event:
    """Seat whoever has come through. `replay` lets that undo matches that have begun."""
    undone = []
    for match in event.matches:
        if not match.feeds:
            continue
        sources = [(event.match(number), place) for number, place in match.feeds]
        ready = all(source.places for source, _ in sources)
        players = [source.order[place] for source, place in sources] if ready else []
        if set(players) != set(match.players):
            if event.has_begun(match):
                undone.append(str(match.number))
            event = event.with_match(seated(event, match, players))
    if undone and not replay:
        raise BadInputError(
            f"that changes who plays in match {' and '.join(undone)}, where play has begun. "
            "Tick “Play later matches again” to go ahead."
        )
    return replace(event, over=bool(event.matches[-1].places))


def with_late_entry(event: Event) -> Event:
    """Give the newest player the free seat of a bye or a short table, the lowest seed's first."""
    opening = [m for m in event.matches if m.round == 1 and not event.has_begun(m)]
    for match in sorted(opening, key=lambda match: (len(match.players), -min(match.players))):
        if len(match.players) < event.plan.seats:
            players = (*match.players, len(event.players) - 1)
            try:
                return filled(event.with_match(seated(event, match, players)))
            except BadInputError:
                continue
    raise BadInputError(
        "the bracket has no free seat in a match that has yet to begin. Enter them next time."
    )
