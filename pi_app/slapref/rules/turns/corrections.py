"""Putting things right: from now on, in the present pile's past, or by taking a step back."""

from copy import copy
from dataclasses import replace

from slapref.core import observations as seen
from slapref.core.calls import Call, Kind
from slapref.core.clock import MS, NEVER, MatchTime
from slapref.core.observations import Flip, Leftover, Observation, Seat, Slap
from slapref.rules.race import call_margin
from slapref.rules.state import UNDOS
from slapref.rules.turns import cards
from slapref.rules.turns.outcomes import settle
from slapref.rules.turns.table import Reading, Step, TurnsState, TurnsTable

REACTION = 300 * MS  # a card that was missed is put this long before the slap that followed it


def correct(table: TurnsTable, correction: seen.Correction) -> None:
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


def resume(table: TurnsTable, t: MatchTime) -> None:
    table.paused, table.on_its_way = False, None
    if table.race:  # it starts afresh, or it would run out at once
        table.race = replace(table.race, t=t)


def restore(table: TurnsTable, player: Seat, cards: int) -> None:
    """Give a player cards, and so bring them back in, even if the game was over."""
    table.give(player, cards)
    if table.hands[player]:
        table.out -= {player}
    table.over, table.winner = False, None


def move(table: TurnsTable, player: Seat, to: Seat, cards: int) -> int:
    cards = min(cards, table.hands[player])
    table.give(player, -cards)
    restore(table, to, cards)
    return cards


def forgive(table: TurnsTable, call: Call, player: Seat) -> Call:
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


def name_unread(before: TurnsTable, since: list[Observation], card: str) -> bool:
    for place, each in reversed(list(enumerate(since))):
        if isinstance(each, Flip | Leftover) and each.card is None:
            since[place] = replace(each, card=card)
            return True
    if None not in before.pile:
        return False
    place = len(before.pile) - 1 - before.pile[::-1].index(None)
    before.pile = (*before.pile[:place], card, *before.pile[place + 1 :])
    return True


def mend(before: TurnsTable, since: list[Observation], change: seen.Mend) -> bool:
    """Make the change, and return whether the pile had such a card."""
    flips = [place for place, each in enumerate(since) if isinstance(each, Flip)]
    if isinstance(change, seen.Confirm):
        return change.depth <= len(flips) and confirm(since, flips[-change.depth])
    if isinstance(change, seen.Insert) and change.depth <= len(flips) + 1:
        insert(since, flips, change)
    elif change.depth > len(flips):
        return mend_beneath(before, since, change, change.depth - len(flips))
    elif isinstance(change, seen.Change):
        place = flips[-change.depth]
        since[place] = replace(since[place], card=change.card, rival=None)  # type: ignore[call-arg]
    else:
        del since[flips[-change.depth]]
    return True


def confirm(since: list[Observation], place: int) -> bool:
    flip = since[place]
    assert isinstance(flip, Flip)
    since[place] = replace(flip, rival=None)
    return flip.rival is not None


def insert(since: list[Observation], flips: list[int], card: seen.Insert) -> None:
    below = flips[-card.depth] if card.depth <= len(flips) else -1
    above = flips[1 - card.depth] if card.depth > 1 else len(since)
    slaps = (at for at in range(below + 1, above) if isinstance(since[at], Slap))
    pauses = (at for at in range(below + 1, above) if isinstance(since[at], seen.Pause))
    place = min(next(slaps, above), next(pauses, above))
    latest = since[place].t if place < len(since) else card.t
    since.insert(
        place,
        Flip(MatchTime(max(since[place - 1].t if place else 0, latest - REACTION)), card.card),
    )


def mend_beneath(
    table: TurnsTable, since: list[Observation], change: seen.Mend, depth: int
) -> bool:
    """Put a leftover, or a card from before an undo, right where it lies."""
    for leftover in (each for each in since if isinstance(each, Leftover) and table.pile):
        table.pile = (*table.pile[1:], leftover.card)
    since[:] = [each for each in since if not isinstance(each, Leftover)]
    cards, place = list(zip(table.pile, table.flippers, strict=True)), len(table.pile) - depth
    if place < -isinstance(change, seen.Insert):
        return False
    if isinstance(change, seen.Insert):
        if not table.holders:
            return False
        under = cards[place][1] if place >= 0 else None
        player = table.holder_from(table.deal.leader if under is None else under + 1)
        table.give(player, -1)
        cards.insert(place + 1, (change.card, player))
    elif isinstance(change, seen.Change):
        cards[place] = (change.card, cards[place][1])
    elif (flipper := cards.pop(place)[1]) is not None:
        table.give(flipper, 1)
        table.out -= {flipper}
    else:  # a leftover came from nobody
        return False
    table.pile, table.flippers = tuple(c for c, _ in cards), tuple(p for _, p in cards)
    if depth <= 3:
        table.race, table.quiet_until = None, max(table.quiet_until, change.t)
    return True


def step_from(state: TurnsState, observation: Observation) -> Step:
    """The step that would take back an observation which is about to be judged."""
    table = copy(state.table)
    doubts = replace(state, table=table, queue=(), steps=()) if state.readings else None
    return Step(observation, table, doubts=doubts)


def remember(state: TurnsState, step: Step) -> None:
    judged, earlier = step.observation, step.before
    moved = (state.table.hands, state.table.pile, state.table.turn) != (
        earlier.hands,
        earlier.pile,
        earlier.turn,
    )
    answered = earlier.asks_about_flip and state.table.asked != earlier.asked
    answered |= earlier.asks_about_flip and not state.table.question
    undoable = isinstance(judged, Flip | Slap | seen.Award | seen.Mend | seen.Correction)
    if (moved or answered) and undoable:
        state.steps = (*state.steps[1 - UNDOS :], step)
    elif isinstance(judged, seen.Clear):  # what lay in that pile cannot be laid out again
        state.steps = tuple(replace(last, cleared=True) for last in state.steps[-1:])


def undo(state: TurnsState, t: MatchTime) -> None:
    now = state.table
    if not state.steps:
        now.say(Call(t, Kind.UNDO, "nothing"))
        return
    call_margin(now)
    last, state.steps = state.steps[-1], state.steps[:-1]
    table = state.table = brought_back(last.before, now, t)
    corrected = isinstance(last.observation, seen.Mend | seen.Correction)
    what = "correction" if corrected else last.observation.verb
    table.say(Call(t, Kind.UNDO, what, getattr(last.observation, "player", None), turn=table.turn))
    if table.over:  # so that its winner is called again
        table.over, table.winner = False, None
    elif last.cleared:
        table.paused = False
        cards.pick_up(table, t)
        table.paused = now.paused
    settle(table, t)
    if last.doubts and not last.cleared:
        bring_back_doubts(state, last.doubts, t)
        return
    # What was taken back must not be ruled again.
    state.before, state.since, state.said, state.readings = copy(table), (), (), ()
    state.before.calls = ()


def brought_back(earlier: TurnsTable, now: TurnsTable, t: MatchTime) -> TurnsTable:
    """An earlier table, with the pads, the camera and the clock as they are now."""
    table = copy(earlier)
    table.calls, table.finish = now.calls, None
    table.last_slaps, table.blind, table.paused = now.last_slaps, now.blind, now.paused
    table.stopped_since, table.stopped_for = now.stopped_since, now.stopped_for
    if table.race:  # it starts afresh, or it would run out at once
        table.race = replace(table.race, t=t)
    return table


def bring_back_doubts(state: TurnsState, earlier: TurnsState, t: MatchTime) -> None:
    """Give a pile its history again, so that its unsure flips can still be answered."""
    now, since = state.table, list(earlier.since)
    if now.paused != earlier.table.paused:
        since.append(seen.Pause(t) if now.paused else seen.Resume(t))
    if now.blind != earlier.table.blind:
        since.append(seen.Timeout(t, seen.CAMERA) if now.blind else seen.Back(t, seen.CAMERA))
    state.before, state.since, state.said = earlier.before, tuple(since), earlier.said
    state.readings = earlier.readings
    if not now.asks_about_flip:  # or else their calls are what the answer chooses between
        state.readings = tuple(
            Reading(each.rivals, brought_back(each.table, now, t)) for each in earlier.readings
        )
