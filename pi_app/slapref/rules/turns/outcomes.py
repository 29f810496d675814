"""What follows from the cards, the slaps and the clock: debts collected, players out, the end."""

from collections.abc import Callable

from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import NEVER, MatchTime
from slapref.core.observations import Join
from slapref.rules.race import MARGIN_WINDOW, call_margin
from slapref.rules.turns.table import TurnsTable

Timer = tuple[int, Callable[[TurnsTable, MatchTime], None]]


def collect(table: TurnsTable, t: MatchTime) -> None:
    assert table.debt
    table.award(t, table.debt.owner, table.deal.game.challenge)


def settle(table: TurnsTable, t: MatchTime) -> None:
    """Draw every consequence of the change that was just made."""
    table.keep_clock(t)
    if table.over:
        return
    asked = table.asked if table.question == Topic.HAS_CARD else None
    if asked and not table.can_flip(asked.players[0]):
        table.question = None
        table.keep_clock(t)
    if not table.debt or (table.debt.owed and table.deal.settings.short_payer == "pass"):
        table.turn = table.holder_from(table.turn)
    if table.debt and table.debt_is_due and not table.question:
        if table.debt.unread:
            table.ask(t, Topic.UNREAD)
        elif not table.race:
            if table.turn == table.debt.owner:  # there is nobody left to pay it
                put_out(table, t)
            collect(table, t)
    if table.question:  # the answer may give anyone the pile
        return
    put_out(table, t)
    left = [seat for seat in table.seats if seat not in table.out]
    if len(set(left) - table.away) < 2 and (sitting_out := table.away - table.out):
        table.away -= sitting_out  # nobody else is left to play against
        for seat in (seat for seat in left if seat in sitting_out):
            table.say(Call(t, Kind.CORRECTION, Join.verb, seat))
        settle(table, t)
        return
    may_slap_in = table.race and table.deal.settings.slap_in
    if len(left) < 2 and not may_slap_in:
        if table.debt:
            collect(table, t)
        table.end(t, left, "last-left")
    elif table.time_up and not table.race and not table.debt:
        most = max(table.hands)
        table.end(t, [seat for seat in left if table.hands[seat] == most], "most-cards")


def put_out(table: TurnsTable, t: MatchTime) -> None:
    staying = {table.race and table.race.opener, table.debt and table.debt.owner}
    for seat in table.seats_from(table.deal.leader):
        if not table.hands[seat] and seat not in table.out | staying:
            table.out |= {seat}
            table.say(Call(t, Kind.OUT, "no-cards", seat))


def running_timers(table: TurnsTable) -> list[Timer]:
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


def next_timer(table: TurnsTable) -> Timer | None:
    timers = running_timers(table)
    stopped = table.time_up or table.over or table.stopped_since is not None
    if table.deal.settings.limit and not stopped:
        timers.append((table.ends_at, time_up))
    return min(timers, key=lambda timer: timer[0], default=None)


def run_timers(table: TurnsTable, t: int) -> int:
    """Fire the timers that are due before `t`, and return when the next is."""
    while (timer := next_timer(table)) and timer[0] < t:
        due, fire = MatchTime(timer[0]), timer[1]
        fire(table, due)
        settle(table, due)
    return timer[0] if timer else NEVER


def no_runner_up(table: TurnsTable, _: int) -> None:
    call_margin(table)


def beep(table: TurnsTable, t: MatchTime) -> None:
    assert table.race
    table.beep_due = NEVER
    table.say(Call(t, Kind.SLAP_OFF, "tie", players=table.race.rivals))


def end_race(table: TurnsTable, _: int) -> None:
    # The pattern still shows, so slapping it is no offence.
    table.race, table.quiet_until = None, NEVER


def time_up(table: TurnsTable, _: int) -> None:
    table.time_up = True
