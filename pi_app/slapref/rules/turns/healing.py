"""With `heal=on`, the turn and the counts are beliefs, and the players' next flip may change them.

A flip that the rules expect is left alone, so a game with no slip is ruled as without healing. For
any other, edits of the pile's history are tried, likeliest first, and the first after which the
rules would expect it is made. If none will do, the flip stands and nobody is blamed.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from itertools import pairwise

from slapref.core.calls import Healed, Kind, Topic
from slapref.core.clock import MS, SECOND, MatchTime
from slapref.core.observations import Award, Clear, Flip, Give, Join, Observation, Seat, Slap
from slapref.rules.turns import doubts, edits
from slapref.rules.turns.ruling import ruled
from slapref.rules.turns.table import Guessed, Ignored, TurnsState, TurnsTable, Void

AT_ONCE = 300 * MS  # no two cards land this close together
QUICK = SECOND  # too soon for the turn to have come round to the same player
SCOOP = 400 * MS  # after a pick-up, before which nobody can have led
PICKED_UP = 1500 * MS  # after a pile is won, by when it can have been taken away


@dataclass(frozen=True)
class Healing:
    """Another history for the pile."""

    reason: Healed
    player: Seat | None
    before: TurnsTable
    since: list[Observation]
    flip_counts: bool = True  # the flip that prompted it is still to be judged


class History:
    """A pile's history, and the healings that can be made of it."""

    def __init__(self, state: TurnsState) -> None:
        self.table, self.before = state.table, state.before
        self.since = sorted(state.since, key=lambda each: each.t)
        self.flips = [each for each in self.since if isinstance(each, Flip)]
        self.unread = next((each for each in reversed(self.flips) if each.card is None), None)

    def healing(
        self, reason: Healed, player: Seat | None, since: list[Observation], counts: bool = True
    ) -> Healing:
        return Healing(reason, player, copy(self.before), since, counts)

    def without(self, *dropped: Observation) -> list[Observation]:
        return [each for each in self.since if all(each is not other for other in dropped)]

    def after_top(self) -> list[Observation]:
        """What has happened since the last flip."""
        return self.since[edits.flips_in(self.since)[-1] + 1 :] if self.flips else self.since

    def pick_ups(self) -> list[Observation]:
        return [each for each in self.after_top() if isinstance(each, Clear)]

    def slapper(self) -> Seat | None:
        """Who slapped the top card first, before the pile went."""
        for each in self.after_top():
            if isinstance(each, Clear):
                break
            slap = each.slap if isinstance(each, Void) else each
            if isinstance(slap, Slap) and not slap.echo and slap.player not in self.table.away:
                return slap.player
        return None

    def likeliest_taker(self) -> Seat | None:
        """Who had a reason to pick up a pile that nobody was given."""
        table = self.table
        if (slapper := self.slapper()) is not None:
            return slapper
        if table.debt:
            return table.debt.owner
        return table.flippers[-2] if table.pile[-2:-1] == (None,) else None  # it asked for one

    def taken_by(self, player: Seat, t: MatchTime) -> Healing:
        """The history in which a player won the pile that went, by cards that were missed."""
        table, debt, pick_ups = self.table, self.table.debt, self.pick_ups()
        since, t = self.without(*pick_ups), pick_ups[0].t if pick_ups else t
        slapped = [each.slap if isinstance(each, Void) else each for each in since]
        won = ruled(self.before, slapped, t)[0].table.won if slapped != since else None
        if won and won.player == player and won.lying:  # so the card in question was there
            return self.healing(Healed.TAKER, player, [*slapped, Clear(t)])
        if self.unread and not debt and self.slapper() is None:
            asked = [*with_asking(self.unread, since), Clear(t)]
            won = ruled(self.before, asked, t)[0].table.won
            if won and won.player == player:
                return self.healing(Healed.CHALLENGE, player, asked)
        missed = Guessed(t, None, missed=True)
        if player in table.offenders:
            edits.insert(since, 1, missed)
        elif debt and debt.owner == player and not debt.guessed and self.slapper() is None:
            since += [missed] * min(debt.owed, table.hands[table.turn])
            since.append(Clear(t))
        since = sorted([*since, Award(t, player), Clear(t)], key=lambda each: each.t)
        return self.healing(Healed.TAKER, player, since)


def healing_for(state: TurnsState, flip: Flip) -> Healing | None:
    table, history = state.table, History(state)
    if table.paused or table.asks_about_flip:
        return None
    if no_flip := as_no_flip(history, flip):
        return no_flip
    if doubts.may_be_nothing(flip):
        return None
    if table.over:
        return reopening(history, flip)
    if table.lifted or table.question == Topic.TAKEN:
        return after_pick_up(history, flip)
    if flip.player is None:
        return None
    if not table.can_flip(flip.player):
        return comeback(history, flip.player, flip.t)
    if expects(table, flip):
        won = table.won
        if won and won.lying and flip.t - won.called[-1] >= PICKED_UP:
            return history.healing(
                Healed.MISSED_PICK_UP, won.player, [*history.since, Clear(flip.t)]
            )
        return None
    fitting = (each for each in explanations(history, flip) if expects(outcome(each, flip.t), flip))
    return next(fitting, None)


def outcome(healing: Healing, t: MatchTime) -> TurnsTable:
    return ruled(healing.before, healing.since, t)[0].table


def expects(table: TurnsTable, flip: Flip) -> bool:
    """Whether it is that player's turn to flip, in a game that can go on."""
    if table.over or table.holders < 2 - bool(table.race and table.race.patterns):
        return False
    if table.debt and table.debt_is_due:  # then it is the lead, if it is surely due
        return flip.player == table.debt.owner and not table.debt.unread
    if table.on_its_way and flip.t < table.on_its_way[0]:
        return flip.player in (table.turn, table.holder_from(table.on_its_way[1]))
    return flip.player == table.turn


def as_no_flip(history: History, flip: Flip) -> Healing | None:
    """The healing in which the camera saw a card that nobody flipped, if there is one."""
    table, player = history.table, flip.player
    ignoring = [*history.since, Ignored(flip.t, player)]
    if is_repeat(history, flip):
        return history.healing(Healed.ONE_FLIP, player, ignoring, counts=False)
    if has_come_back(history, flip):
        since = history.without(*history.pick_ups())
        if table.offenders:
            return history.healing(Healed.LIFTED, None, since, counts=False)
        return history.healing(Healed.FALSE_PICK_UP, None, [*since, ignoring[-1]], counts=False)
    if is_penalty(history, flip):
        return history.healing(Healed.PENALTY, player, ignoring, counts=False)
    if is_left_behind(history, flip):
        return Healing(Healed.LEFT_BEHIND, table.turn, with_leftover(table, flip), [], False)
    return None


def with_leftover(won: TurnsTable, flip: Flip) -> TurnsTable:
    """A table whose pile was just won, with one card of it left to start the next."""
    assert won.won
    table = copy(won)
    table.give(won.won.player, -1)
    table.start_pile()
    table.pile, table.flippers = (flip.card,), (None,)
    return table


def is_repeat(history: History, flip: Flip) -> bool:
    """Whether it is the last flip, seen again."""
    last = history.flips[-1] if history.flips else None
    if not last or last.card != flip.card or history.pick_ups():
        return False
    if flip.player is None or expects(history.table, flip):
        one_hand = None in (flip.player, last.player) or flip.player == last.player
        return one_hand and flip.t - last.t < AT_ONCE
    flipper = history.table.flippers[-1:] if last.player is None else (last.player,)
    return flipper == (flip.player,) and flip.t - last.t < QUICK


def has_come_back(history: History, flip: Flip) -> bool:
    """Whether it is the top card of a pile that seemed to have been picked up."""
    table = history.table
    if table.lifted or (table.question == Topic.TAKEN and table.offenders):
        return flip.card in (None, *table.pile[-1:])
    if table.question != Topic.TAKEN or table.pile[-1:] != (flip.card,):
        return False
    may_flip = flip.player is not None and flip.player in (table.turn, history.likeliest_taker())
    return history.slapper() is None and not may_flip


def is_penalty(history: History, flip: Flip) -> bool:
    table, player = history.table, flip.player
    if player is None or player not in table.offenders or table.lifted or table.question:
        return False
    if not (slip := table.slips[player]) or any(each.t > slip.t for each in history.flips):
        return False
    laid = any(isinstance(o, Ignored) and o.player == player for o in history.after_top())
    return slip.cards > 0 and not laid and not expects(table, flip)


def is_left_behind(history: History, flip: Flip) -> bool:
    table, pick_ups = history.table, history.pick_ups()
    if table.over or not table.won or not pick_ups or table.hands[table.won.player] < 2:
        return False
    scooped = (None, *history.before.pile, *(each.card for each in history.flips))
    unseen = table.won.cards > len(history.flips)  # a penalty or a leftover may be any card
    soon = flip.t - pick_ups[-1].t < SCOOP
    return soon and flip.player is None and (flip.card in scooped or unseen)


def after_pick_up(history: History, flip: Flip) -> Healing | None:
    """What the next flip says of a pile that went with no call: its taker leads."""
    table, likeliest = history.table, history.likeliest_taker()
    if likeliest is not None and flip.player in (None, likeliest):
        return history.taken_by(likeliest, flip.t)
    reason = Healed.LIFTED if table.offenders else Healed.FALSE_PICK_UP
    still_there = history.healing(reason, None, history.without(*history.pick_ups()))
    as_it_was = outcome(still_there, flip.t)
    # With a pattern they may have slapped the cards, and after a guess anything may have happened.
    had_a_pattern = as_it_was.race and as_it_was.race.patterns
    guessed = any(isinstance(each, Guessed) for each in history.flips)
    goes_on = flip.player is None or expects(as_it_was, flip)
    if goes_on and history.pick_ups() and not had_a_pattern and (table.lifted or not guessed):
        return still_there
    return None if flip.player is None else history.taken_by(flip.player, flip.t)


def reopening(history: History, flip: Flip) -> Healing | None:
    """The healing in which the last player to go out had a card, if play goes on as if so."""
    table = history.table
    ending, last_out = table.latest(Kind.WINNER), table.latest(Kind.OUT)
    if not ending or flip.t > table.reopens_until:
        return None
    player = flip.player
    if player is None and last_out and any(each.t > ending.t for each in history.flips):
        player = last_out.player  # one card may be tidying up, but two are play
    if player is None or player not in table.out:
        return None
    return comeback(history, player, flip.t)


def comeback(history: History, player: Seat, t: MatchTime) -> Healing | None:
    """The history in which a player has a card, which the largest hand was counted as having."""
    table = history.table
    if player in table.away:
        join = Join(t, player, table.deal.players[player])
        sitting_out = player not in table.out
        return (
            history.healing(Healed.BACK_IN, player, [*history.since, join]) if sitting_out else None
        )
    giver = table.largest_hand(but=player)
    all_along = history.healing(Healed.BACK_IN, player, history.since)
    all_along.before.move(giver, player, 1)
    from_now = history.healing(Healed.BACK_IN, player, [*history.since, Give(t, giver, player, 1)])
    return next((each for each in (all_along, from_now) if outcome(each, t).can_flip(player)), None)


def explanations(history: History, flip: Flip) -> Iterator[Healing]:
    """Yield the histories that might make it that player's turn, likeliest first."""
    table, since, t = history.table, history.since, flip.t
    assert flip.player is not None
    if table.won and not table.won.lying and is_won_in_doubt(history):
        yield history.healing(Healed.TAKER, flip.player, [*since, Award(t, flip.player)])
    for reason, doubtful in reversed(list(doubtful_flips(history))):
        yield history.healing(reason, doubtful.player, history.without(doubtful))
    if history.unread and not (table.won and not table.won.lying):
        asked = with_asking(history.unread, since)
        yield history.healing(Healed.CHALLENGE, history.unread.player, asked)
    last = history.flips[-1] if history.flips and table.pile and not history.after_top() else None
    if last and last.player is None and table.flippers[-1:] == (flip.player,):
        for seat in table.seats_from(flip.player):  # the last flip was someone else's
            if seat in table.out and (back := comeback(history, seat, t)):
                yield back
    hurried = last and last.player == flip.player and t - last.t < 2 * AT_ONCE
    if table.question or hurried:
        return
    if last and last.player is None and len(history.flips) > 1:
        early = [*since[:-1], Guessed(last.t, None, missed=True), last]
        yield history.healing(Healed.MISSED_FLIP, table.flippers[-1], early)
    missed = Guessed(t, None, table.turn, missed=True, asks=table.debt is not None)
    yield history.healing(Healed.MISSED_FLIP, table.turn, [*since, missed])
    before, unnamed = history.before, [each.player is None for each in history.flips[1:]]
    if before.won and before.hands[before.won.player] > 1 and unnamed and all(unnamed):
        first = history.flips[0]
        left = with_leftover(before, first)
        yield Healing(Healed.LEFT_BEHIND, before.won.player, left, history.without(first))


def with_asking(unread: Flip, since: list[Observation]) -> list[Observation]:
    """The history in which an unread card was a challenge card."""
    asking = Guessed(unread.t, None, unread.player, missed=is_missed(unread), asks=True)
    return [asking if each is unread else each for each in since]


def is_missed(flip: Flip) -> bool:
    return isinstance(flip, Guessed) and flip.missed


def is_won_in_doubt(history: History) -> bool:
    """Whether a challenge card collected although its player, or a card since, was not seen."""
    table, flips = history.table, history.flips
    call = table.latest(Kind.PILE)
    if not call or call.reason != table.deal.game.challenge:
        return False
    asking = [n for n, flip in enumerate(flips) if (role := table.role(flip.card)) and role.asks]
    answered = flips[max(asking, default=0) :]
    return any(each.card is None for each in answered) or all(
        each.player is None for each in answered
    )


def doubtful_flips(history: History) -> Iterator[tuple[Healed, Flip]]:
    """Yield the flips that may have been none, each with what it would then have been."""
    if history.table.won and not history.table.won.lying:
        return
    slips = [call.t for call in history.table.standing if call.kind == Kind.SLIP_SLAP]
    for under, flip in pairwise([None, *history.flips]):
        assert flip
        twin = under and under.card == flip.card and flip.player in (None, under.player)
        if flip.player is None and under and any(under.t < t < flip.t for t in slips):
            yield Healed.PENALTY, flip
        elif twin or is_missed(flip) or doubts.may_be_nothing(flip):
            yield Healed.ONE_FLIP, flip
