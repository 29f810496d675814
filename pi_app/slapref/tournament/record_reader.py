"""A program that verifies a record that a table sent, or writes its report, for the desk."""

import json
import os
import sys
import tempfile
import zipfile
from collections import defaultdict
from pathlib import Path

from slapref.core.errors import BadInputError
from slapref.storage.journal import StoredMatch
from slapref.storage.record import archive, printout, verifying
from slapref.storage.record.contents import MISSHAPEN
from slapref.storage.record.played import entry_in, played_in


def unpacked(record: Path) -> archive.Unpacked:
    with record.open("rb") as file:
        return archive.unpack(file)


def verdict(record: Path) -> str:
    found = verifying.verify(record)
    word, message = found.word, found.difference.message if found.difference else ""
    if found.counts:  # so its entries can be read
        about = played_in(unpacked(record).lines).first("event")
        if about.get("game") != record.stem:
            word, message = "differs", "it is the record of another game."
    return json.dumps({"verdict": word, "message": message[:500], "digest": found.digest or ""})


def report(record: Path) -> str:
    """Return the report of a record, by laying it out as the match that it was made from."""
    contents = unpacked(record)
    match, *rest = (entry_in(number, line) for number, line in enumerate(contents.lines, 1))
    entries = [(e.kind, e.body if isinstance(e.body, str) else json.dumps(e.body)) for e in rest]
    clips = defaultdict(list)
    for name in contents.frames:
        clips[name.split("/")[1]].append(name)
    with (
        tempfile.TemporaryDirectory(prefix="slapref-") as scratch,
        zipfile.ZipFile(record) as whole,
    ):
        path = Path(scratch) / f"{record.stem}.sqlite"
        path.with_suffix(".frames").mkdir()
        for call, names in clips.items():
            with zipfile.ZipFile(path.with_suffix(".frames") / f"{call}.zip", "w") as clip:
                for name in names:
                    clip.writestr(name.split("/")[2], archive.read(whole, name))
        about = match.body
        stored = StoredMatch(path, about["started"], about["header"], entries, about["release"])
        return printout.page(stored, archive.sha(contents.manifest))


def main(job: str, name: str) -> int:
    if sys.platform != "win32":
        os.nice(15)
    try:
        status, text = 0, {"verify": verdict, "report": report}[job](Path(name))
    except BadInputError as error:
        status, text = 2, str(error).removeprefix(f"{name}: ")
    except MISSHAPEN:
        status, text = 2, "this record cannot be read. Get another from the table."
    sys.stdout.buffer.write(text.encode(errors="replace"))
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
