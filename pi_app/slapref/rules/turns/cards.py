"""What a flip, a pick-up and the arbiter's award do."""

from dataclasses import replace

from slapref.core.calls import Call, Healed, Kind, Topic
from slapref.core.clock import NEVER, MatchTime
from slapref.core.observations import Flip, Seat
from slapref.rules.turns.outcomes import collect, settle
from slapref.rules.turns.table import AFTER_AWARD, Debt, Guessed, Race, TurnsTable, Won

MOST_ASKED = 9  # by any challenge card


def flip(table: TurnsTable, card: Flip) -> None:
    play_goes_on(table, card)
    named = card.player if card.player is not None and table.can_flip(card.player) else None
    if table.over or not table.holders:
        return
    expected: int = table.turn
    still_on_its_way = table.on_its_way is not None and card.t < table.on_its_way[0]
    if table.on_its_way and still_on_its_way:
        expected = table.on_its_way[1]
    due = table.holder_from(expected)
    player = due if named is None else named
    table.give(player, -1)

    if table.won and table.on_its_way and still_on_its_way:
        table.restore(table.won.player, 1)
        table.won = replace(table.won, cards=table.won.cards + 1)
        table.on_its_way = (table.on_its_way[0], player + 1)
        return
    if table.won and table.won.lying:
        table.say(Call(card.t, Kind.REMINDER, "pile-not-taken", table.won.player))
    if player not in (due, table.turn) and table.deal.settings.heal:
        table.say(Call(card.t, Kind.HEAL, Healed.TURN, player))
    elif player not in (due, table.turn):
        table.say(Call(card.t, Kind.OUT_OF_TURN, "not-their-turn", player))
    land(table, card, player)


def play_goes_on(table: TurnsTable, card: Flip) -> None:
    """End whatever was waiting, as a flip does. If that gives a pile, the flip is the lead."""
    if table.question == Topic.TAKEN:
        table.award(card.t, table.turn if card.player is None else card.player, "arbiter")
    elif table.debt_is_due:
        collect(table, card.t)
        table.on_its_way = None
    elif not table.holders or (table.time_up and not table.debt):
        table.race = table.question = None
    else:
        table.question = None
        return
    settle(table, card.t)


def land(table: TurnsTable, card: Flip, player: Seat) -> None:
    if table.race:
        table.covered = replace(table.race, t=card.t)
    if table.quiet_until == NEVER:
        table.quiet_until = card.t + table.deal.settings.late
    table.pile, table.flippers = (*table.pile, card.card), (*table.flippers, player)
    table.flipped_at, table.offenders = card.t, frozenset()
    table.on_its_way, table.lifted, table.shaky = None, False, max(0, table.shaky - 1)
    table.start_pile()

    top = tuple(
        table.role(face) for face in (*table.pile[:-5:-1], *table.pile[:-4][:1])
    )  # and the bottom
    shown = {pattern.name: pattern.shows(top) for pattern in table.deal.patterns}
    patterns = tuple(name for name in shown if shown[name])
    table.race = Race(card.t, player, patterns) if patterns or None in shown.values() else None

    role = top[0]
    if role and role.asks:
        table.debt = Debt(player, role.asks)
    elif not role and isinstance(card, Guessed) and card.asks:
        table.debt = Debt(player, MOST_ASKED, guessed=True)
    elif debt := table.debt:
        table.debt = replace(debt, owed=debt.owed - 1, unread=debt.unread or not role)
        return
    table.turn = table.holder_from(player + 1)


def pick_up(table: TurnsTable, t: MatchTime) -> None:
    if table.paused:
        table.won = table.won and replace(table.won, lying=False)
        return
    only_the_card_is_in_doubt = table.question is None or (
        table.question == Topic.UNREAD and table.debt and table.debt.unread
    )
    # Nobody knows what an unread challenge card asked for, until its player takes the pile.
    paid = table.debt and table.debt.guessed and table.debt.owed < MOST_ASKED
    contested = table.offenders or (table.race and table.race.patterns)
    if (table.debt_is_due or (paid and not contested)) and only_the_card_is_in_doubt:
        collect(table, t)
    if table.won:
        table.won, table.on_its_way = replace(table.won, lying=False), None
    elif table.offenders and table.deal.settings.heal and not table.question:
        table.lifted = True
    elif table.pile_size:
        table.race = None
        table.ask(t, Topic.TAKEN)


def arbiter_awards(table: TurnsTable, t: MatchTime, player: Seat) -> None:
    """Give a player the present pile or, until the next starts, the one just won."""
    if table.won:
        give_again(table, t, table.won, player)
    elif table.pile_size:
        table.award(t, player, "arbiter")
        table.on_its_way = None


def give_again(table: TurnsTable, t: MatchTime, pile: Won, player: Seat) -> bool:
    """Move a won pile from whoever has it, with the lead if that has not been played."""
    if pile.player == player or not min(pile.cards, table.hands[pile.player]):
        return False
    cards = table.move(pile.player, player, pile.cards)
    table.withdraw(table.latest(Kind.PILE, pile.player, pile.called[-1]))
    table.say(Call(t, Kind.PILE, "arbiter", player, cards=cards))
    if pile is table.won:
        table.turn, table.on_its_way, table.quiet_until = player, None, t + AFTER_AWARD - 1
    table.amend(pile, Won(player, cards, pile.lying, (*pile.called, t)))
    return True
