"""The rules as one pure function: `step(state, observation)` gives a new state and the calls.

Observations come in time order. Most are judged at once, but a slap has to look ahead: for a rival
inside the tie window, for a card that the player saw before the camera did, for the shout. So a
slap waits at the head of a queue, with all that follows it, until time has passed its window.
`Wait` only moves time on: it changes when a call is made, never what the call is.

The state also keeps the table as it stood when the present pile began, and what has happened since.
Naming an unread card, or correcting one, mends that record and rules the pile again.
"""

from copy import copy
from dataclasses import replace
from functools import partial

from slapref.core.calls import Call, Kind
from slapref.core.clock import NEVER
from slapref.core.observations import (
    CAMERA,
    Award,
    Back,
    Clear,
    Correction,
    Count,
    Dismiss,
    Fault,
    Flip,
    Give,
    Leftover,
    Mend,
    Named,
    Observation,
    Shout,
    Slap,
    Timeout,
    Undo,
)
from slapref.rules import race
from slapref.rules.game import Deal
from slapref.rules.patterns import THIEF
from slapref.rules.state import LastSlap
from slapref.rules.turns import cards, corrections, outcomes, slaps
from slapref.rules.turns.outcomes import settle
from slapref.rules.turns.table import TurnsState, TurnsTable


def begin(deal: Deal) -> TurnsState:
    seats = len(deal.hands)
    table = TurnsTable(
        deal=deal, last_slaps=(LastSlap(),) * seats, slips=(None,) * seats, turn=deal.leader,
        hands=deal.hands, pile=deal.leftovers, flippers=(None,) * len(deal.leftovers),
        out=frozenset(seat for seat in deal.seats if not deal.hands[seat]),
    )  # fmt: skip
    table.turn = table.holder_from(table.turn)
    return TurnsState(table=table, before=copy(table), needed=outcomes.run_timers(table, 0))


def step(state: TurnsState, observation: Observation) -> tuple[TurnsState, list[Call]]:
    state = state.given(observation)
    calls = drain(state, state.now)
    if not state.queue:
        state.needed = outcomes.run_timers(state.table, state.now)
    return state, calls + hand_over(state)


def finish(state: TurnsState) -> tuple[TurnsState, list[Call]]:
    """Decide whatever waits only on a timer, since nothing more will happen."""
    state = replace(state, table=copy(state.table))
    calls = drain(state, NEVER)
    outcomes.run_timers(state.table, state.now)
    while due := [timer[0] for timer in outcomes.running_timers(state.table)]:
        outcomes.run_timers(state.table, min(due) + 1)
    return state, calls + hand_over(state)


def hand_over(state: TurnsState) -> list[Call]:
    calls, state.table.calls = state.table.calls, ()
    state.said += calls
    return list(calls)


def drain(state: TurnsState, now: int) -> list[Call]:
    calls: list[Call] = []
    while state.queue:
        head, table = state.queue[0], state.table
        outcomes.run_timers(table, head.t)
        calls += hand_over(state)
        if table.paused and isinstance(head, Flip | Slap):
            state.queue = state.queue[1:]
            continue
        earlier = copy(table)
        if isinstance(head, Dismiss):
            void_slaps_in_doubt(state)
        if isinstance(head, Flip) and not table.over:
            void_slaps_in_doubt(state)
            cards.play_goes_on(table, head)
        calls += hand_over(state)
        if table.won and state.since:
            state.before, state.since, state.said = copy(table), (), ()
        if isinstance(head, Slap):
            if not judge_slap(state, head, now):
                break
        elif isinstance(head, Named | Mend):
            state.queue = state.queue[1:]
            calls += rule_again(state, head)
        elif isinstance(head, Undo):
            state.queue = state.queue[1:]
            corrections.undo(state, head.t)
        else:
            state.queue, state.since = state.queue[1:], (*state.since, head)
            apply(table, head)
        calls += hand_over(state)
        corrections.remember(state, head, earlier)
    return calls


def void_slaps_in_doubt(state: TurnsState) -> None:
    """Forget the slaps of a question that has lapsed, or naming a card would bring them back."""
    if state.table.question:
        asked = max((call.t for call in state.said if call.kind == Kind.ASK), default=0)
        state.since = tuple(o for o in state.since if not isinstance(o, Slap) or o.t < asked)


def apply(table: TurnsTable, observation: Observation) -> None:
    if table.over and not isinstance(observation, Count | Give):
        return
    match observation:
        case Correction():
            corrections.correct(table, observation)
        case Flip():
            cards.flip(table, observation)
        case Clear():
            cards.pick_up(table, observation.t)
        case Award():
            cards.arbiter_awards(table, observation.t, observation.player)
        case Leftover() if table.pile and table.flipped_at is None:
            table.pile = (*table.pile[1:], observation.card)
        case Shout() if table.race:
            table.race = replace(table.race, shouted=True)
        case Timeout() | Fault():
            table.blind |= isinstance(observation, Timeout) and observation.source == CAMERA
            table.report(observation)
        case Back() if observation.source == CAMERA:
            table.blind = False
    settle(table, observation.t)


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
        state.needed = slap.t + settings.lead
        if now <= state.needed:
            return False
        slaps.judge_stray(table, slap)
    race.note_runner_up(table, slap)
    race.restart_rest(table, slap)
    state.queue, state.since = state.queue[1:], (*state.since, slap)
    settle(table, slap.t)
    return True


def is_playing(table: TurnsTable, slap: Slap) -> bool:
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
        race.await_runner_up(table, first, set(table.seats) - barred)
        table.award(first.t, first.player, patterns[0], patterns)


def overtake(state: TurnsState, slap: Slap) -> bool:
    """Let a card just after the slap go first, if it opens a race. Return whether one did."""
    trial = copy(state.table)
    for place, seen in enumerate(state.queue):
        if seen.t > slap.t + trial.deal.settings.lead or isinstance(
            seen, Named | Undo | Mend | Correction
        ):
            break
        if isinstance(seen, Slap):
            continue
        outcomes.run_timers(trial, seen.t)
        earlier = trial.race
        apply(trial, seen)
        opened = isinstance(seen, Flip) and trial.race and trial.race is not earlier
        if opened and not trial.over:
            early = sorted(state.queue[: place + 1], key=lambda o: isinstance(o, Slap))
            state.queue = (*early, *state.queue[place + 1 :])
            return True
    return False


def rule_again(state: TurnsState, news: Named | Mend) -> list[Call]:
    """Rule the present pile again with a card put right, and return the calls that are new."""
    before, since = copy(state.before), sorted(state.since, key=lambda o: o.t)
    mended = not (state.table.over or state.table.won) and (
        corrections.name_unread(before, since, news.card)
        if isinstance(news, Named)
        else corrections.mend(before, since, news)
    )
    if isinstance(news, Mend) and not state.table.over:
        what = news.verb if mended else "nothing"
        state.table.say(Call(news.t, Kind.CORRECTION, what))
    told = hand_over(state)
    if not mended:
        return told
    again = TurnsState(table=copy(before), before=before, queue=tuple(since))
    calls = drain(again, NEVER)
    outcomes.run_timers(again.table, news.t)
    settle(again.table, news.t)
    calls += hand_over(again)
    made = {(call.t, call.kind, call.player) for call in state.said}
    state.table, state.before, state.since = again.table, again.before, again.since
    made -= {(call.t, call.kind, call.player) for call in calls[-1:] if again.table.over}
    state.said = again.said
    told = [replace(call, turn=again.table.turn) for call in told]
    return told + [call for call in calls if (call.t, call.kind, call.player) not in made]
