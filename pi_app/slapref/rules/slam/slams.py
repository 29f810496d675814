"""The race for the piles, and the end of a round."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import NEVER
from slapref.core.observations import CROSSTALK, Slap
from slapref.rules.slam.cards import may_be_out, may_slam, picker
from slapref.rules.slam.table import Table, added
from slapref.rules.turns.slaps import MARGIN_WINDOW
from slapref.rules.turns.table import Finish

SLAM = "slam"


def unclaimed(table: Table) -> list[int]:
    """Smallest first."""
    free = (number for number, pile in enumerate(table.piles) if pile.taker is None)
    return sorted(free, key=lambda number: len(table.piles[number].cards))


def unserved(table: Table) -> list[int]:
    return [seat for seat in table.seats if all(pile.taker != seat for pile in table.piles)]


def target(table: Table, slap: Slap) -> int | None:
    """The pile that it races for; None if it is void."""
    race, free = table.race, unclaimed(table)
    if not race or table.question == Topic.SHOUT or slap.player not in may_slam(table):
        return None
    pile = free[0] if slap.pile is None else slap.pile
    tied = pile == race.tied[0] and slap.t < race.tied[1]
    return pile if pile in free and slap.player in unserved(table) and not tied else None


def counted(table: Table, slap: Slap) -> int:
    return slap.t - table.deal.head_start(slap.player)


def leaders(table: Table, slaps: Sequence[Slap]) -> list[Slap]:
    """The best for the pile that the first is after, and any that are level with it."""
    rivals: dict[int, Slap] = {}
    for slap in slaps:
        if target(table, slap) == target(table, slaps[0]):
            rivals.setdefault(slap.player, slap)
    ranked = sorted(rivals.values(), key=lambda slap: counted(table, slap))
    limit = counted(table, ranked[0]) + table.deal.settings.tie_window
    return [slap for slap in ranked if counted(table, slap) <= limit]


def needs_shout(table: Table) -> bool:
    heard = not table.race or table.race.shouted or table.is_slammed or picker(table) is not None
    return table.deal.settings.shout and not heard


def decide(table: Table, level: list[Slap], shouted: bool) -> list[Slap]:
    """Returns the slams that it has used up."""
    race, pile = table.race, target(table, level[0])
    assert race
    assert pile is not None
    level = [slap for slap in level if slap.player == race.gone_out] or level
    first, players = level[0], tuple(slap.player for slap in level)
    if len(level) > 1:
        margin = counted(table, level[1]) - counted(table, first)
        table.say(Call(first.t, Kind.TIE, SLAM, players=players, margin=margin, pile=pile))
        again = first.t if table.is_slammed else NEVER
        rested = first.t + table.deal.settings.rest
        table.race = replace(race, slammed_at=again, tied=(pile, rested))
    elif needs_shout(table) and not shouted:
        table.ask(first.t, Topic.SHOUT, pile, players=players)
    else:
        close_finish(table, None)
        rivals = frozenset(unserved(table)) - {first.player}
        table.finish = Finish(first.t, counted(table, first), first.player, rivals)
        claim(table, first.t, first.player, pile, SLAM, slammed=True)
    return level


def note_void(table: Table, slap: Slap) -> None:
    """It may yet count: if the last card lands just after it, or turns out to have been missed."""
    carried = slap.echo and any(slap.t - other.t <= CROSSTALK for other in table.early)
    if table.race or table.laying_out or carried:
        return
    same_race = table.early and slap.t - table.early[-1].t < MARGIN_WINDOW
    if table.question != Topic.WHO_OUT or same_race:  # a later slap is an answer
        table.early = (*table.early[-7:], slap)
    if table.question != Topic.WHO_OUT and (players := may_be_out(table)):
        table.ask(slap.t, Topic.WHO_OUT, players=players)


def note_margin(table: Table, slap: Slap) -> None:
    if table.finish and slap.player in table.finish.rivals:
        close_finish(table, max(0, counted(table, slap) - table.finish.counted))


def close_finish(table: Table, margin: int | None) -> None:
    if finish := table.finish:
        table.say(Call(finish.t, Kind.MARGIN, "runner-up", finish.winner, margin=margin))
        table.finish = None


def claim(table: Table, t: int, player: int, pile: int, reason: str, slammed: bool = False) -> None:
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


def give(table: Table, t: int, player: int, pile: int, reason: str, slammed: bool = False) -> None:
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


def share_out(table: Table, t: int, winner: int | None = None, last: bool = False) -> None:
    """Those who have not slammed get what is left, and the round ends."""
    assert table.race
    for player, pile in zip(unserved(table), unclaimed(table), strict=True):
        give(table, t, player, pile, SLAM)
    doubt, gone_out, hands = table.doubt, table.race.gone_out, table.hands
    table.lay_out(hands)
    rid = sorted((s for s in table.seats if not hands[s]), key=lambda seat: seat != gone_out)
    if winner is not None or rid:
        end(table, t, rid[:1] if winner is None else [winner], "no-cards")
    elif last or (table.deal.settings.limit and t >= table.ends_at):
        end_by_count(table, t)
    else:
        table.round += 1
        table.say(Call(t, Kind.ROUND, "lay-out", hands=hands))
        if doubt:
            table.ask(t, Topic.COUNTS)


def stop(table: Table, t: int) -> None:
    """Once one pile has been taken, the others must be before the cards are counted."""
    if table.is_slammed:
        share_out(table, t, last=True)
    else:
        end_by_count(table, t)


def end_by_count(table: Table, t: int) -> None:
    hands = table.hands
    end(table, t, [seat for seat in table.seats if hands[seat] == min(hands)], "fewest-cards")


def end(table: Table, t: int, best: list[int], reason: str) -> None:
    table.over, table.question, table.race = True, None, None
    table.winner = best[0] if len(best) == 1 else None
    table.say(Call(t, Kind.WINNER, reason if len(best) == 1 else "draw", table.winner))


def rewound(table: Table, earlier: Table) -> Table:
    """The cards as they were, on the clock as it is."""
    close_finish(table, None)
    back = copy(earlier)
    back.calls, back.finish, back.paused = table.calls, None, table.paused
    back.stopped_since, back.stopped_for, back.early = table.stopped_since, table.stopped_for, ()
    return back
