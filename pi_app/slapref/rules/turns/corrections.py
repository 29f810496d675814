"""What the arbiter may put right from now on. Each is announced, and none rules anything again."""

from dataclasses import replace

from slapref.core import observations as seen
from slapref.core.calls import Call, Kind
from slapref.core.clock import NEVER, MatchTime
from slapref.core.observations import Seat
from slapref.rules.turns.table import Table


def correct(table: Table, correction: seen.Correction) -> None:
    call = Call(correction.t, Kind.CORRECTION, correction.verb)
    match correction:
        case seen.Pause():
            table.paused = True
        case seen.Resume():
            resume(table, correction.t)
        case seen.Dismiss() if table.question:
            table.question, table.race, table.quiet_until = None, None, NEVER
            table.debt = table.debt and replace(table.debt, unread=False)
        case seen.End():
            table.time_up, table.paused = True, False
            table.question = table.race = table.debt = None
        case seen.Turn(player=player) if table.hands[player]:
            table.turn, table.on_its_way = player, None
            call = replace(call, player=player)
        case seen.Count(player=player, cards=cards):
            restore(table, player, cards - table.hands[player])
            call = replace(call, player=player, cards=cards)
        case seen.Give(player=player, to=to):
            call = replace(
                call, players=(player, to), cards=move(table, player, to, correction.cards)
            )
        case seen.Forgive(player=player) if table.slips[player]:
            call = forgive(table, call, player)
        case _:
            call = replace(call, reason="nothing")
    table.keep_clock(correction.t)
    table.say(replace(call, turn=table.holder_from(table.turn)))


def resume(table: Table, t: MatchTime) -> None:
    table.paused, table.on_its_way = False, None
    if table.race:  # it starts afresh, or it would run out at once
        table.race = replace(table.race, t=t)


def restore(table: Table, player: Seat, cards: int) -> None:
    """Give a player cards, and so bring them back in, even if the game was over."""
    table.give(player, cards)
    if table.hands[player]:
        table.out -= {player}
    table.over, table.winner = False, None


def move(table: Table, player: Seat, to: Seat, cards: int) -> int:
    cards = min(cards, table.hands[player])
    table.give(player, -cards)
    restore(table, to, cards)
    return cards


def forgive(table: Table, call: Call, player: Seat) -> Call:
    slip = table.slips[player]
    assert slip
    table.slips = tuple(None if seat == player else s for seat, s in enumerate(table.slips))
    if slip.taker is not None:
        cards = move(table, slip.taker, player, slip.cards)
        return replace(call, players=(slip.taker, player), cards=cards)
    table.penalties -= slip.cards
    restore(table, player, slip.cards)
    if table.offenders == {player}:  # nothing has been flipped since
        table.turn, table.on_its_way = slip.turn, None
    table.offenders -= {player}
    return replace(call, player=player, cards=slip.cards)
