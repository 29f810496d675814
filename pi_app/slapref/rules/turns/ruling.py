"""Rules a pile's observations in order, on every reading of its unsure flips.

The state keeps the table as it stood when the pile began, and what has been judged since. Whatever
edits that history has the pile ruled again here, by the same rules.
"""

from copy import copy

from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import NEVER, MatchTime
from slapref.core.observations import Award, Clear, Dismiss, End, Flip, Observation, Slap
from slapref.rules import race
from slapref.rules.state import Rewind
from slapref.rules.turns import cards, doubts, outcomes
from slapref.rules.turns.effects import apply
from slapref.rules.turns.outcomes import settle
from slapref.rules.turns.racing import judge_slap
from slapref.rules.turns.table import Reading, TurnsState, TurnsTable, Void


def has_rivals(state: TurnsState) -> bool:
    """Whether other readings of the pile are being followed."""
    return bool(state.readings) and not state.table.asks_about_flip


def tables(state: TurnsState) -> list[TurnsTable]:
    others = state.readings[1:] if has_rivals(state) else ()
    return [state.table, *(reading.table for reading in others)]


def run_timers(state: TurnsState, t: int) -> int:
    """Fire the timers of every reading that are due before `t`, and return when the next is."""
    while has_rivals(state):
        timers = filter(None, map(outcomes.next_timer, tables(state)))
        if (due := min((timer[0] for timer in timers), default=NEVER)) >= t:
            return due
        readings = doubts.to_try(state)
        for reading in readings:
            outcomes.run_timers(reading.table, due + 1)
        if doubts.agree(readings):
            outcomes.run_timers(state.table, due + 1)
            doubts.follow(state, readings)
        else:
            doubts.ask(state, readings, MatchTime(due))
    return outcomes.run_timers(state.table, t)


def hand_over(state: TurnsState) -> list[Call]:
    calls, state.table.calls = state.table.calls, ()
    state.said += calls
    return list(calls)


def rule_head(state: TurnsState, now: int) -> list[Call] | None:
    """Judge the head of the queue, and return its calls. None if it must wait."""
    head = doubts.without_idle_rival(state.table, state.queue[0])
    if state.table.paused and isinstance(head, Flip | Slap):
        state.queue = state.queue[1:]
        return []
    made = judge_with_doubts(state, head, now)
    return None if made is None else made + hand_over(state)


def judge_with_doubts(state: TurnsState, head: Observation, now: int) -> list[Call] | None:
    """Judge the head of the queue, unless the readings disagree on it. None if it must wait."""
    calls: list[Call] = []
    if state.table.asks_about_flip:
        if doubts.may_be_nothing(head):
            state.queue, state.since = state.queue[1:], (*state.since, head)
            return calls
        if not closes_question(state.table, head):
            return judge(state, head, now)
        calls = close_question(state, head)
        if isinstance(head, Dismiss) and not state.table.question:
            state.queue, turn = state.queue[1:], state.table.on_turn
            state.table.say(Call(head.t, Kind.CORRECTION, head.verb, turn=turn))
            return calls
    readings: list[Reading] = []
    if state.readings or doubts.is_unsure(head):
        if (tried := try_readings(state, head, now)) is None:
            return None if state.queue[0] is head else calls  # a card may have overtaken it
        if isinstance(head, Award | Rewind) or doubts.agree(tried):
            readings = tried
        elif isinstance(head, Clear):  # picking the pile up shows which reading is right
            state.readings = tuple(tried)
            calls += close_question(state, head)
        else:
            hold(state, head)
            doubts.ask(state, tried, head.t, (head.player,) if isinstance(head, Slap) else ())
            return calls
    if (made := judge(state, head, now)) is None:
        return None
    if readings:
        doubts.follow(state, readings)
    return calls + made


def judge(state: TurnsState, head: Observation, now: int) -> list[Call] | None:
    """Judge the head of the queue on the pile as it was seen. None if it must wait."""
    table = state.table
    if isinstance(head, Dismiss):
        void_slaps_in_doubt(state)
    if isinstance(head, Flip) and not table.over:
        void_slaps_in_doubt(state)
        cards.play_goes_on(table, head)
    calls = hand_over(state)
    forget_won_pile(state, head)
    if isinstance(head, Slap):
        return calls if judge_slap(state, head, now) else None
    state.queue, state.since = state.queue[1:], (*state.since, head)
    apply(table, head)
    return calls


def forget_won_pile(state: TurnsState, head: Observation) -> None:
    """Start a new history at the first flip after a pile was won."""
    if isinstance(head, Flip) and state.table.won and not state.table.over:
        state.before, state.since, state.said = copy(state.table), (), ()


def try_readings(state: TurnsState, head: Observation, now: int) -> list[Reading] | None:
    """Every reading after the head of the queue. None if in any it waits, or is overtaken."""
    readings = doubts.to_try(state)
    if not isinstance(head, Slap):
        if unsure := doubts.is_unsure(head):
            readings = doubts.split(readings)
        for reading in readings:
            if seen := doubts.read(head, as_rival=unsure and reading.rivals[-1]):
                apply(reading.table, seen)
        return readings
    waits = []
    for reading in readings:
        trial = TurnsState(table=reading.table, before=state.before, queue=state.queue)
        if not judge_slap(trial, head, now):
            waits.append(trial.needed)
        elif not trial.since:
            state.queue = trial.queue
            return None
    state.needed = max(waits, default=state.needed)
    return None if waits else readings


def hold(state: TurnsState, head: Observation) -> None:
    """Move the head of the queue into the pile's history, to be judged after the answer."""
    forget_won_pile(state, head)
    state.queue, state.since = state.queue[1:], (*state.since, head)
    if isinstance(head, Flip):
        doubts.hold(state.table, head)
    elif isinstance(head, Slap):
        race.restart_rest(state.table, head)


def closes_question(table: TurnsTable, head: Observation) -> bool:
    if isinstance(head, Clear):
        return not table.paused
    return isinstance(head, Flip | Award | Dismiss | End)


def close_question(state: TurnsState, deed: Observation) -> list[Call]:
    """Settle unsure flips by what the players did, and return the calls that follow."""
    takers = {doubts.taker(reading) for reading in state.readings} - {None}
    if isinstance(deed, Clear) and len(takers) > 1:
        doubts.forget(state)
        state.table.ask(deed.t, Topic.TAKEN)
        return []
    history = state.since
    if not (isinstance(deed, Award) and deed.player in takers):
        void_slaps_in_doubt(state)
    # A card may follow a slap before anyone can stop, so it shows nothing about the one before.
    stays_unsure = isinstance(deed, Flip) and state.since != history and not state.table.debt_is_due
    since = list(state.since) if stays_unsure else doubts.as_implied(state, deed)
    calls = rule_again(state, copy(state.before), sorted(since, key=lambda o: o.t), deed.t)
    if state.table.asks_about_flip:
        calls += close_question(state, deed)
    return [call for call in calls if call.kind != Kind.ASK]


def void_slaps_in_doubt(state: TurnsState) -> None:
    """Void the slaps of a question that has lapsed, or naming a card would bring them back."""
    if state.table.question:
        asked = max((call.t for call in state.said if call.kind == Kind.ASK), default=0)
        state.since = tuple(
            Void(o.t, o) if isinstance(o, Slap) and o.t >= asked else o for o in state.since
        )


def ruled(
    before: TurnsTable, since: list[Observation], t: MatchTime
) -> tuple[TurnsState, list[Call]]:
    """The state that a history leads to by a time, and its calls."""
    state = TurnsState(table=copy(before), before=before, queue=tuple(since))
    calls: list[Call] = []
    while state.queue:
        run_timers(state, state.queue[0].t)
        calls += hand_over(state)
        if (made := rule_head(state, NEVER)) is None:
            break
        calls += made
    run_timers(state, t)
    settle(state.table, t)
    return state, calls + hand_over(state)


def rule_again(
    state: TurnsState, before: TurnsTable, since: list[Observation], t: MatchTime
) -> list[Call]:
    """Rule the present pile from another history, and return the calls that are new."""
    was_asking = state.table.asks_about_flip
    if was_asking and state.table.stopped_since is not None:  # the new history lacks that stop
        before.stopped_for += t - state.table.stopped_since
    again, calls = ruled(before, since, t)
    made = {call.key for call in state.said}
    made -= {call.key for call in calls[-1:] if again.table.over}
    state.table, state.before, state.since = again.table, again.before, again.since
    state.said, state.readings = again.said, again.readings
    question = again.table.asked if again.table.question else None

    def is_new(call: Call) -> bool:
        if call is question and (was_asking or call.depth):
            return True
        return call.depth is None and call.key not in made and call.kind != Kind.CORRECTION

    return list(filter(is_new, calls))
