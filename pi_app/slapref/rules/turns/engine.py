"""The rules as one pure function: `step(state, observation)` gives a new state and the calls.

Observations come in time order. Most are judged at once, but a slap has to look ahead: for a rival
inside the tie window, for a card that the player saw before the camera did, for the shout. So a
slap waits at the head of a queue, with all that follows it, until time has passed its window.
`Wait` only moves time on: it changes when a call is made, never what the call is.

The state also keeps the table as it stood when the present pile began, and what has happened since.
Naming an unread card, or correcting one, mends that record and rules the pile again. So does the
answer to a question about an unsure flip: see `doubts.py`.
"""

from copy import copy
from dataclasses import replace
from functools import partial

from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import NEVER, MatchTime
from slapref.core.observations import (
    CAMERA,
    Award,
    Back,
    Clear,
    Correction,
    Count,
    Dismiss,
    End,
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
from slapref.rules.turns import cards, corrections, doubts, outcomes, slaps
from slapref.rules.turns.outcomes import settle
from slapref.rules.turns.table import Reading, TurnsState, TurnsTable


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
        state.needed = run_timers(state, state.now)
    return state, calls + hand_over(state)


def finish(state: TurnsState) -> tuple[TurnsState, list[Call]]:
    """Decide whatever waits only on a timer, since nothing more will happen."""
    state = replace(state, table=copy(state.table))
    calls = drain(state, NEVER)
    run_timers(state, state.now)
    while due := [timer[0] for each in tables(state) for timer in outcomes.running_timers(each)]:
        run_timers(state, min(due) + 1)
    return state, calls + hand_over(state)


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


def drain(state: TurnsState, now: int) -> list[Call]:
    calls: list[Call] = []
    while state.queue:
        run_timers(state, state.queue[0].t)
        calls += hand_over(state)
        head = doubts.without_idle_rival(state.table, state.queue[0])
        if state.table.paused and isinstance(head, Flip | Slap):
            state.queue = state.queue[1:]
            continue
        step_back, made = corrections.step_from(state, head), judge_with_doubts(state, head, now)
        if made is None:
            break
        calls += made + hand_over(state)
        corrections.remember(state, step_back)
    return calls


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
    if (state.readings or doubts.is_unsure(head)) and not isinstance(head, Named | Mend | Undo):
        if (tried := try_readings(state, head, now)) is None:
            return None if state.queue[0] is head else calls  # a card may have overtaken it
        if isinstance(head, Award) or doubts.agree(tried):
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
    forget_won_pile(state)
    if isinstance(head, Slap):
        return calls if judge_slap(state, head, now) else None
    state.queue = state.queue[1:]
    if isinstance(head, Named | Mend):
        calls += put_right(state, head)
    elif isinstance(head, Undo):
        corrections.undo(state, head.t)
    else:
        state.since = (*state.since, head)
        apply(table, head)
    return calls


def forget_won_pile(state: TurnsState) -> None:
    if state.table.won and state.since:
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
    forget_won_pile(state)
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
            queued, Named | Undo | Mend | Correction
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


def put_right(state: TurnsState, news: Named | Mend) -> list[Call]:
    """Rule the present pile again with a card put right, and return the calls that are new."""
    before, since = copy(state.before), sorted(state.since, key=lambda o: o.t)
    if isinstance(news, Mend):
        news = replace(news, depth=news.depth + doubts.flips_after_stop(state))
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
    calls = rule_again(state, before, since, news.t)
    return [replace(call, turn=state.table.turn) for call in told] + calls


def rule_again(
    state: TurnsState, before: TurnsTable, since: list[Observation], t: MatchTime
) -> list[Call]:
    """Rule the present pile from another history, and return the calls that are new."""
    was_asking = state.table.asks_about_flip
    if was_asking and state.table.stopped_since is not None:  # the new history lacks that stop
        before.stopped_for += t - state.table.stopped_since
    again = TurnsState(table=copy(before), before=before, queue=tuple(since))
    calls = drain(again, NEVER)
    run_timers(again, t)
    settle(again.table, t)
    calls += hand_over(again)
    made = {(call.t, call.kind, call.player) for call in state.said}
    made -= {(call.t, call.kind, call.player) for call in calls[-1:] if again.table.over}
    state.table, state.before, state.since = again.table, again.before, again.since
    state.said, state.readings = again.said, again.readings
    question = again.table.asked if again.table.question else None

    def is_new(call: Call) -> bool:
        if call is question and (was_asking or call.depth):
            return True
        return call.depth is None and (call.t, call.kind, call.player) not in made

    return list(filter(is_new, calls))
