"""Taking back the last flip, slap, award or correction."""

from copy import copy
from dataclasses import replace

from slapref.core.calls import Call, Kind
from slapref.core.clock import MatchTime
from slapref.core.observations import Award, Clear, Correction, Flip, Mend, Observation, Slap
from slapref.rules.race import call_margin
from slapref.rules.state import UNDOS
from slapref.rules.turns import cards
from slapref.rules.turns.outcomes import settle
from slapref.rules.turns.table import State, Step, Table


def remember(state: State, seen: Observation, earlier: Table) -> None:
    moved = (state.table.hands, state.table.pile, state.table.turn) != (
        earlier.hands,
        earlier.pile,
        earlier.turn,
    )
    if moved and isinstance(seen, Flip | Slap | Award | Mend | Correction):
        state.steps = (*state.steps[1 - UNDOS :], Step(seen, earlier))
    elif isinstance(seen, Clear):  # what lay in that pile cannot be laid out again
        state.steps = tuple(replace(last, cleared=True) for last in state.steps[-1:])


def undo(state: State, t: MatchTime) -> None:
    now = state.table
    if not state.steps:
        now.say(Call(t, Kind.UNDO, "nothing"))
        return
    call_margin(now)
    last, state.steps = state.steps[-1], state.steps[:-1]
    table = state.table = copy(last.before)
    table.calls, table.finish = now.calls, None
    table.last_slaps, table.blind, table.paused = now.last_slaps, now.blind, now.paused
    table.stopped_since, table.stopped_for = now.stopped_since, now.stopped_for
    if table.race:  # it starts afresh, or it would run out at once
        table.race = replace(table.race, t=t)
    what = (
        "correction" if isinstance(last.observation, Mend | Correction) else last.observation.verb
    )
    table.say(Call(t, Kind.UNDO, what, getattr(last.observation, "player", None), turn=table.turn))
    if table.over:  # so that its winner is called again
        table.over, table.winner = False, None
    elif last.cleared:
        table.paused = False
        cards.pick_up(table, t)
        table.paused = now.paused
    settle(table, t)
    # What was taken back must not be ruled again.
    state.before, state.since, state.said = copy(table), (), ()
    state.before.calls = ()
