"""Exports a match as one file that anyone can check, or as a report to print."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from slapref.core.errors import BadInputError
from slapref.core.files import replacing
from slapref.storage import journal
from slapref.storage.record import archive, contents, printout


def write(match: Path, to: Path) -> str:
    """Write a match's record, and return its digest. Close the match first."""
    stored = journal.read_match(match)
    with intact(match), saving(to) as file:
        return archive.pack(file, contents.lines_of(stored), contents.frames_of(stored))


def report(match: Path) -> str:
    """Return a match's report, as HTML that needs no other file."""
    stored = journal.read_match(match)
    with intact(match):
        frames = {name: archive.sha(jpeg) for name, jpeg in contents.frames_of(stored)}
        listed = archive.Manifest(list(map(archive.sha, contents.lines_of(stored))), frames)
        return printout.page(stored, archive.sha(listed.text()))


@contextmanager
def saving(path: Path) -> Iterator[IO[bytes]]:
    """Open a file that the user named, to be written whole or not at all."""
    target = Path(os.path.realpath(path))
    try:
        if path.exists() and not path.is_file():
            raise BadInputError(f"{path} is not a file. Name a file to write.")
        if target in (match.resolve() for match in journal.stored_matches().values()):
            raise BadInputError(f"{path} is a stored match. Name another file.")
        with replacing(target) as draft, draft.open("wb+") as file:
            yield file
    except OSError as error:
        raise BadInputError(
            f"cannot write {path} ({error.strerror}). Free some space, or name another file."
        ) from None


@contextmanager
def intact(match: Path) -> Iterator[None]:
    """Report an entry of the wrong shape as a damaged match."""
    try:
        yield
    except contents.MISSHAPEN as error:
        raise BadInputError(f"{match} is damaged ({error!r}). Restore it from a copy.") from None
