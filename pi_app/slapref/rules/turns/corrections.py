"""What each correction does to the table from now on.

A correction stays in the pile's history, which may be ruled again. So it is first pinned to what it
meant when it was made.
"""

from dataclasses import replace

from slapref.core import observations as seen
from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import NEVER, MatchTime
from slapref.core.observations import Observation, Seat
from slapref.rules import recount
from slapref.rules.state import added, shifted
from slapref.rules.steps import NOTHING
from slapref.rules.turns import cards, seating
from slapref.rules.turns.table import Slip, TurnsTable

PRINTED = 1_000  # nanoseconds, to which a call's time is rounded


def pinned(table: TurnsTable, correction: Observation) -> Observation:
    match correction:
        case seen.Count(player=player):
            return replace(correction, was=table.hands[player])
        case seen.Forgive(player=player) if slip := table.slips[player]:
            return replace(correction, slapped_at=slip.t)
        case seen.Recount():
            last_won = max((pile.called[0] for pile in table.piles_won), default=-1)
            return replace(recount.with_piles(table, correction), last_won=last_won)
    return correction


def correct(table: TurnsTable, correction: seen.Correction) -> None:
    t, said = correction.t, len(table.calls)
    call: Call | None = Call(t, Kind.CORRECTION, correction.verb)
    assert call
    match correction:
        case seen.Pause():
            table.paused = True
        case seen.Resume():
            resume(table, t)
        case seen.Dismiss() if table.question == Topic.HAS_CARD:
            table.question = None
        case seen.Dismiss() if table.question:
            table.question, table.race, table.quiet_until = None, None, NEVER
            table.debt, table.lifted = table.debt and replace(table.debt, unread=False), False
        case seen.End():
            table.time_up, table.paused = True, False
            table.question = table.race = table.debt = None
        case seen.Turn(player=player) if table.can_flip(player):
            table.turn, table.on_its_way = player, None
            call = replace(call, player=player)
        case seen.Count(player=player, cards=held, was=int(was)):
            gains = added((0,) * len(table.hands), player, held - was)
            set_hands(table, shifted(table.hands, gains))
            call = replace(call, player=player, cards=held)
        case seen.Recount():
            call = recount.call_for(table, correction)
            count_all(table, correction)
        case seen.Give(player=player, to=to):
            moved = table.move(player, to, correction.cards)
            call = replace(call, players=(player, to), cards=moved)
        case seen.Forgive(player=player) if slip := table.slips[player]:
            call = forgive(table, call, player, slip) if slip.t == correction.slapped_at else None
        case seen.SitOut() | seen.Leave() | seen.Join():
            call = seating.change(table, correction)
        case _:
            call = None
    table.keep_clock(t)
    call, consequences = call or Call(t, Kind.CORRECTION, NOTHING), table.calls[said:]
    table.calls = table.calls[:said]
    table.say(replace(call, turn=table.holder_from(table.turn)))
    table.calls += consequences


def resume(table: TurnsTable, t: MatchTime) -> None:
    table.paused, table.on_its_way = False, None
    if table.race:  # it starts afresh, or it would run out at once
        table.race = replace(table.race, t=t)


def set_hands(table: TurnsTable, hands: tuple[int, ...]) -> None:
    for seat, held in zip(table.seats, hands, strict=False):
        table.restore(seat, held - table.hands[seat])


def count_all(table: TurnsTable, counted: seen.Recount) -> None:
    """Set every count. Where the pile proves to have been won by then, its winner has it."""
    hands, (lying,) = counted.hands, counted.piles
    for pile in table.piles_won:
        if pile.called[0] > counted.last_won:
            taken = lying if pile is table.won else min(lying, pile.cards)
            hands, lying = added(hands, pile.player, taken), lying - taken
    set_hands(table, hands)
    table.unseen = lying - len(table.pile)


def forgive(table: TurnsTable, call: Call, player: Seat, slip: Slip) -> Call | None:
    """Give the penalty card back, from the pile or from whoever has won that."""
    pile = next((pile for pile in table.piles_won if pile.called[0] == slip.won_at), None)
    if slip.won_at is not None and not pile:
        return None
    table.slips = tuple(None if seat == player else s for seat, s in enumerate(table.slips))
    table.withdraw(table.latest(Kind.SLIP_SLAP, player, slip.t))
    if pile:
        moved = table.move(pile.player, player, slip.cards)
        table.amend(pile, replace(pile, cards=max(0, pile.cards - moved)))
        if pile.player == player:
            return replace(call, player=player, cards=moved)
        return replace(call, players=(pile.player, player), cards=moved)
    paid = min(slip.cards, table.pile_size)
    table.unseen -= paid
    table.restore(player, paid)
    if table.offenders == {player}:  # nothing has been flipped since
        table.turn, table.on_its_way = slip.turn, None
    table.offenders -= {player}
    return replace(call, player=player, cards=paid)


def overrule(table: TurnsTable, ruling: seen.Overrule) -> None:
    for pile in reversed(table.piles_won):
        if any(abs(t - ruling.called) < PRINTED for t in pile.called):
            if cards.give_again(table, ruling.t, pile, ruling.player):
                return
            break
    table.say(Call(ruling.t, Kind.CORRECTION, NOTHING))
