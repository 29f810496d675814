"""A match's state at a recent point, so that resuming rules only what came after.

It is only a short cut. One that is missing, damaged, or made from other lines or by other rules is
passed over, and the whole journal is ruled again.
"""

import hashlib
import io
import pickle
import struct
import sys
from collections.abc import Sequence
from dataclasses import is_dataclass
from enum import Enum
from pathlib import Path

from slapref import __version__
from slapref.core.log import logged
from slapref.notation import script
from slapref.referee.referee import MatchState
from slapref.rules.game import Deal
from slapref.storage.versions import DECIDE_CALLS, rules_hash

EVERY = 100  # observations
HEAD = struct.Struct("<II32s")  # lines so far, the length of the state, and the hash of both


class Writer(pickle.Pickler):
    def persistent_id(self, value: object) -> str | None:
        return "deal" if type(value) is Deal else None


class Reader(pickle.Unpickler):
    """An unpickler that makes nothing but the rules' own values."""

    deal: Deal

    def persistent_load(self, _: object) -> Deal:
        return self.deal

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
        Writer(written, 5).dump(state)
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
                    reader = Reader(io.BytesIO(body))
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
