"""The timers of a game that takes turns: the margin, the beep, a race's end and the clock."""

from collections.abc import Callable

from slapref.core.calls import Call, Kind
from slapref.core.clock import NEVER, MatchTime
from slapref.rules.race import MARGIN_WINDOW, call_margin
from slapref.rules.turns.outcomes import settle
from slapref.rules.turns.table import Table

Timer = tuple[int, Callable[[Table, MatchTime], None]]


def running(table: Table) -> list[Timer]:
    """Every timer but the match clock."""
    timers: list[Timer] = []
    if table.finish:
        timers.append((table.finish.t + MARGIN_WINDOW, no_runner_up))
    race, settings = table.race, table.deal.settings
    if not race or table.over or table.question or table.paused:
        return timers
    if race.rivals and table.beep_due != NEVER:
        timers.append((table.beep_due, beep))
    elif table.debt_is_due or table.holders < 2:
        timers.append((max(race.t, race.beep) + settings.race, end_race))
    elif table.time_up:
        timers.append((max(race.t, race.beep, table.ends_at) + settings.race, end_race))
    return timers


def next_timer(table: Table) -> Timer | None:
    timers = running(table)
    stopped = table.time_up or table.over or table.stopped_since is not None
    if table.deal.settings.limit and not stopped:
        timers.append((table.ends_at, time_up))
    return min(timers, key=lambda timer: timer[0], default=None)


def run_until(table: Table, t: int) -> int:
    """Fire the timers that are due before `t`, and return when the next is."""
    while (timer := next_timer(table)) and timer[0] < t:
        due, fire = MatchTime(timer[0]), timer[1]
        fire(table, due)
        settle(table, due)
    return timer[0] if timer else NEVER


def no_runner_up(table: Table, _: int) -> None:
    call_margin(table)


def beep(table: Table, t: MatchTime) -> None:
    assert table.race
    table.beep_due = NEVER
    table.say(Call(t, Kind.SLAP_OFF, "tie", players=table.race.rivals))


def end_race(table: Table, _: int) -> None:
    # The pattern still shows, so slapping it is no offence.
    table.race, table.quiet_until = None, NEVER


def time_up(table: Table, _: int) -> None:
    table.time_up = True
