"""Finds a match that was cut short, and rules it up to where it stopped.

A snapshot of its state saves ruling all but the end. It is only a short cut: one that is missing,
damaged, or made from other lines or by other rules is passed over, and the whole journal is ruled.
"""

import hashlib
import io
import pickle
import struct
import sys
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, is_dataclass
from enum import Enum
from pathlib import Path

from slapref import __version__
from slapref.core.clock import MatchTime
from slapref.core.errors import BadInputError
from slapref.core.log import logged
from slapref.core.observations import Join, Seat
from slapref.notation import script
from slapref.referee.referee import MatchState
from slapref.rules.game import Deal
from slapref.storage import journal
from slapref.storage.journal import Journal, Seating, StoredMatch
from slapref.storage.versions import DECIDE_CALLS, rules_hash

EVERY = 100  # observations
HEAD = struct.Struct("<II32s")  # lines so far, the length of the state, and the hash of both


class StatePickler(pickle.Pickler):
    def persistent_id(self, value: object) -> tuple[str, ...] | None:
        return value.players if type(value) is Deal else None


class StateUnpickler(pickle.Unpickler):
    """An unpickler that makes nothing but the rules' own values."""

    deal: Deal

    def persistent_load(self, players: tuple[str, ...]) -> Deal:
        deal = self.deal
        for seat, name in enumerate(players):  # some may have joined since
            deal = deal.after(Join(MatchTime(0), Seat(seat), name))
        return deal

    def find_class(self, module: str, name: str) -> type:
        found = getattr(sys.modules.get(module), name, None)
        ours = module.startswith(tuple(each.__name__ for each in DECIDE_CALLS))
        defined = ours and isinstance(found, type) and found.__module__ == module
        if defined and isinstance(found, type) and (issubclass(found, Enum) or is_dataclass(found)):
            return found
        raise pickle.UnpicklingError(name)


class Snapshot:
    def __init__(self, match: Path, deal: Deal) -> None:
        self._path, self._deal = match.with_suffix(".bookmark"), deal
        self._hash = hashlib.sha256(f"{__version__} {rules_hash()}".encode())
        self._hash.update(text(script.header_lines(deal)))
        self._lines = self._saved = 0

    def follow(self, lines: Sequence[str], state: MatchState) -> None:
        """Take the journal's new lines and the state that they led to, and now and then save it."""
        self._hash.update(text(lines))
        self._lines += len(lines)
        if self._lines - self._saved < EVERY:
            return
        self._saved, written = self._lines, io.BytesIO()
        StatePickler(written, 5).dump(state)
        body = written.getvalue()
        # In place, since truncating or replacing a file can wait for the disk.
        with logged(OSError):
            self._path.touch()
            with self._path.open("r+b") as file:
                file.write(HEAD.pack(self._lines, len(body), self._digest(body)) + body)

    def load(self, lines: Sequence[str]) -> tuple[MatchState, Sequence[str]]:
        """Return the latest state that is known from these stored lines, and the lines after it."""
        state = MatchState.dealt(self._deal)
        if self._path.exists():
            # What the hash covers was written by this very code, so only reading can fail.
            with logged(OSError, struct.error, pickle.UnpicklingError):
                data = self._path.read_bytes()
                count, length, digest = HEAD.unpack_from(data)
                body = data[HEAD.size :][:length]
                if digest == self._digest(text(lines[:count]) + body):
                    reader = StateUnpickler(io.BytesIO(body))
                    reader.deal = self._deal
                    state, self._saved = reader.load(), count
        self._hash.update(text(lines))
        self._lines = len(lines)
        return state, lines[self._saved :]

    def discard(self) -> None:
        with logged(OSError):
            self._path.unlink(missing_ok=True)

    def _digest(self, more: bytes) -> bytes:
        digest = self._hash.copy()
        digest.update(more)
        return digest.digest()


def text(lines: Sequence[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


@dataclass(frozen=True)
class Resumable:
    stored: StoredMatch
    seating: Seating
    state: MatchState
    snapshot: Snapshot


def resumable(stored: StoredMatch) -> Resumable | None:
    """Rule a stored match again; None if no card had been played."""
    snapshot = Snapshot(stored.path, stored.deal)
    state, rest = snapshot.load(stored.bodies("seen"))
    lines = enumerate(map(script.words_of, rest), len(stored.header) + 1)
    for seen in script.parse_timed(lines, state.rules.table.deal, stored.path):
        state, _ = state.after(seen)
    if state.card_at is None:
        return None
    return Resumable(stored, Seating(**stored.table), state, snapshot)


def decline(match: Resumable, warn: Callable[[str], None]) -> None:
    """Close a match for good, so that it is not offered again."""
    with (
        logged(BadInputError),
        closing(Journal(match.stored.deal, match.seating, warn, match.stored)) as reopened,
    ):
        reopened.note("closed")
    match.snapshot.discard()


def unfinished(simulated: bool) -> Resumable | None:
    """The last match, if it was cut short."""
    if not (matches := journal.stored_matches()):
        return None
    with logged(BadInputError, ValueError):
        stored = journal.read_match(matches[max(matches)])
        table = stored.table
        replayed = table.get("headless") or table.get("recorded")
        if stored.bodies("closed") or replayed or table.get("simulated") != simulated:
            return None
        if (match := resumable(stored)) and not match.state.rules.table.over:
            return match
    return None
