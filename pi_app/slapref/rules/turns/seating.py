"""People come and go: a player sits out, leaves or joins."""

from copy import copy
from dataclasses import replace

from slapref.core.calls import Call, Kind
from slapref.core.observations import Give, Join, Leave, Seat, SitOut
from slapref.rules.game import Deal
from slapref.rules.state import LastSlap
from slapref.rules.turns.table import TurnsState, TurnsTable


def may_sit_out(table: TurnsTable, player: Seat) -> bool:
    return table.can_flip(player) and table.holders > 2


def may_leave(table: TurnsTable, player: Seat) -> bool:
    return player not in table.out


def may_deal_in(table: TurnsTable) -> bool:
    """Whether it is between piles, with enough cards to share."""
    return table.flipped_at is None and not table.question and share_of(table) > 0


def may_join(table: TurnsTable, player: Seat) -> bool:
    return may_deal_in(table) if player in table.out else player in table.away


def share_of(table: TurnsTable) -> int:
    return sum(table.hands) // (1 + sum(cards > 0 for cards in table.hands))


def change(table: TurnsTable, move: SitOut | Leave | Join) -> Call | None:
    """Make the change and return its call, or None if it cannot be made now."""
    player, call = move.player, Call(move.t, Kind.CORRECTION, move.verb, move.player)
    if isinstance(move, SitOut) and may_sit_out(table, player):
        step_away(table, player)
    elif isinstance(move, Leave) and may_leave(table, player):
        call = replace(call, cards=table.hands[player])
        table.unseen += table.hands[player]
        table.give(player, -table.hands[player])
        table.out, table.on_its_way = table.out | {player}, None
        table.slips = tuple(None if s == player else slip for s, slip in enumerate(table.slips))
        if table.debt and table.debt.owner == player:
            table.debt = None
        step_away(table, player)
    elif isinstance(move, Join) and may_join(table, player):
        if player in table.out:
            deal_in(table, move)
        table.away -= {player}
    else:
        return None
    return call


def step_away(table: TurnsTable, player: Seat) -> None:
    table.away |= {player}
    if table.turn == player:  # any debt passes on with the turn
        table.turn = table.holder_from(player)


def deal_in(table: TurnsTable, joining: Join) -> None:
    """Give a player an even share, card by card from the largest hand, and say who gives what."""
    hands, player = table.hands, joining.player
    for _ in range(share_of(table)):
        table.give(table.largest_hand(but=player), -1)
        table.give(player, 1)
    table.out -= {player}
    for seat in table.seats_from(table.deal.leader):
        if (given := hands[seat] - table.hands[seat]) > 0:
            call = Call(joining.t, Kind.CORRECTION, Give.verb, players=(seat, player), cards=given)
            table.say(call)


def with_seat(state: TurnsState, deal: Deal) -> TurnsState:
    """The state and all its past, as if a newcomer's seat had stood empty from the deal."""

    def widened(narrow: TurnsTable) -> TurnsTable:
        table, seat = copy(narrow), {deal.seats[-1]}
        table.deal, table.hands, table.slips = deal, (*table.hands, 0), (*table.slips, None)
        table.last_slaps += (LastSlap(),)
        table.out, table.away = table.out | seat, table.away | seat
        return table

    return replace(
        state, table=widened(state.table), before=widened(state.before),
        readings=tuple(replace(each, table=widened(each.table)) for each in state.readings),
        steps=tuple(
            replace(step, before=with_seat(step.before, deal))
            for step in state.steps if isinstance(step.before, TurnsState)
        ),
    )  # fmt: skip
