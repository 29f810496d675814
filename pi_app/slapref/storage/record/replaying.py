"""Rules a record's observations again, and compares each call and state where it was stored.

The journal is a run of batches: observations, then the calls that they led to, then the state.
"""

import json
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest

from slapref.core.calls import Call, Kind
from slapref.core.clock import NEVER, MatchTime
from slapref.core.observations import Observation, Pause, Wait
from slapref.notation import words
from slapref.rules.state import State, Table
from slapref.storage.record.archive import TooBigError, within
from slapref.storage.record.contents import Difference, Fields
from slapref.storage.record.played import Entry, Played

# No game comes near these. They stop a made-up record from keeping the rules busy for hours.
MOST_WAITING, MOST_ON_A_PILE, MOST_SITTINGS, MOST_SECONDS = 1_000, 5_000, 200, 20
WORDS = ("said", "question")


@dataclass
class Batch:
    seen: list[Observation] = field(default_factory=list)
    calls: list[Entry] = field(default_factory=list)
    state: Entry | None = None
    end: int = 1  # the number of its last entry
    resumed: bool = False  # it is the first of a sitting


def batches(played: Played) -> list[Batch]:
    found = [Batch()]
    for entry in played.entries:
        if entry.kind == "versions":
            found.append(Batch(resumed=True))
        if entry.kind not in ("seen", "call", "state"):
            continue
        if found[-1].state or (entry.kind == "seen" and found[-1].calls):
            found.append(Batch())
        batch = found[-1]
        batch.end = entry.number
        if entry.kind == "seen":
            batch.seen.append(played.seen[entry.number])
        elif entry.kind == "call":
            batch.calls.append(entry)
        else:
            batch.state = entry
    return found


def stepped(
    state: State[Table], seen: Iterable[Observation], until: float
) -> tuple[State[Table], list[Call]]:
    calls: list[Call] = []
    for observation in seen:
        state, made = state.table.deal.game.engine.step(state, observation)
        calls += made
        within(len(state.queue), MOST_WAITING, "observations in one race")
        within(len(getattr(state, "since", ())), MOST_ON_A_PILE, "observations on one pile")
        if time.process_time() > until:
            raise TooBigError(f"a record's limit is {MOST_SECONDS} seconds of ruling")
    return state, calls


def first_difference(played: Played) -> Difference | None:
    within(len(played.bodies("versions")), MOST_SITTINGS, "sittings")
    engine = played.deal.game.engine
    state, exact = engine.begin(played.deal), not played.other_rules
    until, stored = time.process_time() + MOST_SECONDS, batches(played)
    so_far: list[Observation] = []
    for batch, following in zip_longest(stored, stored[1:]):
        if batch.resumed:  # as the referee did: from the start, and in time order
            in_order = sorted(so_far, key=lambda seen: seen.t)
            state, _ = stepped(engine.begin(played.deal), in_order, until)
        so_far += batch.seen
        state, calls = stepped(state, batch.seen, until)
        difference = compare(batch, calls, state, exact)
        if difference and len(batch.calls) > len(calls) and may_have_stopped(batch, following):
            # Stopping decides whatever waited on a timer. Resuming goes on from before that.
            finished, last_calls = engine.finish(state)
            difference = compare(batch, calls + last_calls, finished, exact)
        elif difference and difference.what == "state" and may_have_stopped(batch, following):
            difference = compare(batch, calls, engine.finish(state)[0], exact) and difference
        if difference:
            return difference
    return None


def may_have_stopped(batch: Batch, following: Batch | None) -> bool:
    """Return whether a batch ends with a wait, and then the end or a resume, as a stop does."""
    last = not following or following.resumed or Pause in map(type, following.seen)
    return last and Wait in map(type, batch.seen[-1:])


def compare(batch: Batch, calls: list[Call], state: State[Table], exact: bool) -> Difference | None:
    as_stored = json.dumps([words.stored_call(call, state.table.deal) for call in calls])
    for entry, ruled in zip_longest(batch.calls, json.loads(as_stored)):
        if not entry:
            after = batch.state.number - 1 if batch.state else batch.end
            message = f"by entry {after} the rules make a call that is not stored: {gist(ruled)}"
            return Difference("call", message, after)
        if not ruled:
            message = f"entry {entry.number} is a call that the rules do not make"
            return Difference("call", f"{message}: {gist(entry.body)}", entry.number)
        if unlike := contrast(entry.body, ruled, exact):
            where = f"entry {entry.number}, the call at {entry.body['t']} s,"
            return Difference("call", f"{where} {unlike}", entry.number)
    due = any(call.kind != Kind.MARGIN for call in calls)
    if not batch.state:
        if due:
            return Difference("state", f"the state after entry {batch.end} is missing.", batch.end)
        return None
    number, body = batch.state.number, batch.state.body
    if not due:
        return Difference("state", f"entry {number} is a state that follows no call.", number)
    if all(contrast(body, words.state_fields(each.table), exact) for each in in_silence(state)):
        unlike = contrast(body, words.state_fields(state.table), exact)
        return Difference("state", f"entry {number}, a state, {unlike}", number)
    return None


def in_silence(state: State[Table]) -> Iterator[State[Table]]:
    """Yield each state that time's passing leads to without a call, and so without an entry."""
    yield state
    while state.now <= (needed := state.needed) < NEVER:
        state, calls = state.table.deal.game.engine.step(state, Wait(MatchTime(needed + 1)))
        if calls:
            return
        yield state


def contrast(stored: Fields, ruled: Mapping[str, object], exact: bool) -> str | None:
    """Say how stored fields differ. Unless `exact`, wording and newer fields are excused."""
    for name in {**ruled, **stored}:
        excused = not exact and (name in WORDS or name not in (*stored, "player"))
        if not excused and (name in stored, stored.get(name)) != (name in ruled, ruled.get(name)):
            has, give = (brief(each[name]) if name in each else "none" for each in (stored, ruled))
            return f"has {name[:40]} {has}, but the rules give {give}."
    return None


def gist(call: Fields) -> str:
    return brief({name: call[name] for name in ("t", "call", "player", "reason") if name in call})


def brief(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 160 else f"{text[:160]}..."
