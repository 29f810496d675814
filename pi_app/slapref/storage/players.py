"""Who played in each seat of the stored matches, once names have been mended, merged and deleted.

Journals are never rewritten. `players.json` lists the seats that now belong to another name, or
to nobody. It names each match, so a name that was given up is free for a new player.
"""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from slapref.core.errors import BadInputError
from slapref.core.files import MAX_TEXT_MB, home, read_bytes, save
from slapref.rules.deal import checked
from slapref.storage.results import Result, Results, SeatResult

FORMAT = 1


class Versioned(BaseModel):
    format: int = FORMAT


class Changes(Versioned):
    matches: dict[str, dict[int, str | None]] = {}  # by match and seat; None for a deleted player


@dataclass(frozen=True)
class Appearance:
    """One player in one match."""

    match: Result
    seat: int
    names: tuple[str | None, ...]  # everyone's, as they are now

    @property
    def own(self) -> SeatResult:
        return self.match.seats[self.seat]


def path() -> Path:
    return home() / "players.json"


def key_of(match: Result) -> str:
    """A match's number is used again once it is deleted, so its start is part of the key."""
    return f"{match.number} {match.started.isoformat()}"


def load() -> Changes:
    if not path().exists():
        return Changes()
    data = read_bytes(path(), MAX_TEXT_MB)
    try:
        if Versioned.model_validate_json(data).format > FORMAT:
            raise BadInputError(f"{path()} is from a later slapref. Upgrade slapref.")
        return Changes.model_validate_json(data)
    except ValidationError:
        raise BadInputError(
            f"{path()} is damaged. Restore it from a copy, or delete it to go back to the names "
            "that the matches were played under."
        ) from None


class Players:
    """Everyone who has played at a real table. Capitals make no difference to a name."""

    def __init__(self, results: Results) -> None:
        self.results, self._changes = results, load()
        self._appearances: dict[str, list[Appearance]] = {}
        for match in (each for each in results.read if each.occasion in ("game", "coached")):
            names = self.names_in(match)
            for seat, name in enumerate(names):
                if name:
                    appearance = Appearance(match, seat, names)
                    self._appearances.setdefault(name.casefold(), []).append(appearance)

    def is_current(self, results: Results) -> bool:
        return results == self.results and load() == self._changes

    def names_in(self, match: Result) -> tuple[str | None, ...]:
        changed = self._changes.matches.get(key_of(match), {})
        return tuple(changed.get(place, seat.name) for place, seat in enumerate(match.seats))

    @property
    def names(self) -> list[str]:
        """Everyone's name, those who played last first."""
        last = {name: played[-1] for name, played in self._appearances.items()}
        latest = sorted(last, key=lambda name: (-last[name].match.number, last[name].seat))
        return [self.spelling(name) for name in latest]

    def spelling(self, name: str) -> str:
        """A name as it was last written."""
        last = self.appearances(name)[-1]
        return last.names[last.seat] or name

    def appearances(self, name: str) -> list[Appearance]:
        if name.casefold() not in self._appearances:
            raise BadInputError(f"nobody called {name[:40]} has played. Choose from the players.")
        return self._appearances[name.casefold()]

    def counted(self, name: str) -> list[Appearance]:
        """A player's matches that count in the statistics, oldest first."""
        return [a for a in self._appearances.get(name.casefold(), ()) if a.match.occasion == "game"]

    def rename(self, name: str, to: str) -> None:
        (to,) = checked([to.strip()])
        if to.casefold() != name.casefold() and to.casefold() in self._appearances:
            raise BadInputError(
                f"{self.spelling(to)} has played already. If they are one person, merge them."
            )
        self._hand_over(name, to)

    def merge(self, name: str, into: str) -> None:
        theirs = {each.match.number for each in self.appearances(into)}
        if name.casefold() == into.casefold():
            raise BadInputError("that is the same player. Choose another to merge with.")
        if met := [a.match for a in self.appearances(name) if a.match.number in theirs]:
            raise BadInputError(
                f"{name} and {into} played each other in match {met[-1].number}, so they are two "
                "people. If they are not, delete that match first."
            )
        self._hand_over(name, self.spelling(into))

    def delete(self, name: str) -> None:
        self._hand_over(name, None)

    def _hand_over(self, name: str, to: str | None) -> None:
        if self.results.waiting:
            raise BadInputError("the past matches are still being read. Try again in a moment.")
        changes = load()
        for each in self.appearances(name):
            changes.matches.setdefault(key_of(each.match), {})[each.seat] = to
        save(path(), changes.model_dump_json().encode())
