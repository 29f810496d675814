"""Slam as one pure function: `step(state, observation)` gives a new state and the calls.

A card is judged at once. A slam waits at the head of a queue, with all that follows it, until no
rival can tie or beat it. A slam that comes too soon is remembered, and goes back to the head of the
queue if a layout proves to have been empty.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import replace

from slapref.core import observations as seen
from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import NEVER, MatchTime
from slapref.core.observations import Observation, Slap
from slapref.rules import race, steps
from slapref.rules.game import Deal
from slapref.rules.slam import cards, corrections, healing, slams
from slapref.rules.slam.table import ABOUT_THE_RACE, SlamState, SlamTable
from slapref.rules.state import LastSlap, Step

Timer = tuple[int, Callable[[SlamTable, MatchTime], None]]
IN_PLAY = (seen.Play, seen.Spit, seen.TakeBack, seen.Clear, seen.Stuck, seen.MustPlay)
AFTER_THE_END = seen.Count | seen.Recount | seen.Give | seen.Award


def begin(deal: Deal) -> SlamState:
    table = SlamTable(deal=deal, last_slaps=(LastSlap(),) * len(deal.players), round=1)
    table.lay_out(deal.hands)
    return SlamState(table=table)


def step(state: SlamState, observation: Observation) -> tuple[SlamState, list[Call]]:
    state = state.given(observation)
    return state, drain(state, state.now)


def finish(state: SlamState) -> tuple[SlamState, list[Call]]:
    """Decide whatever waits only on a timer, since nothing more will happen."""
    state = replace(state, table=copy(state.table))
    return state, drain(state, NEVER)


def next_timer(table: SlamTable) -> Timer | None:
    timers: list[Timer] = []
    if table.finish:
        timers.append((table.finish.t + race.MARGIN_WINDOW, lambda at, _: race.call_margin(at)))
    if table.race and table.is_slammed and not table.paused and table.question != Topic.CROSSTALK:
        timers.append((table.race.slammed_at + table.deal.settings.race, slams.share_out))
    return min(timers, key=lambda timer: timer[0], default=None)


def run_until(table: SlamTable, t: int) -> int:
    """Fire the timers that are due before `t`, and return when the next is."""
    while (timer := next_timer(table)) and timer[0] < t:
        timer[1](table, MatchTime(timer[0]))
    return timer[0] if timer else NEVER


def drain(state: SlamState, now: int) -> list[Call]:
    calls: list[Call] = []
    while state.queue:
        head = state.queue[0]
        run_until(state.table, head.t)
        calls += hand_over(state.table)
        back = steps.step_from(state, head)
        if not take(state, head, now):
            break
        table = state.table
        if table.race and table.early:
            table.rested_until = table.early[-1].t
            state.queue, table.early = table.early + state.queue, ()
        made = hand_over(table)
        calls += steps.marked(made, back.before.table, table)
        if is_step(state, back, made):
            steps.remember(state, back)
    if not state.queue:
        state.needed = run_until(state.table, now)
    return calls + hand_over(state.table)


def hand_over(table: SlamTable) -> list[Call]:
    calls, table.calls = table.calls, ()
    return list(calls)


def take(state: SlamState, head: Observation, now: int) -> bool:
    """Deal with the head of the queue, unless it must wait. Return whether it was."""
    if isinstance(head, Slap):
        return judge_slam(state, head, now)
    state.queue = state.queue[1:]
    if isinstance(head, seen.Undo):
        undo(state, head.t)
    elif not state.table.paused or not isinstance(head, IN_PLAY) or fits(state.table, head):
        apply(state, head)
    return True


def is_step(state: SlamState, step: Step, calls: list[Call]) -> bool:
    """Whether what was just judged changed the game, and is no part of the step before."""
    judged, was, now = step.observation, step.before.table, state.table
    assert isinstance(was, SlamTable)
    last = state.steps[-1].observation if state.steps else None
    # A slam that waited for an answer counts as part of that answer.
    waited = isinstance(judged, Slap) and isinstance(last, seen.Out) and judged.t < last.t
    if isinstance(judged, seen.Undo) or waited:
        return False
    moved = (now.hands, now.piles, now.over) != (was.hands, was.piles, was.over)
    return moved or steps.has_corrected(judged, calls)


def fits(table: SlamTable, card: Observation) -> bool:
    """Whether it is a card that fits, which counts even in a pause: it was on its way."""
    return isinstance(card, seen.Play) and bool(card.card and table.fits(card.card, card.pile))


def judge_slam(state: SlamState, slap: Slap, now: int) -> bool:
    """Judge the slam at the head of the queue, unless it must wait. Return whether it was."""
    table = state.table
    counts = not table.paused and race.is_rested(table, slap)
    pile = slams.target(table, slap) if counts and not table.over else None
    if pile is None:
        if counts:
            race.note_runner_up(table, slap)
        if counts and not table.over:
            slams.note_void(table, slap)
        race.restart_rest(table, slap)
        state.queue = state.queue[1:]
        return True
    assert table.race
    result = race.decide(
        state, now, lambda rival: slams.target(table, rival) == pile, slams.needs_shout(table),
        wins_ties=table.race.gone_out,
    )  # fmt: skip
    if not result:
        return False
    race.note_runner_up(table, slap)
    slams.end_race(table, result, pile)
    for slam in result.level:  # the others go on to race for the next pile
        race.restart_rest(table, slam, raced=True)
    state.queue = tuple(o for o in state.queue if all(o is not slam for slam in result.level))
    return True


def apply(state: SlamState, observation: Observation) -> None:
    table, t = state.table, observation.t
    if table.deal.settings.heal:
        healing.heal(table, observation)
    if table.over and not isinstance(observation, AFTER_THE_END):
        return
    match observation:
        case seen.Correction():
            corrections.correct(table, observation)
        case seen.Award():
            state.table = corrections.awarded(table, observation)
        case seen.Spit():
            if table.race and table.question in ABOUT_THE_RACE:
                move_on(table, t)
            if not table.over:
                cards.spit(table, observation)
        case seen.Play():
            cards.play(table, observation)
        case seen.TakeBack(pile=pile) if not table.is_slammed:
            cards.take_back(table, t, pile)
        case seen.Named(card=card) if not table.is_slammed:
            cards.name_unread(table, t, card)
        case seen.Stuck():
            cards.count_to_three(table, t)
        case seen.MustPlay(player=player, card=card) if not table.race:
            table.say(Call(t, Kind.MUST_PLAY, "can-play", player, card=card))
        case seen.Clear(pile=pile) if (picker := cards.chooser(table)) is not None:
            slams.claim(table, t, picker, pile, slams.SLAM)
        case seen.Clear(pile=pile) if table.piles[pile].cards and not table.is_slammed:
            topic = Topic.TAKEN if table.race else Topic.WHO_OUT
            if table.question != topic:
                table.ask(t, topic)
        case seen.Doubt():
            table.doubt = True
        case seen.NotOut() if table.race and not table.is_slammed:
            cards.withdraw_out(table, t)
        case seen.MaybeOut() if not table.race and not table.laying_out:
            if table.question != Topic.WHO_OUT:
                table.ask(t, Topic.WHO_OUT)
        case seen.Shout() if table.race:
            table.race = replace(table.race, shouted=True)
        case seen.Timeout():
            table.doubt |= observation.source == seen.CAMERA and not table.laying_out
            table.report(observation)
        case seen.Fault():
            table.report(observation)
    if state.table.race and state.table.question == Topic.TAKEN:  # a pad answers that
        state.table.race = replace(state.table.race, shouted=True)


def move_on(table: SlamTable, t: MatchTime) -> None:
    """End a round whose question went unanswered. Whoever went out had first pick."""
    assert table.race
    table.doubt, waiting = True, slams.unserved(table)
    first = next((seat for seat in waiting if seat == table.race.gone_out), waiting[0])
    slams.claim(table, t, first, slams.unclaimed(table)[0], "arbiter")
    if table.race:
        slams.share_out(table, t)


def undo(state: SlamState, t: MatchTime) -> None:
    if not (rewind := steps.undo(state, t)):
        return
    table = state.table
    table.catch_up(rewind)
    table.restart_race(t)
    if table.over:  # so that its winner is called again
        best = [] if table.winner is None else [table.winner]
        table.end(t, best, "fewest-cards" if all(table.hands) else "no-cards")
