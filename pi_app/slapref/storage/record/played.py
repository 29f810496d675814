"""A record's entries, read as a match. Whatever has the wrong shape is refused here."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from slapref import __version__
from slapref.core.clock import LONGEST, SECOND, MatchTime
from slapref.core.errors import BadInputError
from slapref.core.observations import Observation, Pad
from slapref.devices.pads.edges import Edge
from slapref.notation.script import parse_observation, parse_script, words_of
from slapref.rules.game import Deal
from slapref.storage.record.contents import MISSHAPEN, Fields, parsed
from slapref.storage.versions import rules_hash

LONGEST_LINE, LONGEST_HEADER = 1_000, 20


@dataclass(frozen=True)
class Entry:
    number: int  # from 1: its line in the file
    kind: str
    body: Any


@dataclass
class Played:
    deal: Deal
    with_newcomers: Deal
    entries: list[Entry]
    seen: dict[int, Observation] = field(default_factory=dict)  # by entry number
    edges: dict[int, list[Edge[MatchTime]]] = field(default_factory=dict)

    def bodies(self, kind: str) -> list[Any]:
        return [entry.body for entry in self.entries if entry.kind == kind]

    def first(self, kind: str) -> Fields:
        return next((body for body in self.bodies(kind) if isinstance(body, dict)), {})

    @property
    def other_rules(self) -> str | None:
        """The release and rules that refereed it, unless they are those now running."""
        for used in self.bodies("versions") or self.bodies("match"):
            if (used["release"], used.get("rules")) != (__version__, rules_hash()):
                return named(used["release"], used.get("rules"))
        return None


def named(release: str, rules: object) -> str:
    return f"slapref {release[:20]}" + (f" (rules {str(rules)[:8]})" if rules else "")


def entry_in(number: int, line: bytes) -> Entry:
    with suppress(*MISSHAPEN):
        match parsed(line.decode()):
            case [str(kind), body]:
                return Entry(number, kind, body)
    raise BadInputError(f"entry {number} is not a kind and a body in plain JSON")


def deal_in(entries: list[Entry]) -> Deal:
    match entries:
        case [Entry(_, "match", {"started": str(), "release": str(), "header": [*lines]}), *_] if (
            len(lines) <= LONGEST_HEADER
            and all(isinstance(line, str) and len(line) <= 10 * LONGEST_LINE for line in lines)
        ):
            script = parse_script(lines, "its header")
            if not script.observations:
                return script.deal
    raise BadInputError("entry 1 does not describe a match")


def edge_in(row: object) -> Edge[MatchTime]:
    match row:
        case [int(t), int(pad), int(pressed)] if abs(t) <= LONGEST:
            return Edge(MatchTime(t), Pad(pad), bool(pressed))
    raise BadInputError("an edge is a time, a pad and 1 or 0")


def take(played: Played, entry: Entry) -> None:
    match entry.kind, entry.body:
        case "seen", str(line) if len(line) <= LONGEST_LINE and (words := words_of(line)):
            played.seen[entry.number] = seen = parse_observation(words, played.with_newcomers)
            played.with_newcomers = played.with_newcomers.after(seen)
        case "edges", [*rows]:
            played.edges[entry.number] = [edge_in(row) for row in rows]
        case "call", {"t": int(t) | float(t), "call": str()} if abs(t) <= 2 * LONGEST / SECOND:
            pass
        case "table", {"pads": [*pads]} if len(pads) == len(played.deal.players) and all(
            isinstance(pad, int) for pad in pads
        ):
            pass
        case ("state", dict()) | ("versions", {"release": str()}):
            pass
        case "seen" | "edges" | "call" | "table" | "state" | "versions" | "match", _:
            raise BadInputError(f"it is no {entry.kind} entry that slapref writes")


def played_in(lines: list[bytes]) -> Played:
    entries = [entry_in(number, line) for number, line in enumerate(lines, 1)]
    played = Played(deal := deal_in(entries), deal, entries)
    for entry in entries[1:]:
        try:
            take(played, entry)
        except BadInputError as error:
            raise BadInputError(f"entry {entry.number}: {str(error).rstrip('.')}") from None
    return played
