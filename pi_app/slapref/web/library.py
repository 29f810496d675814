"""The routes for what is stored: matches, their frames, and decks."""

import shutil
import tempfile
import threading
import zipfile
from functools import lru_cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from slapref.core.errors import BadInputError
from slapref.storage import history, journal
from slapref.storage import record as records
from slapref.vision.decks import deck_file
from slapref.vision.decks.deck_file import Lesson
from slapref.vision.decks.tracing import filled
from slapref.vision.read.reading import BACK
from slapref.vision.read.standard import LETTERINGS

MAX_UPLOAD_MB = 60

router = APIRouter(prefix="/api")
opening = threading.Lock()


def record(number: int) -> journal.Record:
    return journal.read_record(journal.find_match(str(number)))


def cut_out_png(lesson: Lesson) -> bytes:
    """Only the card: nothing else that the camera saw is in it."""
    alpha = filled(lesson.outline, lesson.picture.shape, 0) * np.uint8(255)
    x, y, width, height = cv2.boundingRect(alpha)
    soft = np.minimum(alpha, cv2.GaussianBlur(alpha, (0, 0), 1.5))
    card = np.dstack([lesson.picture * (alpha[..., None] > 0), soft])
    return cv2.imencode(".png", card[y : y + height, x : x + width])[1].tobytes()


@lru_cache(4)
def faces(path: Path, changed: int) -> dict[str, bytes]:
    firsts = {lesson.kind: lesson for lesson in deck_file.load(path.stem).lessons[::-1]}
    return {kind: cut_out_png(lesson) for kind, lesson in firsts.items()}


def faces_of(deck: str) -> dict[str, bytes]:
    if deck in LETTERINGS or not (path := deck_file.file_of(deck)).exists():
        return {}
    with opening:  # a page asks for several cards at once, and each would open the deck
        return faces(path, path.stat().st_mtime_ns)


@router.get("/matches")
def matches() -> list[dict[str, Any]]:
    return list(history.listing())


@router.get("/matches/{number}")
def summary(number: int) -> dict[str, Any]:
    return history.summary(record(number))


@router.delete("/matches/{number}")
def delete_match(number: int, request: Request) -> None:
    if (request.app.state.live.view.get("match") or {}).get("number") == number:
        raise BadInputError("that match is still on the table. Leave it first.")
    journal.delete(journal.find_match(str(number)))


@router.get("/matches/{number}/record")
def export_record(number: int) -> Response:
    """By way of the disk, since a long match's frames are too much to hold."""
    match = journal.find_match(str(number))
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
    """A download, since the server's policy would strip its styles and pictures."""
    download = {"Content-Disposition": f'attachment; filename="match-{number}.html"'}
    return Response(records.report(journal.find_match(str(number))), 200, download, "text/html")


@router.get("/matches/{number}/calls/{t}")
def photo_finish(number: int, t: float) -> dict[str, Any]:
    return history.photo_finish(record(number), t)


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
    if (request.app.state.live.view.get("match") or {}).get("deck") == name.casefold():
        raise BadInputError("a match is being played with that deck. Leave it first.")
    deck_file.delete(name)


@router.get("/decks/{name}/file")
def export_deck(name: str) -> Response:
    if name not in deck_file.taught_decks():
        raise HTTPException(404)
    return Response(deck_file.deck_path(name).read_bytes(), media_type="application/zip")


@router.put("/decks/{name}/file")
async def import_deck(name: str, request: Request) -> None:
    path, data = deck_file.deck_path(name), bytearray()
    if path.exists():
        raise BadInputError(f"there is a deck called {name} already. Rename the file.")
    async for part in request.stream():
        data += part
        if len(data) > MAX_UPLOAD_MB * 1_000_000:
            raise BadInputError(
                f"the limit is {MAX_UPLOAD_MB} MB. Give a file that slapref exported."
            )
    await run_in_threadpool(lambda: deck_file.store(path, deck_file.unpacked(bytes(data))))
