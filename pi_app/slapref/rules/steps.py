"""What both engines do around each observation: remember it, undo it, and mark what it overruled.

A step keeps the whole state before it, so an undo loses nothing that a later correction needs.
The table lists the calls that stand. Whatever leaves that list, for any reason, is overruled.
"""

from collections import Counter
from copy import copy
from dataclasses import replace

from slapref.core import observations as seen
from slapref.core.calls import RULINGS, Call, Kind
from slapref.core.clock import MatchTime
from slapref.core.observations import Observation
from slapref.rules.race import call_margin
from slapref.rules.state import UNDOS, Rewind, State, Step, Table

NOTHING = "nothing"
UNDONE = {seen.Slap: "slap", seen.Award: "award", seen.Overrule: "award"} | dict.fromkeys(
    (seen.Flip, seen.Play, seen.Spit), "flip"
)


def step_from(state: State[Table], observation: Observation) -> Step:
    """The step that would take back an observation which is about to be judged."""
    table = copy(state.table)
    table.calls = ()
    return Step(observation, replace(state, table=table, queue=(), steps=()))


def remember(state: State[Table], step: Step) -> None:
    state.steps = (*state.steps[1 - UNDOS :], step)


def has_corrected(observation: Observation, calls: list[Call]) -> bool:
    """Whether the calls say that something was put right. A pause puts nothing right."""
    made = any(call.kind == Kind.CORRECTION and call.reason != NOTHING for call in calls)
    return made and not isinstance(observation, seen.Pause | seen.Resume)


def rewind_of(table: Table, t: MatchTime) -> Rewind:
    return Rewind(
        t, t, table.last_slaps, table.paused, table.blind, table.stopped_since, table.stopped_for
    )


def undo(state: State[Table], t: MatchTime) -> Rewind | None:
    """Go back to before the last step, and return what the table must catch up with."""
    now = state.table
    if not state.steps:
        now.say(Call(t, Kind.UNDO, NOTHING))
        return None
    call_margin(now)
    last, undone = state.steps[-1], state.steps[-1].observation
    kept = {"queue": state.queue, "now": state.now, "steps": state.steps[:-1]}
    kept["tie_windows"] = state.tie_windows
    vars(state).update(vars(last.before), **kept, table=copy(last.before.table))
    table, what = state.table, UNDONE.get(type(undone), "correction")
    table.calls = now.calls
    table.say(Call(t, Kind.UNDO, what, getattr(undone, "player", None), turn=table.on_turn))
    return replace(rewind_of(now, t), t=undone.t, cleared=last.cleared)


def marked(calls: list[Call], was: Table, now: Table) -> list[Call]:
    """One observation's calls, the first of which names those that it overruled or restored."""
    first = next((call for call in calls if call.kind != Kind.MARGIN), None)
    if not first or now.standing is was.standing:
        return calls
    since = max(was.standing_since, now.standing_since)
    stood, stand = (Counter(c.key for c in t.standing if c.t > since) for t in (was, now))
    made = Counter(call.key for call in calls if call.kind in RULINGS)
    overrules = tuple(((stood + made - stand) & stood).elements())
    restores = tuple((stand - stood - made).elements())
    return [
        replace(call, overrules=overrules, restores=restores) if call is first else call
        for call in calls
    ]
