"""Slam as one pure function: `step(state, observation)` gives a new state and the calls.

A card is judged at once. A slam waits at the head of a queue, with all that follows it, until no
rival can tie or beat it. A slam that comes too soon is remembered, and goes back to the head of the
queue if a layout proves to have been empty.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace

from slapref.core import observations as seen
from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import NEVER
from slapref.core.observations import Observation, Slap
from slapref.rules.deal import Deal
from slapref.rules.slam import cards, corrections, slams
from slapref.rules.slam.table import Table
from slapref.rules.turns.slaps import MARGIN_WINDOW, SHOUT_WINDOW
from slapref.rules.turns.undo import UNDOS

Timer = tuple[int, Callable[[Table, int], None]]
IN_PLAY = (Slap, seen.Play, seen.Spit, seen.TakeBack, seen.Clear, seen.Stuck, seen.MustPlay)


@dataclass
class State:
    table: Table
    last_slaps: tuple[int, ...]
    queue: tuple[Observation, ...] = ()
    steps: tuple[tuple[Observation, Table], ...] = ()  # what can be undone, and the table before
    now: int = 0
    needed: int = NEVER

    @property
    def waiting(self) -> tuple[int, int]:
        """When the next call arose, and the moment that time must pass for it to be made."""
        if self.queue:
            return self.queue[0].t, self.needed
        timer = next_timer(self.table)
        return (timer[0], timer[0]) if timer else (NEVER, NEVER)


def begin(deal: Deal) -> State:
    table = Table(deal, round=1)
    table.lay_out(deal.hands)
    return State(table, (-NEVER,) * len(deal.players))


def step(state: State, observation: Observation) -> tuple[State, list[Call]]:
    state = replace(state, table=copy(state.table), now=max(state.now, observation.t))
    counts = not isinstance(observation, seen.Wait)
    if isinstance(observation, Slap):
        slaps, player = list(state.last_slaps), observation.player
        counts = observation.t - slaps[player] >= state.table.deal.settings.rest
        slaps[player] = observation.t
        state.last_slaps = tuple(slaps)
    state.queue += (observation,) * counts
    return state, drain(state, state.now)


def finish(state: State) -> tuple[State, list[Call]]:
    """Nothing more will happen: decide whatever waits only on a timer."""
    state = replace(state, table=copy(state.table))
    return state, drain(state, NEVER)


def next_timer(table: Table) -> Timer | None:
    timers: list[Timer] = []
    if table.finish:
        timers.append((table.finish.t + MARGIN_WINDOW, lambda at, _: slams.close_finish(at, None)))
    if table.race and table.is_slammed and not table.paused:
        timers.append((table.race.slammed_at + table.deal.settings.race, slams.share_out))
    return min(timers, key=lambda timer: timer[0], default=None)


def run_until(table: Table, t: int) -> None:
    while (timer := next_timer(table)) and timer[0] < t:
        timer[1](table, timer[0])


def drain(state: State, now: int) -> list[Call]:
    while state.queue:
        head = state.queue[0]
        run_until(state.table, head.t)
        earlier = replace(state.table, calls=())
        if state.table.paused and isinstance(head, IN_PLAY) and not fits(state.table, head):
            state.queue = state.queue[1:]
        elif isinstance(head, Slap):
            if not judge_slam(state, head, now):
                break
        elif isinstance(head, seen.Undo):
            state.queue = state.queue[1:]
            undo(state, head.t)
            continue
        else:
            state.queue = state.queue[1:]
            apply(state, head)
        table = state.table
        if table.race and table.early:
            state.queue, table.early = table.early + state.queue, ()
        if (table.hands, table.piles, table.over) != (earlier.hands, earlier.piles, earlier.over):
            state.steps = (*state.steps[1 - UNDOS :], (head, earlier))
    if not state.queue:
        run_until(state.table, now)
    calls, state.table.calls = state.table.calls, ()
    return list(calls)


def fits(table: Table, card: Observation) -> bool:
    """A card that was on its way when the pause came still lands, and play goes on from it."""
    return isinstance(card, seen.Play) and bool(card.card and table.fits(card.card, card.pile))


def judge_slam(state: State, slap: Slap, now: int) -> bool:
    """False if it must wait for more time to pass."""
    table, ahead, deal = state.table, state.queue[1:], state.table.deal
    if table.over or slams.target(table, slap) is None:
        slams.note_margin(table, slap)
        state.queue = ahead
        if not table.over:
            slams.note_void(table, slap)
        return True
    window = (
        deal.settings.tie_window + max(deal.head_starts, default=0) - deal.head_start(slap.player)
    )
    shouted = any(isinstance(o, seen.Shout) and o.t <= slap.t + SHOUT_WINDOW for o in ahead)
    unheard = slams.needs_shout(table) and not shouted
    state.needed = slap.t + max(window, SHOUT_WINDOW * unheard)
    if now <= state.needed:
        return False
    slams.note_margin(table, slap)
    rivals = [o for o in ahead if isinstance(o, Slap) and o.t <= slap.t + window]
    used = slams.decide(table, slams.leaders(table, [slap, *rivals]), shouted)
    state.queue = tuple(o for o in state.queue if all(o is not slam for slam in used))
    return True


def apply(state: State, observation: Observation) -> None:
    table, t = state.table, observation.t
    if table.over and not isinstance(observation, seen.Count | seen.Give | seen.Award):
        return
    match observation:
        case seen.Correction():
            corrections.correct(table, observation)
        case seen.Award():
            state.table = corrections.awarded(table, observation)
        case seen.Spit():
            if table.race and table.question in (Topic.SHOUT, Topic.TAKEN):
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
        case seen.Clear(pile=pile) if table.piles[pile].cards and not table.is_slammed:
            topic = Topic.TAKEN if table.race else Topic.WHO_OUT
            if table.question != topic:
                table.ask(t, topic)
        case seen.Doubt():
            table.doubt = True
        case seen.Shout() if table.race:
            table.race = replace(table.race, shouted=True)
        case seen.Timeout():
            table.doubt |= observation.source == seen.CAMERA and not table.laying_out
            table.say(Call(t, Kind.TIMEOUT, observation.source))
        case seen.Fault():
            table.say(Call(t, Kind.PAD, observation.trouble, observation.player))
    if state.table.race and state.table.question == Topic.TAKEN:  # a pad answers that
        state.table.race = replace(state.table.race, shouted=True)


def move_on(table: Table, t: int) -> None:
    """The next round has begun with the question unanswered. Whoever went out had first pick."""
    assert table.race
    table.doubt = True
    slams.claim(table, t, table.race.gone_out or 0, slams.unclaimed(table)[0], "arbiter")
    if table.race:
        slams.share_out(table, t)


def undo(state: State, t: int) -> None:
    if not state.steps:
        state.table.say(Call(t, Kind.UNDO, "nothing"))
        return
    (undone, before), state.steps = state.steps[-1], state.steps[:-1]
    table = state.table = slams.rewound(state.table, before)
    if table.race and table.is_slammed:
        table.race = replace(table.race, slammed_at=t)
    kinds = {Slap: "slap", seen.Award: "award", seen.Play: "flip", seen.Spit: "flip"}
    what = kinds.get(type(undone), "correction")
    table.say(Call(t, Kind.UNDO, what, getattr(undone, "player", None)))
    if table.over:  # so that its winner is called again
        best = [] if table.winner is None else [table.winner]
        slams.end(table, t, best, "fewest-cards" if all(table.hands) else "no-cards")
