"""What happens when nothing does."""

from collections.abc import Callable

from slapref.core.calls import Call, Kind
from slapref.core.clock import NEVER
from slapref.rules.turns.outcomes import debt_is_due, settle
from slapref.rules.turns.slaps import MARGIN_WINDOW, close_finish
from slapref.rules.turns.table import Table

Timer = tuple[int, Callable[[Table, int], None]]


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
    elif debt_is_due(table) or table.holders < 2:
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


def run_until(table: Table, t: int) -> None:
    """A timer fires only once its own moment has passed, so every window includes its end."""
    while (timer := next_timer(table)) and timer[0] < t:
        due, fire = timer
        fire(table, due)
        settle(table, due)


def no_runner_up(table: Table, _: int) -> None:
    close_finish(table, None)


def beep(table: Table, t: int) -> None:
    assert table.race
    table.beep_due = NEVER
    table.say(Call(t, Kind.SLAP_OFF, "tie", players=table.race.rivals))


def end_race(table: Table, _: int) -> None:
    # The pattern still shows, so slapping it is no offence.
    table.race, table.quiet_until = None, NEVER


def time_up(table: Table, _: int) -> None:
    table.time_up = True
