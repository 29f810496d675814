"""The routes for what is stored: matches, their frames, and decks."""

import io
import shutil
import tempfile
import threading
import zipfile
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from slapref.core.errors import BadInputError
from slapref.core.observations import BACK
from slapref.link import table_state
from slapref.protocol.match_views import MatchView
from slapref.protocol.views import View
from slapref.storage import history, journal, past_decks
from slapref.storage import record as records
from slapref.vision.decks import catalog
from slapref.vision.decks.catalog import LETTERINGS
from slapref.web.auth import download

router = APIRouter(prefix="/api")
opening = threading.Lock()


def stored(number: int) -> journal.StoredMatch:
    return journal.read_match(journal.find_match(str(number)))


def final_match(number: int) -> Path:
    if table_state.is_provisional(match := journal.find_match(str(number))):
        raise BadInputError(table_state.NOT_FINAL)
    return match


def match_shown(request: Request) -> MatchView | None:
    view: View | None = request.app.state.view
    return view.match if view else None


def must_be_unlocked(request: Request) -> None:
    """Refuse to change what an event's table has stored, unless an official has unlocked it."""
    view: View | None = request.app.state.view
    if request.method != "GET" and view and view.event and view.event.locked:
        raise HTTPException(403, "only an official may. Press Unlock on the table's first screen.")


def must_be_unused(deck: str, request: Request) -> None:
    if (match := match_shown(request)) and match.deck == deck.casefold():
        raise BadInputError("a match is being played with that deck. Leave it first.")


def faces_of(deck: str, views: bool = False, match: int | None = None) -> dict[str, bytes]:
    if deck in LETTERINGS:
        return {}
    path = catalog.file_of(deck) if match is None else past_decks.file_at(deck, match)
    if not path.exists():
        return {}
    from slapref.vision.decks import deck_file  # which loads OpenCV

    with opening:  # a page asks for several cards at once, and each would open the deck
        cut_out = deck_file.view_faces if views else deck_file.faces
        return cut_out(path, path.stat().st_mtime_ns)


@router.get("/matches")
def matches(before: int | None = None) -> list[history.Heading | history.Unreadable]:
    return list(history.listing(before))


@router.get("/matches/{number}")
def summary(number: int) -> history.Summary:
    return history.summary(stored(number))


@router.delete("/matches/{number}")
def delete_match(number: int, request: Request) -> None:
    if (match := match_shown(request)) and match.number == number:
        raise BadInputError("that match is still on the table. Leave it first.")
    journal.delete(journal.find_match(str(number)))
    past_decks.tidy()


@router.get("/matches/{number}/record")
def export_record(number: int) -> Response:
    """Send a record by way of the disk, since a long match's frames are too much to hold."""
    match = final_match(number)
    try:
        folder = Path(tempfile.mkdtemp(prefix="slapref-"))
    except OSError as error:
        raise BadInputError(f"cannot write the record ({error}). Free some space.") from None
    path = folder / f"match-{number}.slapref"
    try:
        records.write(match, path)
    except BadInputError:
        shutil.rmtree(folder)
        raise
    tidy = BackgroundTask(shutil.rmtree, folder)
    return FileResponse(path, media_type="application/zip", filename=path.name, background=tidy)


@router.get("/matches/{number}/report")
def export_report(number: int) -> Response:
    """Send a report as a download, since the server's policy would strip its styles."""
    report = records.report(final_match(number))
    return download(f"match-{number}.html", report, "text/html")


@router.get("/matches/{number}/calls/{t}")
def photo_finish(number: int, t: float) -> history.PhotoFinish:
    return history.photo_finish(stored(number), t)


@router.get("/matches/{number}/calls/{t}/{frame}.jpg")
def frame(number: int, t: float, frame: int) -> Response:
    try:
        with zipfile.ZipFile(journal.clip_path(journal.find_match(str(number)), t)) as clip:
            return Response(clip.read(f"{frame}.jpg"), media_type="image/jpeg")
    except (OSError, KeyError, ValueError, OverflowError, zipfile.BadZipFile):
        raise HTTPException(404) from None


@router.get("/decks/{name}")
def kinds(name: str) -> list[str]:
    return sorted(set(faces_of(name)) - {BACK})


@router.delete("/decks/{name}")
def delete_deck(name: str, request: Request) -> None:
    must_be_unused(name, request)
    past_decks.keep(name)
    catalog.delete(name)


@router.get("/decks/{name}/views")
def learnt_views(name: str) -> dict[str, str]:
    return catalog.views(name)


@router.get("/decks/{name}/views/{view}.png")
def view_picture(name: str, view: str) -> Response:
    if not (png := faces_of(name, views=True).get(view)):
        raise HTTPException(404)
    return Response(png, media_type="image/png")


@router.delete("/decks/{name}/views/{view}")
def remove_view(name: str, view: str, request: Request) -> None:
    must_be_unused(name, request)
    with opening:
        catalog.remove_view(name, view)


@router.get("/decks/{name}/file")
def export_deck(name: str) -> Response:
    if name not in catalog.taught_decks():
        raise HTTPException(404)
    return Response(catalog.deck_path(name).read_bytes(), media_type="application/zip")


@router.put("/decks/{name}/file")
async def import_deck(name: str, request: Request) -> None:
    path, data = catalog.deck_path(name), io.BytesIO()
    if path.exists():
        raise BadInputError(f"there is a deck called {name} already. Rename the file.")
    async for part in request.stream():
        data.write(part)
        if data.tell() > catalog.MAX_MB * 1_000_000:
            raise BadInputError(
                f"the limit is {catalog.MAX_MB} MB. Give a file that slapref exported."
            )
    from slapref.vision.decks import deck_file

    past_decks.tidy()
    await run_in_threadpool(deck_file.install, path, data.getvalue())
