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


def divisions_to_pair_again(step: Step) -> set[str]:
    """Return the divisions whose pairing depends on a change that the step made to the players."""
    before, after = step.before, step.after
    if replace(before.plan, name="") != replace(after.plan, name=""):
        return set(after.divisions)
    old, new = (
        {(n, p.withdrawn, p.skips, p.division) for n, p in enumerate(event.players)}
        for event in (before, after)
    )
    return {division for *_, division in old ^ new}


def touched_by(step: Step) -> set[int]:
    before, after = by_number(step.before), by_number(step.after)
    return {number for number in before | after if before.get(number) is not after.get(number)}


def untouched(event: Event, step: Step) -> dict[int, EventMatch]:
    """Return the matches that a step did not change, and that were not paired from its changes."""
    before, after, now = by_number(step.before), by_number(step.after), by_number(event)
    touched = touched_by(step)
    divisions = divisions_to_pair_again(step)
    # A number that the step freed may since have gone to a match of another division.
    divisions |= {of[n].division for of in (before, after, now) for n in touched if n in of}
    return {
        number: match
        for number, match in now.items()
        if number not in touched and (number in before or match.division not in divisions)
    }


def play_lost(event: Event, step: Step, kept: dict[int, EventMatch]) -> int:
    """Return a match that has been played in since a step and is not kept as it is, or else 0."""
    after = by_number(step.after)
    changed = (match for match in event.matches if kept.get(match.number) is not match)
    return next((m.number for m in changed if play_in(m) - play_in(after.get(m.number))), 0)


def is_too_late(event: Event, step: Step) -> bool:
    """Whether undo is sure to be refused. It pairs nothing, so it is quick."""
    return bool(play_lost(event, step, untouched(event, step)))


def undone(event: Event, step: Step, has_result: Callable[[str], bool]) -> Event:
    """Return the event without a step, or the rounds paired from it. Refuse if that loses play."""
    before, kept = by_number(step.before), untouched(event, step)
    restored = {number: before[number] for number in sorted(touched_by(step)) if number in before}
    result = replace(
        event,
        matches=tuple(match for _, match in sorted((kept | restored).items())),
        **{name: getattr(step.before, name) for name in RESTORED},
    )
    for match in restored.values():
        if match.is_open:
            result = back_at_its_table(result, step, match, has_result)
    result = rounds.moved_on(result, replay=True)
    if number := play_lost(event, step, by_number(result)):
        raise BadInputError(
            f"that cannot be undone, as play has since begun in match {number}. "
            "Overrule the result, or change it by hand."
        )
    return result


def back_at_its_table(
    event: Event, step: Step, match: EventMatch, has_result: Callable[[str], bool]
) -> Event:
    """Give a reopened match its table back, unless those who were sent there since have begun."""
    in_the_way = [
        other
        for other in event.matches
        if other.table and other.is_open and other.number != match.number
        if other.table == match.table or set(other.players) & set(match.players)
    ]
    after = by_number(step.after)
    if not match.table or any(play_in(m) - play_in(after.get(m.number)) for m in in_the_way):
        return event.with_match(at_table(event, match, 0))
    for other in in_the_way:
        event = event.with_match(at_table(event, other, 0))
    if any(has_result(game.id) for game in match.games if not game.places):
        return event.with_match(at_table(event, match, match.table))  # a table sends it only once
    return event
