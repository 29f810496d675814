"""With `heal=on`, the counts are beliefs, and a card that they rule out puts them right."""

from dataclasses import replace

from slapref.core.calls import Call, Healed, Kind
from slapref.core.clock import SECOND
from slapref.core.observations import NO_CARD, Observation, Play, Spit
from slapref.rules.slam import cards
from slapref.rules.slam.table import SlamTable, beside, ranks_of
from slapref.rules.state import added

LAYING_OUT = 90 * SECOND


def heal(table: SlamTable, card: Observation) -> None:
    """Put right whatever stands in the way of a card that is about to be judged."""
    if table.is_slammed:
        return
    if table.over:
        reopen(table, card)
    elif isinstance(card, Spit) and not table.race:
        find_stock(table, card)
    elif isinstance(card, Play) and not table.laying_out:
        accept_strays(table, card)
        counted_out = card.player is not None and not table.layouts[card.player]
        if counted_out and table.fits(card.card, card.pile):
            cards.withdraw_out(table, card.t)


def find_stock(table: SlamTable, turned: Spit) -> None:
    """Give a card to each player who turns one from a stock that was counted as used up."""
    for player, card in zip(table.seats, turned.cards, strict=True):
        giver = max(table.seats, key=table.stocks.__getitem__)
        if card == NO_CARD or table.source_of(player) is not None or table.piles[player].borrowed:
            continue
        if table.stocks[giver] > 1:
            table.stocks = added(table.stocks, giver, -1)
        elif table.layouts[player] > 1:
            table.layouts = added(table.layouts, player, -1)
        else:
            continue
        table.stocks, table.doubt = added(table.stocks, player, 1), True
        table.say(Call(turned.t, Kind.HEAL, Healed.STOCK, player))


def accept_strays(table: SlamTable, card: Play) -> None:
    """Let a card that was called illegal stand, if the next one fits nothing else."""
    strays = table.piles[card.pile].strays
    if not strays or not strays[-1].sure or not card.card or table.fits(card.card, card.pile):
        return
    stray = strays[-1]
    follows = ranks_of(card.card) & beside(ranks_of(stray.card), table.deal.settings)
    if follows and table.piles[card.pile].cards:
        table.say(
            Call(card.t, Kind.HEAL, Healed.FITTED, stray.player, pile=card.pile, card=stray.card)
        )
        table.change(card.pile, strays=(stray,))
        cards.let_stand(table, card.t, card.pile)


def reopen(table: SlamTable, card: Observation) -> None:
    """Start another round, if stock cards are turned after the win and the winner plays on one."""
    if (winner := table.winner) is None or card.t > table.reopens_until + LAYING_OUT:
        return
    if isinstance(card, Spit):
        table.turned_late = (*table.turned_late[1 - len(table.seats) :], card)
    elif isinstance(card, Play) and card.player == winner and is_on_turned(table, card):
        turned, giver = table.turned_late, max(table.seats, key=table.hands.__getitem__)
        table.reopen()
        # The card that they play, and one more, so that it does not put them out again.
        table.lay_out(added(added(table.hands, giver, -2), winner, 2))
        table.round, table.doubt = table.round + 1, True
        table.say(Call(card.t, Kind.HEAL, Healed.BACK_IN, winner))
        for each in turned:
            cards.spit(table, replace(each, t=card.t))


def is_on_turned(table: SlamTable, card: Play) -> bool:
    turned = [each.cards[card.pile] for each in table.turned_late]
    fitting = beside(ranks_of(card.card), table.deal.settings) if card.card else frozenset()
    return max(table.hands) > 2 and any(ranks_of(top) & fitting for top in turned if top)
