"""What the arbiter may put right in Slam."""

from dataclasses import replace
from operator import add, sub

from slapref.core import observations as seen
from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import MatchTime
from slapref.rules import recount
from slapref.rules.slam import cards, slams
from slapref.rules.slam.table import ANY_RANK, Laid, SlamRace, SlamTable
from slapref.rules.state import added
from slapref.rules.steps import NOTHING


def correct(table: SlamTable, correction: seen.Correction) -> None:
    t, said = correction.t, len(table.calls)
    call = Call(t, Kind.CORRECTION, correction.verb)
    match correction:
        case seen.Pause():
            if not table.paused:
                table.paused, table.stopped_since = True, t
        case seen.Resume():
            resume(table, t)
        case seen.End():
            resume(table, t)
            slams.stop(table, t)
        case seen.Dismiss() if table.question:
            if table.question == Topic.CROSSTALK:
                table.restart_race(t)
            table.question = None
        case seen.Count(player=player, cards=held):
            set_hands(table, t, added(table.hands, player, held - table.hands[player]))
            call = replace(call, player=player, cards=held)
        case seen.Recount():
            counted = recount.with_piles(table, correction)
            call = recount.call_for(table, counted)
            set_piles(table, counted.piles)
            set_hands(table, t, counted.hands)
        case seen.Missed(pile=pile) if table.piles[pile].cards and not table.is_slammed:
            cards.add_missed(table, correction)
            call = replace(call, player=correction.player, pile=pile, card=correction.card)
        case seen.Give(player=player, to=to):
            moved = min(correction.cards, table.hands[player])
            set_hands(table, t, added(added(table.hands, player, -moved), to, moved))
            call = replace(call, players=(player, to), cards=moved)
        case seen.Out(player=player) if not table.laying_out and not table.is_slammed:
            cards.go_out(table, t, player)
            call = replace(call, player=player)
        case seen.Allow(pile=pile) if table.piles[pile].strays and not table.is_slammed:
            cards.let_stand(table, t, pile)
            call = replace(call, pile=pile)
        case seen.Top(pile=pile, card=card) if table.piles[pile].cards and not table.is_slammed:
            cards.name_top(table, t, pile, card)
            call = replace(call, pile=pile)
        case _:
            call = replace(call, reason=NOTHING)
    table.calls = (*table.calls[:said], call, *table.calls[said:])


def resume(table: SlamTable, t: MatchTime) -> None:
    if table.stopped_since is None:
        return
    table.stopped_for += t - table.stopped_since
    table.paused, table.stopped_since = False, None
    table.restart_race(t)


def set_piles(table: SlamTable, sizes: tuple[int, ...]) -> None:
    """Add cards to the bottom of each pile, or take them from there."""
    for number, size in enumerate(sizes):
        lying = table.piles[number].cards
        unseen = (Laid(None, ANY_RANK, seen.Seat(number)),) * (size - len(lying))
        table.change(number, cards=unseen + lying[-size:])


def set_hands(table: SlamTable, t: MatchTime, hands: tuple[int, ...]) -> None:
    """Set the hands. In play the layout takes up the difference, as stocks are easy to count."""
    gains = tuple(map(sub, hands, table.hands))
    table.reopen()
    if table.question == Topic.COUNTS:
        table.question = None
    if (earlier := table.last_round) and (table.laying_out or table.is_slammed):
        table.last_round = replace(earlier, amended=tuple(map(add, earlier.amended, gains)))
    if table.laying_out:
        table.lay_out(hands)
    else:
        table.stocks = tuple(map(min, table.stocks, hands))
        table.layouts = tuple(map(sub, hands, table.stocks))
        table.gained = tuple(map(add, table.gained, gains))
    if table.laying_out and not all(hands):
        table.end(t, [seat for seat in table.seats if not hands[seat]], "no-cards")
    elif table.time_up and not table.is_slammed:
        slams.end_by_count(table, t)
    elif not table.laying_out:
        cards.check_layouts(table, t)


def awarded(table: SlamTable, award: seen.Award) -> SlamTable:
    """Give a player a pile. Until the next round's first card, it overrules the last slam."""
    if table.last_round and (table.laying_out or table.is_slammed):
        free = award.player in slams.unserved(table) and table.is_slammed
        if not free or award.pile not in (None, *slams.unclaimed(table)):
            table = slams.rewound(table, table.last_round, award.t)
    if table.laying_out or table.over:
        return table
    if table.question == Topic.CROSSTALK:
        table.restart_race(award.t)
    table.race = table.race or SlamRace(award.t, None)
    pile = slams.unclaimed(table)[0] if award.pile is None else award.pile
    slams.claim(table, award.t, award.player, pile, "arbiter")
    return table
