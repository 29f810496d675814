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

from slapref.core import log
from slapref.protocol.views import View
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
    if not (match := library.match_shown(request)) or deck != match.deck:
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
    from slapref.vision.decks import deck_file, learning  # which load OpenCV

    state = request.app.state
    if not (draft := state.view and state.view.paired.set_up.draft):
        raise HTTPException(404)
    try:
        lesson = learning.learnt(state.scratch / draft.folder, number, "")
    except OSError:
        raise HTTPException(404) from None
    return Response(deck_file.cut_out_png(lesson), media_type="image/png")


def application(live: Live, pairing: Pairing, scratch: Path, address: str) -> FastAPI:
    app = guarded(live, pairing, address, anyone, [paired, library.router, doctor.router])
    app.state.scratch, app.state.view = scratch, None
    return app


def show(app: FastAPI, view: View) -> None:
    app.state.view, app.state.address = view, view.paired and view.paired.address
    public = view.model_copy(update={"paired": None})
    app.state.live.show(public.model_dump_json(), view.model_dump_json())


def serve(
    listener: socket.socket, referee: Connection, scratch: Path, key: str, pin: str, address: str
) -> None:
    """Serve the page for as long as the referee lives."""
    os.setpgid(0, 0)  # Ctrl-C is the referee's
    os.nice(5)
    app = application(Live(referee.send), Pairing(key, pin), scratch, address)

    def receive_views(loop: asyncio.AbstractEventLoop) -> None:
        with suppress(EOFError, OSError):
            while True:
                if view := referee.recv():
                    loop.call_soon_threadsafe(show, app, view)
        shutil.rmtree(scratch, ignore_errors=True)
        os.kill(os.getpid(), signal.SIGKILL)

    async def run() -> None:
        threading.Thread(
            target=receive_views, args=(asyncio.get_running_loop(),), daemon=True
        ).start()
        await server_of(app).serve([listener])

    with log.start("page"):
        asyncio.run(run())
