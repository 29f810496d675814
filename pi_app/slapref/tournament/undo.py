"""Takes back one of the desk's actions, and keeps what the tables have done since."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from slapref.core.errors import BadInputError
from slapref.tournament import rounds
from slapref.tournament.event import Event, EventMatch
from slapref.tournament.scoring import at_table

MOST_STEPS = 50
RESTORED = ("plan", "players", "absent", "chosen", "started", "over", "scoring")


@dataclass(frozen=True)
class Step:
    """One action. `after` has the rounds that it set off, but no tables given out since."""

    what: str
    before: Event
    after: Event


def by_number(event: Event) -> dict[int, EventMatch]:
    return {match.number: match for match in event.matches}


def play_in(match: EventMatch | None) -> set[tuple[str, bool]]:
    games = match.games if match else ()
    return {(game.id, bool(game.places)) for game in games if game.begun or game.places}


def repaired_divisions(step: Step) -> set[str]:
    """Return the divisions whose pairing depends on a change that the step made to the players."""
    before, after = step.before, step.after
    if replace(before.plan, name="") != replace(after.plan, name=""):
        return set(after.divisions)
    old, new = (
        {(n, p.withdrawn, p.skips, p.division) for n, p in enumerate(event.players)}
        for event in (before, after)
    )
    return {division for *_, division in old ^ new}


def undone(event: Event, step: Step, has_result: Callable[[str], bool]) -> Event:
    """Return the event without a step, or the rounds paired from it. Refuse if that loses play."""
    before, after, now = by_number(step.before), by_number(step.after), by_number(event)
    touched = {number for number in before | after if before.get(number) != after.get(number)}
    divisions = repaired_divisions(step) | {(after.get(n) or before[n]).division for n in touched}
    divisions |= {now[n].division for n in touched if n in now}  # it may have reused a number
    kept = {
        number: match
        for number, match in now.items()
        if number not in touched and (number in before or match.division not in divisions)
    }
    restored = {number: before[number] for number in sorted(touched) if number in before}
    result = replace(
        event,
        matches=tuple(match for _, match in sorted((kept | restored).items())),
        **{name: getattr(step.before, name) for name in RESTORED},
    )
    for match in restored.values():
        if match.is_open:
            result = back_at_its_table(result, match, has_result)
    result = rounds.moved_on(result, replay=True)
    left = by_number(result)
    for number, match in now.items():
        if left.get(number) != match and play_in(match) - play_in(after.get(number)):
            raise BadInputError(
                f"that cannot be undone, as play has since begun in match {number}. "
                "Overrule the result, or change it by hand."
            )
    return result


def back_at_its_table(event: Event, match: EventMatch, has_result: Callable[[str], bool]) -> Event:
    """Give a reopened match its table back, unless those who were sent there since have begun."""
    in_the_way = [
        other
        for other in event.matches
        if other.table and other.is_open and other.number != match.number
        if other.table == match.table or set(other.players) & set(match.players)
    ]
    if not match.table or any(other.has_play for other in in_the_way):
        return event.with_match(at_table(event, match, 0))
    for other in in_the_way:
        event = event.with_match(at_table(event, other, 0))
    if any(has_result(game.id) for game in match.games if not game.places):
        return event.with_match(at_table(event, match, match.table))  # a table sends it only once
    return event
