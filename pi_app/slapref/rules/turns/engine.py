"""The rules as one pure function: `step(state, observation)` gives a new state and the calls.

Observations come in time order, and wait in a queue behind any slap that must look ahead
(`racing.py`). `Wait` only moves time on: it changes when a call is made, never what the call is.

A mistake is put right by an edit of the pile's history, which is then ruled again (`ruling.py`).
The edit may be a player's (`edits.py`), the answer about an unsure flip (`doubts.py`), or the
referee's own (`healing.py`). An undo goes back to the state before the last step, history and all.
"""

from copy import copy
from dataclasses import replace

from slapref.core import observations as seen
from slapref.core.calls import RULINGS, Call, Healed, Kind
from slapref.core.clock import NEVER, MatchTime
from slapref.core.observations import Observation
from slapref.rules import steps
from slapref.rules.game import Deal
from slapref.rules.state import LastSlap, Step
from slapref.rules.turns import corrections, doubts, edits, healing, outcomes, seating, silence
from slapref.rules.turns.ruling import hand_over, rule_again, rule_head, run_timers, tables
from slapref.rules.turns.table import TurnsState, TurnsTable

MOST_HEALINGS = 3  # for one flip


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
    if (deal := state.table.deal.after(observation)) is not state.table.deal:
        state = seating.with_seat(state, deal)
    state = state.given(observation)
    calls = drain(state, state.now)
    if not state.queue:
        state.needed = min(run_timers(state, state.now), silence.needed(state))
    return state, calls + hand_over(state)


def finish(state: TurnsState) -> tuple[TurnsState, list[Call]]:
    """Decide whatever waits only on a timer, since nothing more will happen."""
    state = replace(state, table=copy(state.table))
    calls = drain(state, NEVER)
    run_timers(state, state.now)
    while due := [timer[0] for each in tables(state) for timer in outcomes.running_timers(each)]:
        run_timers(state, min(due) + 1)
    return state, calls + hand_over(state)


def drain(state: TurnsState, now: int) -> list[Call]:
    calls: list[Call] = []
    while True:
        if (due := silence.due(state)) < (state.queue[0].t if state.queue else state.now):
            state.queue = (silence.Silence(MatchTime(due)), *state.queue)
        if not state.queue:
            return calls
        head = state.queue[0]
        run_timers(state, head.t)
        calls += hand_over(state)
        back = steps.step_from(state, head)
        if (made := take(state, head, now)) is None:
            return calls
        calls += steps.marked(made, back.before.table, state.table)
        remember(state, back, made)
        silence.follow(state, back, made)


def take(state: TurnsState, head: Observation, now: int) -> list[Call] | None:
    """Deal with the head of the queue, and return its calls. None if it must wait."""
    if isinstance(head, seen.Undo):
        return undo(state, head.t)
    if isinstance(head, seen.Named | seen.Mend):
        state.queue = state.queue[1:]
        return put_right(state, head)
    if isinstance(head, seen.Correction | seen.Overrule):
        return correct(state, head, now)
    if isinstance(head, seen.Flip | silence.Silence) and state.table.deal.settings.heal:
        return heal(state, head, now)
    return rule_head(state, now)


def undo(state: TurnsState, t: MatchTime) -> list[Call]:
    state.queue = state.queue[1:]
    if not (rewind := steps.undo(state, t)):
        return hand_over(state)
    if rewind.cleared:
        doubts.forget(state)
    # A card may have overtaken the slap that is undone.
    latest = max(each.t for each in (*state.since, rewind))
    state.queue = (replace(rewind, t=latest), *state.queue)
    return hand_over(state) + (rule_head(state, NEVER) or [])


def correct(state: TurnsState, correction: Observation, now: int) -> list[Call]:
    """Make a correction that holds from now on."""
    ending, since = state.table.latest(Kind.WINNER), state.since
    state.queue = (corrections.pinned(state.table, correction), *state.queue[1:])
    calls = rule_head(state, now) or []
    if not calls or calls[0].reason == steps.NOTHING:
        state.since = since  # or it might fit once the pile is ruled again
    elif ending and not state.table.over:  # what was played after the end never counted
        played = seen.Flip | seen.Slap | seen.Clear
        state.since = tuple(o for o in state.since if o.t <= ending.t or not isinstance(o, played))
    return calls


def put_right(state: TurnsState, news: seen.Named | seen.Mend) -> list[Call]:
    """Rule the present pile again with a card put right, and return the calls that are new."""
    before, since = copy(state.before), sorted(state.since, key=lambda o: o.t)
    if isinstance(news, seen.Mend):
        news = replace(news, depth=news.depth + doubts.flips_after_stop(state))
    mended = not (state.table.over or state.table.won) and (
        edits.name_unread(before, since, news.card)
        if isinstance(news, seen.Named)
        else edits.mend(before, since, news)
    )
    if isinstance(news, seen.Mend) and not state.table.over:
        state.table.say(Call(news.t, Kind.CORRECTION, news.verb if mended else steps.NOTHING))
    told = hand_over(state)
    if not mended:
        return told
    calls = rule_again(state, before, since, news.t)
    return [replace(call, turn=state.table.turn) for call in told] + calls


def heal(state: TurnsState, head: Observation, now: int) -> list[Call]:
    """Edit the history until it explains a flip or a silence, and then judge what is left."""
    calls: list[Call] = []
    news: Observation | None = head
    state.queue = state.queue[1:]
    for _ in range(MOST_HEALINGS):
        if isinstance(news, silence.Silence):
            found, news = silence.healing_for(state, news.t)
        elif isinstance(news, seen.Flip) and (found := healing.healing_for(state, news)):
            if found.reason == Healed.TAKER and news.player is None:  # it is their lead
                news = replace(news, player=found.player)
            news = news if found.flip_counts else None
        else:
            break
        if found:
            won = state.table.latest(Kind.WINNER)
            made = [c for c in rule_again(state, found.before, found.since, head.t) if c != won]
            asked = state.table.asked if state.table.question and not news else None
            state.table.say(Call(head.t, Kind.HEAL, found.reason, found.player))
            calls += hand_over(state)
            calls += [call for call in made if call.kind in RULINGS or call is asked]
    if not news:
        return calls
    state.queue = (news, *state.queue)
    return calls + (rule_head(state, now) or [])


def remember(state: TurnsState, step: Step, calls: list[Call]) -> None:
    """Keep a step for undo, if it changed the game."""
    judged, was, now = step.observation, step.before.table, state.table
    assert isinstance(was, TurnsTable)
    if isinstance(judged, seen.Clear):  # what lay in that pile cannot be laid out again
        state.steps = tuple(replace(last, cleared=True) for last in state.steps[-1:])
        return
    moved = (now.hands, now.pile, now.turn) != (was.hands, was.pile, was.turn)
    answered = was.asks_about_flip and (now.asked != was.asked or not now.question)
    healed = any(call.kind == Kind.HEAL for call in calls)
    deeds = seen.Flip | seen.Slap | seen.Award | seen.Overrule | seen.Named | silence.Silence
    changed = isinstance(judged, deeds) and (moved or answered or healed)
    if changed or steps.has_corrected(judged, calls):
        steps.remember(state, step)
