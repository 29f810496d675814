"""Judges the slap at the head of the queue.

A slap has to look ahead: for a rival inside the tie window, for a card that the player saw before
the camera did, for the shout. So it waits, with all that follows it, until time has passed that.
"""

from copy import copy
from functools import partial

from slapref.core.observations import Correction, Flip, Mend, Named, Overrule, Slap, Undo
from slapref.rules import race
from slapref.rules.patterns import THIEF
from slapref.rules.state import Rewind
from slapref.rules.turns import doubts, outcomes, slaps
from slapref.rules.turns.effects import apply
from slapref.rules.turns.outcomes import settle
from slapref.rules.turns.table import TurnsState, TurnsTable


def judge_slap(state: TurnsState, slap: Slap, now: int) -> bool:
    """Judge the slap at the head of the queue, unless it must wait. Return whether it was."""
    table, settings = state.table, state.table.deal.settings
    counts = not table.over and is_playing(table, slap) and race.is_rested(table, slap)
    if counts and table.race and enters_race(table, slap):
        unheard = THIEF.name in table.race.patterns and not (
            table.race.shouted or table.race.rivals
        )
        result = race.decide(state, now, partial(enters_race, table), settings.shout and unheard)
        if not result:
            return False
        end_race(table, result, table.race.patterns)
    elif counts:
        if overtake(state, slap):
            return True
        last_card = table.hands[slap.player] == 1
        state.needed = slap.t + max(settings.lead, race.widest_window(table.deal, slap) * last_card)
        if now <= state.needed:
            return False
        slaps.judge_stray(table, slap)
    race.note_runner_up(table, slap)
    race.restart_rest(table, slap)
    state.queue, state.since = state.queue[1:], (*state.since, slap)
    if table.holders >= 2 or not is_level_with_next(state, slap):  # or both may lose a last card
        settle(table, slap.t)
    return True


def is_level_with_next(state: TurnsState, slap: Slap) -> bool:
    table = state.table
    paid_last = not table.hands[slap.player] and slap.player not in table.out
    following = state.queue[0] if paid_last and state.queue else None
    if not isinstance(following, Slap):
        return False
    return following.t - slap.t <= race.tie_window(table.deal, slap, following)


def is_playing(table: TurnsTable, slap: Slap) -> bool:
    if slap.player in table.away:
        return False
    return slap.player not in table.out or table.deal.settings.slap_in


def enters_race(table: TurnsTable, slap: Slap) -> bool:
    on = table.race
    if not on or not on.patterns or table.question or not is_playing(table, slap):
        return False
    return slap.t >= on.beep and (not on.rivals or slap.player in on.rivals)


def end_race(table: TurnsTable, result: race.RaceResult, patterns: tuple[str, ...]) -> None:
    first = result.level[0]
    if result.doubt:
        table.ask(first.t, result.doubt, result.players)
    elif result.gap is not None:
        slaps.tie(table, first.t, result.players, result.gap)
    else:
        barred = frozenset() if table.deal.settings.slap_in else table.out
        race.await_runner_up(table, first, set(table.seats) - barred - table.away)
        table.award(first.t, first.player, patterns[0], patterns)


def overtake(state: TurnsState, slap: Slap) -> bool:
    """Let a card just after the slap go first, if it may open a race. Return whether one did."""
    place = race_opener(state, slap, as_rival=False)
    if place is None and any(map(doubts.is_unsure, state.queue)):
        place = race_opener(state, slap, as_rival=True)
    if place is None:
        return False
    early = sorted(state.queue[: place + 1], key=lambda o: isinstance(o, Slap))
    state.queue = (*early, *state.queue[place + 1 :])
    return True


def race_opener(state: TurnsState, slap: Slap, as_rival: bool) -> int | None:
    """The place in the queue of a card just after the slap that opens a race."""
    trial = copy(state.table)
    for place, queued in enumerate(state.queue):
        if queued.t > slap.t + trial.deal.settings.lead or isinstance(
            queued, Named | Undo | Rewind | Mend | Overrule | Correction
        ):
            break
        if isinstance(queued, Slap) or not (seen := doubts.read(queued, as_rival)):
            continue
        outcomes.run_timers(trial, seen.t)
        earlier = trial.race
        apply(trial, seen)
        opened = isinstance(seen, Flip) and trial.race and trial.race is not earlier
        if opened and not trial.over:
            return place
    return None
