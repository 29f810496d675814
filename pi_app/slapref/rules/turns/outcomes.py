"""What follows from the cards and slaps: piles won, debts collected, players out, the end."""

from dataclasses import replace

from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import SECOND
from slapref.rules.turns.table import Table, Won

AFTER_AWARD = SECOND  # slaps are ignored, and a card may still be on its way


def keep_clock(table: Table, t: int) -> None:
    if table.stopped_since is not None:
        table.stopped_for += max(0, t - table.stopped_since)
    table.stopped_since = t if table.paused or table.question else None


def ask(table: Table, t: int, topic: Topic, players: tuple[int, ...] = ()) -> None:
    if table.question != topic:
        table.question = topic
        keep_clock(table, t)
        table.say(Call(t, Kind.ASK, topic, players=players))


def award(table: Table, t: int, player: int, reason: str, slapped: tuple[str, ...] = ()) -> None:
    cards, lying = table.pile_size, table.question != Topic.TAKEN
    after = t - table.flipped_at if slapped and table.flipped_at is not None else None
    table.say(Call(t, Kind.PILE, reason, player, cards=cards, patterns=slapped, after=after))
    table.give(player, cards)
    table.out -= {player}
    table.won = Won(player, cards, lying)
    table.on_its_way = (t + AFTER_AWARD, table.turn) if lying else None
    table.quiet_until = t + AFTER_AWARD - 1
    table.turn = player
    table.pile, table.penalties, table.flipped_at, table.offenders = (), 0, None, frozenset()
    table.race = table.covered = table.debt = table.question = None
    table.flippers = ()
    table.slips = tuple(
        replace(slip, taker=player) if slip and slip.taker is None else slip for slip in table.slips
    )


def collect(table: Table, t: int) -> None:
    assert table.debt
    award(table, t, table.debt.owner, table.deal.game.challenge)


def debt_is_due(table: Table) -> bool:
    """It is paid, or can be paid no further."""
    debt = table.debt
    return bool(debt and (not debt.owed or not table.hands[table.turn] or table.turn == debt.owner))


def settle(table: Table, t: int) -> None:
    """Draw every consequence of the change that was just made."""
    keep_clock(table, t)
    if table.over:
        return
    if not table.debt or (table.debt.owed and table.deal.settings.short_payer == "pass"):
        table.turn = table.holder_from(table.turn)
    if table.debt and debt_is_due(table) and not table.question:
        if table.debt.unread:
            ask(table, t, Topic.UNREAD)
        elif not table.race:
            if table.turn == table.debt.owner:  # there is nobody left to pay it
                put_out(table, t)
            collect(table, t)
    if table.question:  # the answer may give anyone the pile
        return
    put_out(table, t)
    left = [seat for seat in range(len(table.hands)) if seat not in table.out]
    may_slap_in = table.race and table.deal.settings.slap_in
    if len(left) < 2 and not may_slap_in:
        if table.debt:
            collect(table, t)
        end(table, t, left, "last-left")
    elif table.time_up and not table.race and not table.debt:
        most = max(table.hands)
        end(table, t, [seat for seat in left if table.hands[seat] == most], "most-cards")


def put_out(table: Table, t: int) -> None:
    staying = {table.race and table.race.opener, table.debt and table.debt.owner}
    for seat in table.seats_from(table.deal.leader):
        if not table.hands[seat] and seat not in table.out | staying:
            table.out |= {seat}
            table.say(Call(t, Kind.OUT, "no-cards", seat))


def end(table: Table, t: int, best: list[int], reason: str) -> None:
    table.over = True
    table.winner = best[0] if len(best) == 1 else None
    table.say(Call(t, Kind.WINNER, reason if len(best) == 1 else "draw", table.winner))
