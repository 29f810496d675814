"""What follows from the cards and slaps: piles won, debts collected, players out, the end."""

from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import MatchTime
from slapref.core.observations import Seat
from slapref.rules.turns.table import Table


def collect(table: Table, t: MatchTime) -> None:
    assert table.debt
    table.award(t, table.debt.owner, table.deal.game.challenge)


def settle(table: Table, t: MatchTime) -> None:
    """Draw every consequence of the change that was just made."""
    table.keep_clock(t)
    if table.over:
        return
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
    may_slap_in = table.race and table.deal.settings.slap_in
    if len(left) < 2 and not may_slap_in:
        if table.debt:
            collect(table, t)
        end(table, t, left, "last-left")
    elif table.time_up and not table.race and not table.debt:
        most = max(table.hands)
        end(table, t, [seat for seat in left if table.hands[seat] == most], "most-cards")


def put_out(table: Table, t: MatchTime) -> None:
    staying = {table.race and table.race.opener, table.debt and table.debt.owner}
    for seat in table.seats_from(table.deal.leader):
        if not table.hands[seat] and seat not in table.out | staying:
            table.out |= {seat}
            table.say(Call(t, Kind.OUT, "no-cards", seat))


def end(table: Table, t: MatchTime, best: list[Seat], reason: str) -> None:
    table.over = True
    table.winner = best[0] if len(best) == 1 else None
    table.say(Call(t, Kind.WINNER, reason if len(best) == 1 else "draw", table.winner))
