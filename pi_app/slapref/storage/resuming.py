"""Finds a match that was cut short, and rules it up to where it stopped."""

from dataclasses import dataclass

from slapref.core.errors import BadInputError
from slapref.core.log import logged
from slapref.notation.script import parse_script
from slapref.referee.referee import MatchState
from slapref.storage import journal
from slapref.storage.journal import Record, Seating
from slapref.storage.snapshot import Snapshot


@dataclass(frozen=True)
class Resumable:
    stored: Record
    seating: Seating
    state: MatchState
    snapshot: Snapshot


def resumable(stored: Record) -> Resumable | None:
    """Rule a stored match again; None if no card had been played."""
    snapshot = Snapshot(stored.path, parse_script(stored.header, stored.path).deal)
    state, rest = snapshot.load(stored.bodies("seen"))
    for seen in parse_script([*stored.header, *rest], stored.path).observations:
        state, _ = state.after(seen)
    if state.card_at is None:
        return None
    return Resumable(stored, Seating(**stored.table), state, snapshot)


def unfinished(simulated: bool) -> Resumable | None:
    """The last match, if it was cut short."""
    if not (matches := journal.stored_matches()):
        return None
    with logged(BadInputError, ValueError):
        stored = journal.read_record(matches[max(matches)])
        table = stored.table
        if stored.bodies("closed") or table.get("headless") or table.get("simulated") != simulated:
            return None
        if (match := resumable(stored)) and not match.state.rules.table.over:
            return match
    return None
