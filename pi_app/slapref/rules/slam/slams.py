"""The race for the piles, and the end of a round."""

from copy import copy
from dataclasses import replace

from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import MatchTime
from slapref.core.observations import CROSSTALK, Seat, Slap
from slapref.rules import race, steps
from slapref.rules.slam.cards import may_be_out, may_slam, picker
from slapref.rules.slam.table import DOUBTED_SLAM, SlamTable
from slapref.rules.state import added, shifted

SLAM = "slam"


def unclaimed(table: SlamTable) -> list[int]:
    """The piles that nobody has taken, smallest first."""
    free = (number for number, pile in enumerate(table.piles) if pile.taker is None)
    return sorted(free, key=lambda number: len(table.piles[number].cards))


def unserved(table: SlamTable) -> list[Seat]:
    return [seat for seat in table.seats if all(pile.taker != seat for pile in table.piles)]


def target(table: SlamTable, slap: Slap) -> int | None:
    """The pile that a slam races for; None if it is void."""
    if not table.race or table.question in DOUBTED_SLAM or slap.player not in may_slam(table):
        return None
    free, (tied_pile, until) = unclaimed(table), table.race.tied
    pile = free[0] if slap.pile is None else slap.pile
    tied = pile == tied_pile and slap.t < until
    return pile if pile in free and slap.player in unserved(table) and not tied else None


def needs_shout(table: SlamTable) -> bool:
    heard = not table.race or table.race.shouted or table.is_slammed or picker(table) is not None
    return table.deal.settings.shout and not heard


def end_race(table: SlamTable, result: race.RaceResult, pile: int) -> None:
    assert table.race
    first = result.level[0]
    if result.doubt:
        table.ask(first.t, result.doubt, pile, players=result.players)
    elif result.gap is not None:
        table.say(
            Call(first.t, Kind.TIE, SLAM, players=result.players, margin=result.gap, pile=pile)
        )
        table.race = replace(table.race, tied=(pile, first.t + table.deal.settings.rest))
        table.restart_race(first.t)
    else:
        race.await_runner_up(table, first, set(unserved(table)))
        claim(table, first.t, first.player, pile, SLAM, slammed=True)


def note_void(table: SlamTable, slap: Slap) -> None:
    """Remember a slam that came too soon, in case the last card lands just after, or was missed."""
    carried = slap.echo and any(slap.t - other.t <= CROSSTALK for other in table.early)
    if table.race or table.laying_out or carried:
        return
    same_race = table.early and slap.t - table.early[-1].t < race.MARGIN_WINDOW
    if table.question != Topic.WHO_OUT or same_race:  # a later slap is an answer
        table.early = (*table.early[-7:], slap)
    if table.question != Topic.WHO_OUT and (players := may_be_out(table)):
        table.ask(slap.t, Topic.WHO_OUT, players=players)


def claim(
    table: SlamTable, t: MatchTime, player: Seat, pile: int, reason: str, slammed: bool = False
) -> None:
    assert table.race
    first = not table.is_slammed
    if first:
        table.last_round = replace(table, last_round=None, calls=(), finish=None, question=None)
    # Whoever plays out a hand that had no stock may take either pile, where both have cards.
    won = first and table.piles[player].borrowed and not table.hands[player]
    table.race = replace(table.race, slammed_at=min(t, table.race.slammed_at))
    give(table, t, player, pile, reason, slammed)
    if won and table.deal.settings.borrow == "live":
        share_out(table, t, player)
    elif len(unserved(table)) == 1:
        share_out(table, t)


def give(
    table: SlamTable, t: MatchTime, player: Seat, pile: int, reason: str, slammed: bool = False
) -> None:
    assert table.race
    cards, after = len(table.piles[pile].cards), t - table.race.t if slammed else None
    patterns = (SLAM,) * slammed
    table.say(
        Call(t, Kind.PILE, reason, player, cards=cards, patterns=patterns, after=after, pile=pile)
    )
    guessed = any(laid.guessed for laid in table.piles[pile].cards)
    # Between two, whatever the one who is out did not play, the other did.
    settled = len(table.seats) == 2 and table.race.gone_out is not None
    table.doubt |= (guessed and not settled) or not all(s.sure for s in table.piles[pile].strays)
    table.stocks, table.question = added(table.stocks, player, cards), None
    table.change(pile, cards=(), strays=(), taker=player)


def share_out(table: SlamTable, t: MatchTime, winner: Seat | None = None) -> None:
    """Give what is left to those who have not slammed, and end the round."""
    assert table.race
    for player, pile in zip(unserved(table), unclaimed(table), strict=True):
        give(table, t, player, pile, SLAM)
    doubt, gone_out, hands = table.doubt, table.race.gone_out, shifted(table.hands, table.amended)
    table.lay_out(hands)
    rid = sorted((s for s in table.seats if not hands[s]), key=lambda seat: seat != gone_out)
    if winner is not None or rid:
        table.end(t, rid[:1] if winner is None else [winner], "no-cards")
    elif table.time_up or (table.deal.settings.limit and t >= table.ends_at):
        end_by_count(table, t)
    else:
        table.round += 1
        table.say(Call(t, Kind.ROUND, "lay-out", hands=hands))
        if doubt:
            table.ask(t, Topic.COUNTS)


def stop(table: SlamTable, t: MatchTime) -> None:
    """End the game by count, once every pile of a slammed round has been taken."""
    table.time_up = True
    if table.is_slammed:
        share_out(table, t)
    else:
        end_by_count(table, t)


def end_by_count(table: SlamTable, t: MatchTime) -> None:
    hands, table.time_up = table.hands, True
    table.end(t, [seat for seat in table.seats if hands[seat] == min(hands)], "fewest-cards")


def rewound(table: SlamTable, earlier: SlamTable, t: MatchTime) -> SlamTable:
    """The cards as they were, on the clock as it is."""
    race.call_margin(table)
    back = copy(earlier)
    back.calls, back.time_up = table.calls, table.time_up
    back.catch_up(steps.rewind_of(table, t))
    return back
