"""The records and photo finishes that the desk keeps: a folder of files for each event."""

import json
import subprocess
import sys
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from slapref.core.disk_space import over_cap
from slapref.core.errors import BadInputError
from slapref.core.files import home, save
from slapref.core.log import log
from slapref.protocol.dispute_views import RecordView

MOST_MB = 4_000  # of all events' records and photo finishes
LONGEST_CHECK_S = 180


def root() -> Path:
    return home() / "desk" / "records"


def folder(event: str) -> Path:
    return root() / event


def record_path(event: str, game: str) -> Path:
    return folder(event) / f"{game}.slapref"


def finish_path(event: str, table: int, challenge: str) -> Path:
    return folder(event) / f"{table}.{challenge}.finish"


def verdict_path(record: Path) -> Path:
    """Return the file that says what was found in a record. It outlasts the record."""
    return record.with_suffix(".json")


def store_verdict(record: Path, verdict: str, message: str, digest: str = "") -> None:
    fields = {"format": 1, "verdict": verdict, "message": message, "digest": digest}
    save(verdict_path(record), json.dumps(fields).encode())


def prune(most_bytes: int) -> None:
    """Delete the oldest records and photo finishes until the rest fit."""
    files = (path for path in root().glob("*/*") if path.suffix in (".slapref", ".finish"))
    for path in over_cap(sorted(files, key=lambda path: path.stat().st_mtime_ns), most_bytes / 1e6):
        log.info("deleting %s to make room", path.name)
        path.unlink()


def unchecked() -> list[Path]:
    return [path for path in root().glob("*/*.slapref") if not verdict_path(path).exists()]


def read_apart(job: str, record: Path) -> bytes:
    """Return what `record_reader` makes of a record. It is slow, so it has a process of its own."""
    command = [sys.executable, "-P", "-m", "slapref.tournament.record_reader", job, str(record)]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=LONGEST_CHECK_S,
            check=False,
        )  # fmt: skip
    except subprocess.TimeoutExpired:
        raise BadInputError("it takes too long to read. Try `slapref verify` on it.") from None
    if done.returncode == 2:
        raise BadInputError(done.stdout.decode(errors="replace")[:500])
    if done.returncode:  # such as by Ctrl-C, which says nothing of the record
        raise ChildProcessError(f"the record's reader ended with {done.returncode}")
    return done.stdout


def check(record: Path) -> None:
    try:
        found = json.loads(read_apart("verify", record))
    except BadInputError as error:
        found = {"verdict": "differs", "message": str(error)}
    if record.exists():  # or its event has been deleted
        store_verdict(record, **found)


@lru_cache(4096)
def verdict_in(path: Path, changed: int) -> tuple[str, str, str]:
    found = json.loads(path.read_bytes())
    return found["verdict"], found["message"], found["digest"]


def view(event: str, game: str, digest: str) -> RecordView:
    """Say how a game's record stands, held to the digest that came with its result."""
    record = record_path(event, game)
    kept, path = record.exists(), verdict_path(record)
    shown = RecordView(game=game, verdict="checking" if kept else "waiting", message="", kept=kept)
    with suppress(OSError, ValueError, LookupError):
        verdict, message, found = verdict_in(path, path.stat().st_mtime_ns)
        if found and found != digest:
            verdict, message = "differs", "its digest is not the one that came with the result."
        shown.update({"verdict": verdict, "message": message})  # type: ignore[typeddict-item]
    return shown
