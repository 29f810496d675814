"""What the cards do: turned from the stock, played from the layout, and taken back."""

from dataclasses import replace

from slapref.core.calls import Call, Healed, Kind, Topic
from slapref.core.clock import SECOND, MatchTime
from slapref.core.observations import NO_CARD, Missed, Play, Seat, Spit
from slapref.rules.slam.table import (
    ABOUT_THE_RACE,
    ANY_RANK,
    Laid,
    SlamRace,
    SlamTable,
    beside,
    ranks_of,
)
from slapref.rules.state import added

PLAYED_ON = 3 * SECOND  # after a question about one pile, when a card on any other settles it


def count_to_three(table: SlamTable, t: MatchTime) -> None:
    """Count for the stock cards or, with none left to turn, start the race."""
    if table.race:
        return
    for pile in table.seats:
        if not all(stray.sure for stray in table.piles[pile].strays):
            let_stand(table, t, pile)
    table.question, table.early, table.due = None, (), table.turnable()
    if table.race:
        return
    if table.due:
        table.counted = True
        table.say(Call(t, Kind.COUNT, "start" if table.laying_out else "stuck"))
    else:
        table.race = SlamRace(t, None)
        table.say(Call(t, Kind.NO_STOCK, "stuck", picker(table)))


def may_slam(table: SlamTable) -> list[Seat]:
    """Who may slam: everyone or, where the first pile is picked, those level for the pick."""
    if not table.race or not table.deal.settings.choose or table.is_slammed:
        return list(table.seats)
    if table.race.gone_out is not None:
        return [table.race.gone_out]
    return [seat for seat in table.seats if table.layouts[seat] == min(table.layouts)]


def picker(table: SlamTable) -> Seat | None:
    """Who takes a pile at leisure, before the others race."""
    players = may_slam(table)
    return players[0] if len(players) == 1 else None


def chooser(table: SlamTable) -> Seat | None:
    """The player who is now to pick a pile, with `choose=on`."""
    return picker(table) if table.race and not table.is_slammed else None


def lapse(table: SlamTable, t: MatchTime) -> None:
    """Close a question about a card, once play has gone on for a while without an answer."""
    about_a_card = table.question in (Topic.FITS, Topic.UNREAD)
    if about_a_card and table.asked and t - table.asked.t >= PLAYED_ON:
        table.question = None


def call_off_race(table: SlamTable) -> None:
    if table.race and table.race.gone_out is not None:
        table.withdraw(table.latest(Kind.OUT, table.race.gone_out, table.race.t))
    table.race = None
    if table.question in ABOUT_THE_RACE:
        table.question = None


def spit(table: SlamTable, turned: Spit) -> None:
    if table.is_slammed or (table.race and table.race.gone_out is not None):
        return
    for pile, card in enumerate(turned.cards):
        if card == NO_CARD:
            continue
        if (source := table.source_of(pile)) is None:
            table.say(Call(turned.t, Kind.ILLEGAL, "no-stock", Seat(pile), pile=pile, card=card))
            continue
        if table.question not in (Topic.UNREAD, Topic.FITS) or table.asked_about == pile:
            table.question = None
        lapse(table, turned.t)
        table.stocks = added(table.stocks, source, -1)
        laid = Laid(card, ranks_of(card), source, turned=True)
        table.change(pile, cards=(*table.piles[pile].cards, laid), strays=())
        table.due, table.race, table.early = table.due - {pile}, None, ()
        if card is None:
            table.ask(turned.t, Topic.UNREAD, pile)
    if table.pile_size:  # someone may have been dealt nothing
        check_layouts(table, turned.t)


def play(table: SlamTable, card: Play) -> None:
    t, number = card.t, card.pile
    strays = table.piles[number].strays
    if strays and not strays[-1].sure and not table.is_slammed:
        if ranks_of(card.card) & beside(ranks_of(strays[-1].card), table.deal.settings):
            let_stand(table, t, number)  # play has gone on from it
        else:
            table.doubt = True
    if table.question == Topic.WHO_OUT or table.asked_about == number:
        table.question = None
    lapse(table, t)
    pile, ranks = table.piles[number], table.fits(card.card, number)
    holders = [seat for seat in table.seats if table.layouts[seat]]
    late = table.is_slammed or (table.laying_out and table.round > 1)
    if late or not holders or card.player not in (None, *holders):
        refuse(table, card, "round-over")
    elif not pile.cards:
        refuse(table, card, "no-pile")
    elif ranks:
        land(table, card, ranks)
        if card.card is None:
            table.ask(t, Topic.UNREAD, number)
    elif card.sure and len(pile.ranks) <= 1:
        refuse(table, card, "does-not-fit")
    else:
        table.change(number, strays=(*pile.strays, replace(card, sure=False)))
        table.ask(t, Topic.FITS, number, card.card)


def refuse(table: SlamTable, card: Play, reason: str) -> None:
    table.change(card.pile, strays=(*table.piles[card.pile].strays[-9:], replace(card, sure=True)))
    table.say(Call(card.t, Kind.ILLEGAL, reason, card.player, pile=card.pile, card=card.card))


def land(table: SlamTable, card: Play, ranks: frozenset[int]) -> None:
    """Lay a card. Nobody's is charged to the fullest layout, so that a guess puts nobody out."""
    known = card.player is not None and table.layouts[card.player]
    player = card.player if known else max(table.seats, key=table.layouts.__getitem__)
    if player is None or not table.layouts[player]:
        return
    laid = Laid(card.card, ranks, player, guessed=not known)
    table.change(card.pile, cards=(*table.piles[card.pile].cards, laid), strays=())
    table.layouts, due = added(table.layouts, player, -1), table.due
    table.due = frozenset() if due == table.turnable() else due - {card.pile}  # nobody has turned
    if known and not table.layouts[player]:
        pass_on_a_guess(table, player)
    if table.race and table.race.gone_out is None:  # they were not stuck after all
        call_off_race(table)
    lead = table.deal.settings.lead
    table.early = tuple(slap for slap in table.early if slap.t >= card.t - lead)
    check_layouts(table, card.t)


def pass_on_a_guess(table: SlamTable, player: Seat) -> None:
    """Charge a guessed card of theirs to someone else, so that it does not put them out."""
    fullest = max(table.seats, key=table.layouts.__getitem__)
    for number, pile in enumerate(table.piles):
        for place, laid in enumerate(pile.cards):
            if laid.guessed and laid.player == player and table.layouts[fullest] > 1:
                passed = replace(laid, player=fullest)
                table.change(number, cards=(*pile.cards[:place], passed, *pile.cards[place + 1 :]))
                table.layouts = added(added(table.layouts, player, 1), fullest, -1)
                return


def check_layouts(table: SlamTable, t: MatchTime) -> None:
    race, empty = table.race, [seat for seat in table.seats if not table.layouts[seat]]
    if table.is_slammed or (race and race.gone_out in (*empty, None)):
        return
    call_off_race(table)
    if empty:
        table.race, table.due = SlamRace(t, empty[0]), frozenset()
        table.say(Call(t, Kind.OUT, "layout-empty", empty[0]))


def let_stand(table: SlamTable, t: MatchTime, pile: int) -> None:
    """Accept the cards that seemed not to fit. Something was missed, so the counts are in doubt."""
    early, table.doubt = table.early, True
    for stray in table.piles[pile].strays:
        table.withdraw_refusal(stray)
        land(table, replace(stray, t=t), ranks_of(stray.card))
    table.change(pile, strays=())
    table.early = early
    if table.asked_about == pile:
        table.question = None


def take_back(table: SlamTable, t: MatchTime, number: int) -> None:
    pile = table.piles[number]
    if table.asked_about == number:
        table.question = None
    if pile.strays:
        table.change(number, strays=pile.strays[:-1])
        player = pile.strays[-1].player
    elif pile.cards:
        player = lift(table, number).player
        check_layouts(table, t)
    else:
        return
    table.say(Call(t, Kind.TAKEN_BACK, "illegal" if pile.strays else "legal", player, pile=number))


def lift(table: SlamTable, pile: int) -> Laid:
    *beneath, laid = table.piles[pile].cards
    table.change(pile, cards=tuple(beneath))
    if laid.turned:
        table.stocks, table.due = added(table.stocks, laid.player, 1), table.due | {pile}
    else:
        table.layouts = added(table.layouts, laid.player, 1)
    return laid


def name_top(table: SlamTable, t: MatchTime, number: int, card: str) -> None:
    """Rename a pile's top card, and judge it again."""
    pile = table.piles[number]
    if table.asked_about == number:
        table.question = None
    if pile.strays:
        table.change(number, strays=pile.strays[:-1])
        table.withdraw_refusal(pile.strays[-1])
        play(table, replace(pile.strays[-1], t=t, card=card, sure=True))
    elif pile.cards and pile.cards[-1].turned:
        named = replace(pile.cards[-1], card=card, ranks=ranks_of(card))
        table.change(number, cards=(*pile.cards[:-1], named))
    elif pile.cards:
        laid = lift(table, number)
        play(table, Play(t, None if laid.guessed else laid.player, number, card))
        check_layouts(table, t)


def name_unread(table: SlamTable, t: MatchTime, card: str) -> None:
    """Name an unread top card, and judge again any that lie on it."""
    tops = {number: pile.cards[-1] for number, pile in enumerate(table.piles) if pile.cards}
    unread = [number for number, top in tops.items() if top.card is None]
    if not unread:
        return
    number = table.asked_about if table.asked_about in unread else unread[-1]
    strays = table.piles[number].strays
    table.change(number, strays=())
    name_top(table, t, number, card)
    judge_again(table, t, strays)


def add_missed(table: SlamTable, missed: Missed) -> None:
    """Play a card that was not seen, under any that seemed not to fit. If it does not, ask."""
    t, number = missed.t, missed.pile
    strays = table.piles[number].strays if table.fits(missed.card, number) else ()
    if strays:
        table.change(number, strays=())
    play(table, Play(t, missed.player, number, missed.card, sure=False))
    judge_again(table, t, strays)


def judge_again(table: SlamTable, t: MatchTime, strays: tuple[Play, ...]) -> None:
    for stray in strays:
        table.withdraw_refusal(stray)
        play(table, replace(stray, t=t, sure=True))


def may_be_out(table: SlamTable) -> tuple[Seat, ...]:
    """Those whose last cards may have been charged to someone else, or not counted at all."""
    guesses = [laid.player for pile in table.piles for laid in pile.cards if laid.guessed]
    unsure = sum(not stray.sure for pile in table.piles for stray in pile.strays)
    slack = 2 * unsure + 2 * table.doubt + len(guesses)
    return tuple(
        s
        for s in table.seats
        if table.layouts[s] <= slack - guesses.count(s) + max(0, table.gained[s])
    )


def go_out(table: SlamTable, t: MatchTime, player: Seat) -> None:
    """Empty a player's layout, whatever the count says."""
    stocked = max(0, min(table.gained[player], table.layouts[player]))  # a recount found them
    table.layouts = added(table.layouts, player, -stocked)
    table.stocks = added(table.stocks, player, stocked)
    table.gained = added(table.gained, player, -stocked)
    for number, pile in enumerate(table.piles):
        if not all(stray.sure for stray in pile.strays):
            let_stand(table, t, number)
        cards = list(table.piles[number].cards)
        for place, laid in enumerate(cards):
            if laid.guessed and laid.player != player and table.layouts[player]:
                table.layouts = added(added(table.layouts, laid.player, 1), player, -1)
                cards[place] = replace(laid, player=player, guessed=False)
        table.change(number, cards=tuple(cards))
    if missed := table.layouts[player]:
        largest: int = max(table.seats, key=lambda pile: len(table.piles[pile].cards))
        unseen = (Laid(None, ANY_RANK, player),) * missed
        table.change(largest, cards=unseen + table.piles[largest].cards)
        table.layouts, table.doubt = added(table.layouts, player, -missed), True
    table.question = None
    if not table.race or table.race.gone_out != player:
        table.race, table.due = SlamRace(t, player), frozenset()
        table.say(Call(t, Kind.OUT, "layout-empty", player))


def withdraw_out(table: SlamTable, t: MatchTime) -> None:
    """Give every empty layout a card back, since play has gone on."""
    table.doubt = True
    for player in table.seats:
        if not table.layouts[player]:
            uncharge(table, player)
            if table.layouts[player] and table.deal.settings.heal:
                table.say(Call(t, Kind.HEAL, Healed.BACK_IN, player))
    check_layouts(table, t)


def uncharge(table: SlamTable, player: Seat) -> None:
    """Take one of a player's cards to be another's or, if none can spare one, counted twice."""
    fullest = max(table.seats, key=table.layouts.__getitem__)
    spare = table.layouts[fullest] > 1
    for number, pile in enumerate(table.piles):
        for place, laid in enumerate(pile.cards if spare else pile.cards[:-1]):
            if laid.player == player and not laid.turned:
                kept = [replace(laid, player=fullest, guessed=True)] if spare else []
                table.change(number, cards=(*pile.cards[:place], *kept, *pile.cards[place + 1 :]))
                table.layouts = added(added(table.layouts, player, 1), fullest, -len(kept))
                return
