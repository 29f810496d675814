"""Sets a damaged or empty database aside, and offers the last good copy in its place."""

import json
import sqlite3
import tempfile
import time
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter

from slapref.core.errors import BadInputError
from slapref.core.files import save, unwritable
from slapref.core.log import log
from slapref.protocol.desk_backups import Copy, Offer
from slapref.tournament import archive, backups, store
from slapref.tournament.backups import Summary
from slapref.tournament.desk import Desk
from slapref.tournament.event import Event

OFFER = TypeAdapter(Offer)
# What these say is wrong with the computer, and the file may be whole.
NOT_DAMAGE = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_IOERR",
              "SQLITE_FULL", "SQLITE_PERM")  # fmt: skip


class DamagedError(Exception):
    pass


def offer_path() -> Path:
    return backups.folder() / "offer.json"


def offer() -> Offer | None:
    with suppress(OSError, ValueError):
        return OFFER.validate_json(offer_path().read_bytes())
    return None


def is_waiting() -> bool:
    """Whether a copy is on offer. Until it is taken or turned down, tables must get no orders."""
    found = offer()
    return bool(found and found["copy"])


def latest_in(path: Path) -> Event | None:
    """Check a database without changing it, and return its latest event if it has any."""
    try:
        if not path.exists() or not path.stat().st_size:
            return None
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            if not store.format_of(database):
                return None
            backups.check_whole(database)
            event = None
            for (body,) in database.execute("select body from events order by rowid").fetchall():
                event = archive.EVENT.validate_json(body)
                query = "select body from matches where event = ? order by number"
                rows = database.execute(query, (event.id,)).fetchall()
                matches = tuple(archive.MATCH.validate_json(body) for (body,) in rows)
                event = replace(event, matches=matches)
            return event
    except OSError as error:
        raise store.unreadable(error) from None
    except (sqlite3.Error, ValueError) as error:
        if getattr(error, "sqlite_errorname", "").startswith(NOT_DAMAGE):
            raise BadInputError(
                f"{path} cannot be read ({error}). Close what has it open, and check its disk."
            ) from None
        log.warning("%s is damaged: %s", path, str(error)[:300])
        raise DamagedError from None


def some(names: list[str]) -> str:
    return ", ".join(names[:20]) + (f" and {len(names) - 20} more" if names[20:] else "")


def lacking(event: Event | None, last: Summary | None) -> list[str]:
    """Say what the desk last knew that a copy's event does not."""
    if not last:
        return ["Whatever was entered after it was made."]
    if not last.players:
        return []
    if not event or event.id != last.event:
        whole = f"All of {last.name}, with {len(last.players)} players and {last.count} results."
        return [whole, *last.results]
    had, results = backups.summary_of(event), {*backups.results_in(event)}
    changes = {
        "Entered or renamed": [name for name in last.players if name not in had.players],
        "Removed or renamed": [name for name in had.players if name not in last.players],
    }
    for name, state in last.players.items():
        if had.players.get(name, state) != state:
            what = {"here": "Checked in", "withdrawn": "Withdrawn"}.get(state, "Changed")
            changes.setdefault(what, []).append(name)
    lacks = [f"{what}: {some(names)}" for what, names in changes.items() if names]
    lacks += ["The start of the event."] if last.started and not had.started else []
    listed = [line for line in last.results if line not in results]
    more = last.count - had.count - len(listed)
    return [*lacks, *listed, *([f"{more} earlier results."] if more > 0 else [])]


def last_good_copy() -> tuple[Copy | None, Event | None]:
    for path in backups.copies():
        with suppress(DamagedError, BadInputError):
            if event := latest_in(path):
                results = len(backups.results_in(event))
                holds = f"{event.plan.name}, {backups.state_of(event)}, {results} results"
                return {"file": path.name, "at": path.stat().st_mtime, "holds": holds}, event
    return None, None


def check() -> Offer | None:
    """Set the database aside unless it is whole. Call it before the desk opens."""
    path = store.path()
    try:
        if latest_in(path):
            return offer()
        fault = "was empty" if path.exists() else "was missing"
    except DamagedError:
        fault = "was damaged"
    copy, event = last_good_copy()
    if not copy and not path.exists():
        return offer()
    last = None
    with suppress(OSError, ValueError):
        last = Summary.model_validate_json(backups.summary_path().read_bytes())
    files = [file for file in path.parent.glob(f"{path.name}*") if file.is_file()]
    try:
        cause = f"The desk's database {fault}."
        if files:
            aside = Path(tempfile.mkdtemp(prefix=time.strftime("damaged-%F-"), dir=path.parent))
            cause += f" It has been set aside in {aside}."
        # The offer is stored first, so that a crash here cannot leave an empty desk in silence.
        made = offer() or Offer(cause=cause, copy=copy, lacks=lacking(event, last))
        if made["copy"] != copy:
            lacks = [*made["lacks"], "Whatever else came after it: a newer copy is damaged too."]
            made = Offer(cause=cause, copy=copy, lacks=lacks)
        save(offer_path(), json.dumps(made).encode(), private=True)
        for file in files:
            file.rename(aside / file.name)
    except OSError as error:
        raise unwritable(path.parent, error) from None
    return made


def decline() -> None:
    try:
        offer_path().unlink(missing_ok=True)
    except OSError as error:
        raise unwritable(backups.folder(), error) from None


def restore(desk: Desk) -> None:
    """Carry on from the copy that is on offer, and log what it lacks."""
    with backups.changing, desk.lock:
        made = offer()
        if not made or not made["copy"]:
            raise BadInputError("no copy is on offer. It may have been restored already.")
        path = backups.folder() / made["copy"]["file"]
        try:
            event = latest_in(path)
        except DamagedError:
            event = None
        if not event:
            raise BadInputError(f"{path} can no longer be read. Put it back, or start afresh.")
        if desk.event.players:  # entered meanwhile, by a route
            backups.make_copy()
        desk.store.restore(path)
        lacks = f" It lacked: {'; '.join(made['lacks'])}" if made["lacks"] else ""
        with desk.store.transaction():
            desk.store.note(event.id, f"The desk was restored from a copy.{lacks}")
        desk.reload()
        decline()
