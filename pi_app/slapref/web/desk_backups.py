"""The desk's routes for backups: restoring a copy, and exporting, importing and deleting events."""

import tempfile
from collections.abc import Iterator
from contextlib import suppress

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from slapref.core.errors import BadInputError
from slapref.core.files import unwritable
from slapref.protocol.desk_backups import BackupsView, StoredEvent
from slapref.tournament import archive, backups, event_file, recovery, store
from slapref.web.desk_requests import event_of

router = APIRouter(prefix="/api")


@router.get("/backups")
def listed(request: Request) -> BackupsView:
    copier, copies, last_at = getattr(request.app.state, "copier", None), backups.copies(), None
    with suppress(IndexError, OSError):
        last_at = copies[0].stat().st_mtime
    return {
        "offer": recovery.offer(),
        "folder": str(backups.folder()),
        "copies": len(copies),
        "last_at": last_at,
        "trouble": copier.trouble if copier else "",
    }


@router.post("/backups/restore")
def restore(request: Request) -> None:
    recovery.restore(request.app.state.desk)


@router.post("/backups/decline")
def decline() -> None:
    recovery.decline()


@router.get("/export")
def export_event(request: Request, event: str = "") -> Response:
    found, folder = event_of(request, event), store.path().parent
    try:
        file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 - closed once it has been sent
        event_file.write(request.app.state.desk, found.id, file)
    except OSError as error:
        raise unwritable(folder, error) from None

    def chunks() -> Iterator[bytes]:
        with file:
            file.seek(0)
            yield from iter(lambda: file.read(2**20), b"")

    headers = {
        "Content-Disposition": f'attachment; filename="{event_file.file_name(found)}"',
        "Content-Length": str(file.tell()),
    }
    return StreamingResponse(chunks(), 200, headers, "application/zip")


@router.post("/import")
async def import_event(request: Request, replace: bool = False) -> None:
    too_big = BadInputError(f"the limit is {event_file.MOST_MB} MB. Give a file that a desk made.")
    if int(request.headers.get("content-length", 0)) > event_file.MOST_MB * 10**6:
        raise too_big
    with event_file.scratch() as folder:
        with (folder / "upload").open("wb") as file:
            async for chunk in request.stream():
                await run_in_threadpool(file.write, chunk)
                if file.tell() > event_file.MOST_MB * 10**6:
                    raise too_big
        desk = request.app.state.desk
        await run_in_threadpool(event_file.take_in, desk, folder / "upload", replace)
    recovery.decline()  # the file takes the place of any copy on offer


@router.get("/stored")
def stored_events(request: Request) -> list[StoredEvent]:
    desk = request.app.state.desk
    with desk.lock:
        rows = [
            (row["at"], archive.EVENT.validate_json(row["body"])) for row in desk.store.events()
        ]
    return [
        {"id": event.id, "at": at, "name": event.plan.name, "state": backups.state_of(event)}
        for at, event in rows
        if event.players
    ]


@router.post("/reopen")
def reopen_event(request: Request, event: str) -> None:
    event_file.reopen(request.app.state.desk, event_of(request, event).id)


@router.post("/delete")
def delete_event(request: Request, event: str) -> None:
    if not event:
        raise BadInputError("no event was named. Give the id of the one to delete.")
    event_file.delete(request.app.state.desk, event_of(request, event))
