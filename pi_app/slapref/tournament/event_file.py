"""Whole events: exporting one as a zip of its rows and records, importing, reopening, deleting."""

import errno
import io
import json
import math
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal

from pydantic import BaseModel, Field

from slapref.core.errors import BadInputError
from slapref.core.files import unwritable
from slapref.core.log import log
from slapref.core.names import folded, is_text
from slapref.protocol.messages import MOST_TABLES, Result
from slapref.tournament import archive, backups, checks, records, rounds, views
from slapref.tournament.desk import Desk
from slapref.tournament.event import Event

FORMAT, SUFFIX, CONTENTS = 1, ".slapref-event", "event.json"
MOST_CONTENTS_MB, MOST_RECORD_MB, MOST_INDEX_MB = 30, 100, 4
MOST_MB = records.MOST_MB + 100
MOST_ROWS, MOST_MATCHES = 100_000, 25_000
ID = r"[A-Za-z0-9_-]{1,40}"

Short = Annotated[str, Field(max_length=2000)]
Table = Annotated[int, Field(ge=1, le=MOST_TABLES)]
Time = Annotated[float, Field(ge=0, le=1e11)]


class Sent(BaseModel):
    game: Short
    box: Table
    title: Short
    players: Short


class Received(BaseModel):
    game: Short
    box: Table
    body: Short
    digest: Annotated[str, Field(pattern="^[0-9a-f]{0,64}$")]
    own: bool
    fate: Short
    at: Time


class Note(BaseModel):
    at: Time
    text: Annotated[str, Field(max_length=200_000)]
    kind: Short


class Roster(BaseModel):
    digest: Short


class Contents(BaseModel):
    """`event.json`. Its lists are the event's rows in the store's tables of the same names."""

    kind: Literal["slapref event"] = "slapref event"
    format: int
    event: Event
    sent: Annotated[list[Sent], Field(max_length=MOST_ROWS)]
    results: Annotated[list[Received], Field(max_length=MOST_ROWS)]
    notes: Annotated[list[Note], Field(max_length=MOST_ROWS)]
    rosters: Annotated[list[Roster], Field(max_length=MOST_ROWS)]


TABLES = ("sent", "results", "notes", "rosters")


def file_name(event: Event) -> str:
    return ("-".join(re.findall(r"[A-Za-z0-9]+", event.plan.name)) or "event") + SUFFIX


def write(desk: Desk, event_id: str, file: BinaryIO) -> None:
    with desk.lock:
        event = desk.event if event_id == desk.event.id else archive.load(desk.store, event_id)
        rows = {table: desk.store.rows(table, event_id) for table in TABLES}
    contents = Contents.model_validate({"format": FORMAT, "event": event, **rows})
    with zipfile.ZipFile(file, "w", strict_timestamps=False) as zipped:
        zipped.writestr(CONTENTS, contents.model_dump_json(), zipfile.ZIP_DEFLATED)
        for record in sorted(records.folder(event_id).glob("*.slapref")):
            with suppress(FileNotFoundError):  # it has just gone, to make room
                zipped.write(record, f"records/{record.name}")


def require(holds: object, what: str) -> None:
    if not holds:
        raise ValueError(f"{what} cannot be right")


def are_places(places: tuple[int, ...], players: int) -> bool:
    return len(places) in (0, players) and all(1 <= place <= players for place in places)


def check_event(event: Event) -> None:
    """Raise unless this desk could have made the event, as far as running it needs."""
    pins, everyone = (event.arbiter_pin, *event.steward_pins), (*event.players, *event.absent)
    require(re.fullmatch("[A-Za-z0-9]{1,20}", event.id), "its id")
    require(
        len(pins) == MOST_TABLES + 1 and all(re.fullmatch("[0-9]{6}", p) for p in pins), "a PIN"
    )
    require(all(1 <= t <= MOST_TABLES for t in (*event.paper, *event.closed)), "a table")
    require(all(1 <= dispute.table <= MOST_TABLES for dispute in event.disputes), "a challenge")
    checks.checked_plan(event.plan)
    require(len(everyone) <= checks.MOST_PLAYERS, "the number of players")
    require(len({folded(player.name) for player in everyone}) == len(everyone), "a name")
    for player in everyone:
        require(checks.checked_name(player.name) == player.name, "a name")
        texts = (player.club, player.division, *(text for pair in player.columns for text in pair))
        require(len(texts) < 50 and all(len(t) <= 100 and is_text(t) for t in texts), "a club")
        require(
            math.isfinite(player.rating or 0) and 0 <= player.group <= len(everyone), "a player"
        )
    numbers = [match.number for match in event.matches]
    require(numbers == sorted({*numbers}) and len(numbers) <= MOST_MATCHES, "the list of matches")
    require(event.started or not (numbers or event.over), "the list of matches")
    known, seats = {*numbers}, {*range(len(event.players))}
    for match in event.matches:
        what, players = f"match {match.number}", {*match.players}
        require(0 < match.number < 10**9 and 0 < match.round <= 1000, what)
        require(0 <= match.table <= MOST_TABLES and {*match.gone} <= players <= seats, what)
        require(match.division in {player.division for player in event.players}, what)
        require(len(players) == len(match.players) <= event.plan.seats, what)
        require(all(n in known and n < match.number and 0 <= p < 6 for n, p in match.feeds), what)
        for game in match.games:
            require(re.fullmatch(ID, game.id) and game.id.startswith(f"{event.id}-"), what)
            require({*game.players} <= players and len(game.hands) in (0, len(game.players)), what)
            require(are_places(game.places, len(game.players)), what)
        require(are_places(match.places, len(match.players)), what)
    views.event_view(rounds.moved_on(event, False), True)


def check_rows(contents: Contents) -> None:
    # A file may not speak for another event's games, whose records are held to these digests.
    own = [row.game for row in contents.sent] + [row.game for row in contents.results if row.own]
    require(all(game.startswith(f"{contents.event.id}-") for game in own), "a game's id")
    for sent in contents.sent:
        names = json.loads(sent.players)
        require(isinstance(names, list) and all(isinstance(n, str) for n in names), "a game")
    for result in contents.results:
        Result.model_validate_json(result.body)


class Bounded(io.FileIO):
    """A file that refuses a huge read, since zipfile reads an index whole, whatever its size."""

    def read(self, size: int | None = -1) -> bytes:
        require((size or 0) <= MOST_INDEX_MB * 10**6, "its list of files")
        return super().read(-1 if size is None else size)


def contents_of(zipped: zipfile.ZipFile) -> Contents:
    part = zipped.getinfo(CONTENTS)
    require(part.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), "its packing")
    if part.file_size > MOST_CONTENTS_MB * 10**6:
        raise BadInputError(f"its event unpacks to more than the limit, {MOST_CONTENTS_MB} MB.")
    with zipped.open(part) as packed:
        shutil.copyfileobj(packed, data := io.BytesIO())
    found: dict[str, Any] = json.loads(data.getvalue())
    if found["kind"] == "slapref event" and found["format"] > FORMAT:
        raise BadInputError("it was written by a later slapref. Upgrade this one.")
    contents = Contents.model_validate_json(data.getvalue())
    try:
        check_event(contents.event)
    except BadInputError as error:
        raise ValueError(error) from None
    check_rows(contents)
    return contents


def records_of(zipped: zipfile.ZipFile, contents: Contents) -> list[zipfile.ZipInfo]:
    parts = [part for part in zipped.infolist() if part.filename != CONTENTS]
    for part in parts:
        game = re.fullmatch(rf"records/({ID})\.slapref", part.filename)
        require(game and game[1].startswith(f"{contents.event.id}-"), "a record's name")
        stored = part.compress_type == zipfile.ZIP_STORED  # a record is packed already
        require(stored and part.file_size <= MOST_RECORD_MB * 10**6, "a record's size")
    require(sum(part.file_size for part in parts) <= MOST_MB * 10**6, "the size of its records")
    return parts


@contextmanager
def scratch() -> Iterator[Path]:
    """Yield a folder on the desk's own disk, since /tmp may be too small for records."""
    desk_folder = records.root().parent
    try:
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=desk_folder) as folder:
            yield Path(folder)
    except OSError as error:
        raise unwritable(desk_folder, error) from None


def unpacked(path: Path, folder: Path) -> Contents:
    """Check a file, which may come from anyone, and put its records in a folder."""
    try:
        with Bounded(path) as file, zipfile.ZipFile(file) as zipped:
            contents = contents_of(zipped)
            for part in records_of(zipped, contents):
                zipped.extract(part, folder)
            return contents
    except BadInputError:
        raise
    except Exception as error:  # a damaged zip or event can raise almost anything
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        log.warning("an event file was not read: %s", repr(error)[:500])
        cause = f" ({error})" if type(error) is ValueError else ""
        raise BadInputError(
            f"this is no event file, or it is damaged{cause}. Export it again from Records."
        ) from None


def take_in(desk: Desk, path: Path, instead: bool = False) -> None:
    """Make a file's event the desk's own. `instead` agrees to replace one of the same id."""
    with scratch() as folder:
        contents = unpacked(path, folder)
        event = contents.event
        with backups.changing, desk.lock:
            if any(row["id"] == event.id for row in desk.store.events()):
                if not instead:
                    raise BadInputError(
                        f"{event.plan.name} is at this desk already, and may have later results. "
                        'To lose those, tick "Replace", or give replace=true.'
                    )
                backups.make_copy()
            for record in folder.glob("records/*"):
                kept = records.record_path(event.id, record.stem)
                kept.parent.mkdir(parents=True, exist_ok=True)
                record.replace(kept)
                records.verdict_path(kept).unlink(missing_ok=True)  # so that it is verified here
            with desk.store.transaction():
                desk.store.drop_event(event.id)
                for table in TABLES:
                    for row in getattr(contents, table):
                        desk.store.put_row(table, row.model_dump() | {"event": event.id})
                archive.save(desk.store, event, None)
                desk.store.note(event.id, "The event was imported from a file", "routine")
            desk.reload()
        records.prune(records.MOST_MB * 10**6)


def reopen(desk: Desk, event_id: str) -> None:
    """Make a past event the desk's own again."""
    with desk.lock:
        if event_id == desk.event.id:
            return
        with desk.store.transaction():
            if not desk.event.started and not desk.event.players:
                desk.store.drop_event(desk.event.id)
            desk.store.make_latest(event_id)
            desk.store.note(event_id, "The event was reopened")
        desk.reload()


def delete(desk: Desk, event: Event) -> None:
    """Delete an event for good: its records, and its rows here and in every copy."""
    with backups.changing:
        with desk.lock:
            with desk.store.transaction():
                desk.store.drop_event(event.id)
                if event.id == desk.event.id:  # or the one before it would be taken up again
                    archive.save(desk.store, archive.new_event(), None)
            if event.id == desk.event.id:
                desk.reload()
            desk.store.compact()
        shutil.rmtree(records.folder(event.id), ignore_errors=True)
        backups.forget(event.id)
