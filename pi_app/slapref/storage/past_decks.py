"""Keeps the pictures of decks that were mended, replaced or deleted, for the matches before that.

`decks/past/N-NAME.zip` is the deck NAME as it was up to match N, with one picture of each kind.
"""

from pathlib import Path

from slapref.core.errors import BadInputError
from slapref.core.files import home
from slapref.core.log import logged
from slapref.storage.journal import stored_matches
from slapref.vision.decks import catalog


def path_of(name: str, last_match: int) -> Path:
    return home() / "decks" / "past" / f"{last_match}-{name.casefold()}.zip"


def copies() -> list[tuple[str, int]]:
    """Each copy's deck and last match, in that order."""
    stems = (path.stem.partition("-") for path in (home() / "decks" / "past").glob("*.zip"))
    return sorted((name, int(last)) for last, _, name in stems if last.isdecimal())


def file_at(name: str, match: int) -> Path:
    """The file of a deck as it was in a match."""
    later = (last for deck, last in copies() if deck == name.casefold() and last >= match)
    return path_of(name, last) if (last := next(later, 0)) else catalog.file_of(name)


def keep(name: str) -> None:
    """Copy a deck that is about to change, if a match has been stored since its last copy."""
    tidy()
    newest = max(stored_matches(), default=0)
    copied = max((last for deck, last in copies() if deck == name.casefold()), default=0)
    if newest == copied or not catalog.deck_path(name).exists():
        return
    with logged(BadInputError, OSError):  # a damaged deck, or a full disk, must not stop a deletion
        pngs, _ = catalog.pngs_and_counts(name)
        firsts = {entry.kind: (entry, png) for entry, png in pngs[::-1]}
        path, before = path_of(name, newest), path_of(name, copied)
        catalog.write(path, [firsts[kind] for kind in sorted(firsts)], {})
        if copied and before.read_bytes() == path.read_bytes():  # it was only recounted
            before.unlink()


def tidy() -> None:
    """Delete the copies whose matches have gone, and free the numbers that will be used again."""
    numbers, covered = stored_matches(), dict[str, int]()
    for name, last in copies():
        newest = max((n for n in numbers if covered.get(name, 0) < n <= last), default=0)
        covered[name] = last
        with logged(OSError):
            if not newest:
                path_of(name, last).unlink()
            elif newest < last:
                path_of(name, last).replace(path_of(name, newest))
