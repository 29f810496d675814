"""A match as one file that anyone can check, and as a report to print."""

from pathlib import Path

from slapref.storage import journal
from slapref.storage.record import archive, contents, manifest, printout
from slapref.storage.record.saving import saving

__all__ = ["report", "write"]


def write(match: Path, to: Path) -> str:
    """Write a match's record, and return its digest. Close the match first."""
    stored = journal.read_record(match)
    with contents.intact(match), saving(to) as file:
        return archive.pack(file, contents.lines_of(stored), contents.frames_of(stored))


def report(match: Path) -> str:
    """Return a match's report, as HTML that needs no other file."""
    stored = journal.read_record(match)
    with contents.intact(match):
        frames = {name: manifest.sha(jpeg) for name, jpeg in contents.frames_of(stored)}
        listed = manifest.Manifest(list(map(manifest.sha, contents.lines_of(stored))), frames)
        return printout.page(stored, manifest.sha(listed.text()))
