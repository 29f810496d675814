"""The desk's routes for what tables have sent: photo finishes, records and their reports."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import FileResponse
from pydantic import ValidationError

from slapref.core.errors import BadInputError
from slapref.core.observations import BACK
from slapref.link.evidence import Evidence
from slapref.protocol.dispute_views import RecordView
from slapref.storage.history import PhotoFinish
from slapref.tournament import disputes, records
from slapref.tournament.receiving import receiving
from slapref.web.auth import download, must_be_paired
from slapref.web.desk_requests import event_of


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    with receiving(app.state.desk) as app.state.receiver:
        yield


paired = APIRouter(prefix="/api", lifespan=lifespan)
cards = APIRouter(dependencies=[Depends(must_be_paired)])
reporting = threading.Lock()


@lru_cache(8)
def evidence_in(path: Path) -> Evidence:
    try:
        return Evidence.model_validate_json(path.read_bytes())
    except ValidationError:
        raise BadInputError("that photo finish cannot be read. Look at it at the table.") from None


def evidence_of(request: Request, key: str) -> Evidence | None:
    """Return a challenge's evidence, if it has come. The key is TABLE.CHALLENGE."""
    event, (table, _, challenge) = event_of(request, ""), key.partition(".")
    if not (table.isdecimal() and len(table) < 4 and disputes.find(event, int(table), challenge)):
        raise HTTPException(404, "there is no such challenge. Choose one from Play.")
    path = records.finish_path(event.id, int(table), challenge)
    return evidence_in(path) if path.exists() else None


@paired.get("/finishes/{key}")
def photo_finish(request: Request, key: str) -> list[PhotoFinish]:
    """Return a challenge's photo finish, in a list that is empty until it has come."""
    evidence = evidence_of(request, key)
    return [replace(evidence.finish, frames=sorted(evidence.frames))] if evidence else []


@paired.get("/finishes/{key}/{ms}.jpg")
def frame(request: Request, key: str, ms: int) -> Response:
    if not ((evidence := evidence_of(request, key)) and ms in evidence.frames):
        raise HTTPException(404)
    return Response(evidence.frames[ms], media_type="image/jpeg")


# These two answer as a table's do, with a challenge's key for the deck's name.


@cards.get("/card")
def card(request: Request, deck: str, kind: str) -> Response:
    if not ((evidence := evidence_of(request, deck)) and evidence.cards.get(kind.casefold())):
        raise HTTPException(404)
    return Response(evidence.cards[kind.casefold()], media_type="image/png")


@paired.get("/decks/{key}")
def kinds(request: Request, key: str) -> list[str]:
    evidence = evidence_of(request, key)
    return sorted(set(evidence.cards) - {BACK}) if evidence else []


def digests_of(request: Request, event_id: str) -> tuple[str, dict[str, str]]:
    """Return an event's id, and the digest of each of its games that a table finished."""
    event = event_of(request, event_id)
    games = (game for match in event.matches for game in match.games)
    return event.id, {game.id: game.digest for game in games if game.digest}


@paired.get("/records")
def listed_records(request: Request, event: str = "") -> list[RecordView]:
    event, digests = digests_of(request, event)
    return [records.view(event, game, digest) for game, digest in digests.items()]


def kept_record(request: Request, event: str, game: str) -> Path:
    folder = records.folder(event_of(request, event).id)
    if not (found := [path for path in folder.glob("*.slapref") if path.stem == game]):
        raise HTTPException(404, "the desk has no record of that game. Get it from the table.")
    return found[0]


@paired.get("/records/{game}/record")
def record(request: Request, game: str, event: str = "") -> Response:
    path = kept_record(request, event, game)
    return FileResponse(path, media_type="application/zip", filename=path.name)


@paired.get("/records/{game}/report")
def report(request: Request, game: str, event: str = "") -> Response:
    path = kept_record(request, event, game)
    event, digests = digests_of(request, event)
    if records.view(event, game, digests.get(game, ""))["verdict"] not in ("sound", "other-rules"):
        raise BadInputError("only a record that has been verified has a report. Take the record.")
    with reporting:
        return download(f"{game}.html", records.read_apart("report", path), "text/html")
