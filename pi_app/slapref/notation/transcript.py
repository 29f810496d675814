"""One line per call. A slapped pile's line waits for its margin, and later lines wait behind it."""

import json
from collections.abc import Callable
from dataclasses import replace

from slapref.core.calls import Call, Kind
from slapref.notation import words
from slapref.rules.game import Deal
from slapref.rules.state import Table


class Transcript:
    def __init__(self, deal: Deal, as_json: bool, write: Callable[[str], None]) -> None:
        self.deal, self._as_json, self._write = deal, as_json, write
        self._held: list[Call] = []
        self._state = ""  # if it was the last thing printed

    def add(self, call: Call) -> None:
        if call.kind == Kind.MARGIN:
            if self._held:
                self._held[0] = replace(self._held[0], margin=call.margin)
            self._flush()
        elif call.patterns:
            self._flush()
            self._held = [call]
        elif self._held:
            self._held.append(call)
        else:
            self._print(call)

    def close(self, table: Table) -> None:
        """Print the state, unless that was the last line. A correction may add more."""
        self._flush()
        state = json.dumps(words.state_fields(table))
        if state != self._state:
            self._write(state if self._as_json else words.state_line(table))
        self._state = state

    def _flush(self) -> None:
        for call in self._held:
            self._print(call)
        self._held = []

    def _print(self, call: Call) -> None:
        self._state = ""
        if self._as_json:
            self._write(json.dumps(words.call_fields(call, self.deal)))
        else:
            self._write(words.call_line(call, self.deal))
