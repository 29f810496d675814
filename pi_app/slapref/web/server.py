"""The page's server. Anyone may watch the score; all else needs pairing."""

import asyncio
import os
import shutil
import signal
import socket
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from fastapi.responses import FileResponse

from slapref.vision.decks.learning import learnt
from slapref.web import doctor, library
from slapref.web.auth import STATIC, guarded, must_be_paired, server_of
from slapref.web.live import Live
from slapref.web.pairing import Pairing

anyone, paired = APIRouter(), APIRouter(prefix="/api")


@anyone.get("/")
@anyone.get("/watch")
def index() -> FileResponse:
    return FileResponse(STATIC / "index.html")


@anyone.get("/card")
def card(deck: str, kind: str, request: Request) -> Response:
    if deck != (request.app.state.live.view.get("match") or {}).get("deck"):
        must_be_paired(request)
    if not (png := library.faces_of(deck).get(kind)):
        raise HTTPException(404)
    return Response(png, media_type="image/png")


@paired.get("/preview.jpg")
def preview(request: Request) -> Response:
    try:
        return Response(
            (request.app.state.scratch / "preview.jpg").read_bytes(), media_type="image/jpeg"
        )
    except OSError:
        return Response(status_code=204)


@paired.get("/taught/{number}.png")
def taught(number: int, request: Request) -> Response:
    state = request.app.state
    try:
        lesson = learnt(state.scratch / state.live.view["draft"]["folder"], number, "")
    except (OSError, TypeError, KeyError):
        raise HTTPException(404) from None
    return Response(library.cut_out_png(lesson), media_type="image/png")


def application(live: Live, pairing: Pairing, scratch: Path, address: str) -> FastAPI:
    app = guarded(live, pairing, address, anyone, [paired, library.router, doctor.router])
    app.state.scratch = scratch
    return app


def serve(
    listener: socket.socket, referee: Connection, scratch: Path, key: str, pin: str, address: str
) -> None:
    """It lives as long as the referee does."""
    os.setpgid(0, 0)  # Ctrl-C is the referee's
    os.nice(5)
    views = Live(referee.send)
    app = application(views, Pairing(key, pin), scratch, address)

    def hear(loop: asyncio.AbstractEventLoop) -> None:
        with suppress(EOFError, OSError):
            while True:
                loop.call_soon_threadsafe(views.show, referee.recv())
        shutil.rmtree(scratch, ignore_errors=True)
        os.kill(os.getpid(), signal.SIGKILL)

    async def run() -> None:
        threading.Thread(target=hear, args=(asyncio.get_running_loop(),), daemon=True).start()
        await server_of(app).serve([listener])

    asyncio.run(run())
