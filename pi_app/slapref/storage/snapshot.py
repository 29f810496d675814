"""The rules' state at a recent point of a long match, so that resuming rules only what came after.

It is only a short cut. One that is missing, damaged, or made from other lines or by other rules is
passed over, and the whole journal is ruled again.
"""

import hashlib
import io
import pickle
import struct
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import is_dataclass
from enum import Enum
from importlib import import_module
from pathlib import Path
from typing import Any

from slapref import __version__, rules
from slapref.core import observations
from slapref.core.observations import Observation
from slapref.notation import script
from slapref.notation.verbs import line_for
from slapref.rules import rulebook
from slapref.rules.deal import Deal
from slapref.rules.rulebook import State
from slapref.storage.versions import rules_hash

EVERY = 100  # observations
HOMES = (rules.__name__, observations.__name__)
HEAD = struct.Struct("<II32s")  # lines so far, the length of the state, and the seal on both


class Writer(pickle.Pickler):
    def persistent_id(self, value: object) -> str | None:
        return "deal" if type(value) is Deal else None


class Reader(pickle.Unpickler):
    """It makes nothing but the rules' own values."""

    deal: Deal

    def persistent_load(self, _: object) -> Deal:
        return self.deal

    def find_class(self, module: str, name: str) -> Any:
        found: Any = module.startswith(HOMES) and getattr(import_module(module), name)
        if found.__module__ != module or not (issubclass(found, Enum) or is_dataclass(found)):
            raise pickle.UnpicklingError(name)
        return found


class Bookmark:
    def __init__(self, match: Path, deal: Deal) -> None:
        self._path, self._deal = match.with_suffix(".bookmark"), deal
        self._told = hashlib.sha256(f"{__version__} {rules_hash()}".encode())
        self._told.update(text(script.header_lines(deal)))
        self._lines = self._kept = 0

    def follow(self, judged: Sequence[Observation]) -> None:
        self._add([line_for(seen, self._deal) for seen in judged])

    def keep(self, state: State) -> None:
        """Now and then. It must be what all the observations so far have led to."""
        if self._lines - self._kept < EVERY:
            return
        self._kept, written = self._lines, io.BytesIO()
        Writer(written, 5).dump(state)
        body = written.getvalue()
        # In place, since truncating or replacing a file can wait for the disk.
        with suppress(OSError):
            self._path.touch()
            with self._path.open("r+b") as file:
                file.write(HEAD.pack(self._lines, len(body), self._seal(body)) + body)

    def open(self, lines: Sequence[str]) -> tuple[State, Sequence[str]]:
        """The latest state that is known from these stored lines, and the lines after it."""
        state, count = rulebook.begin(self._deal), 0
        # What the seal covers was written by this very code, so only reading the file can fail.
        with suppress(OSError, struct.error):
            data = self._path.read_bytes()
            marked, length, seal = HEAD.unpack_from(data)
            body = data[HEAD.size :][:length]
            if seal == self._seal(text(lines[:marked]) + body):
                reader = Reader(io.BytesIO(body))
                reader.deal = self._deal
                state, count = reader.load(), marked
        self._add(lines)
        self._kept = count
        return state, lines[count:]

    def discard(self) -> None:
        with suppress(OSError):
            self._path.unlink()

    def _add(self, lines: Sequence[str]) -> None:
        self._told.update(text(lines))
        self._lines += len(lines)

    def _seal(self, more: bytes) -> bytes:
        seal = self._told.copy()
        seal.update(more)
        return seal.digest()


def text(lines: Sequence[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
