"""The page's server. Anyone may watch the score; all else needs pairing."""

import asyncio
import os
import shutil
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache, partial
from multiprocessing.connection import Connection
from pathlib import Path

import uvicorn
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response

from slapref.core import log
from slapref.core.errors import BadInputError
from slapref.core.network import listening
from slapref.devices.pads.browser import PadMessage
from slapref.protocol.views import View
from slapref.web import cameras, doctor, library, pads, players
from slapref.web.auth import config_of, guarded, must_be_paired
from slapref.web.live import Live
from slapref.web.pairing import Pairing
from slapref.web.shells import table_page

SECURE_PORT = 8443

anyone, paired = APIRouter(), APIRouter(prefix="/api")


@anyone.get("/")
@anyone.get("/watch")
def index() -> Response:
    return table_page()


@anyone.get("/card")
def card(deck: str, kind: str, request: Request, match: int | None = None) -> Response:
    """Send a card's picture as it is now or, given a stored `match`, as it was then."""
    shown = library.match_shown(request)
    if not shown or deck != shown.deck or match not in (None, shown.number):
        must_be_paired(request)
    if not (png := library.faces_of(deck, match=match).get(kind.casefold())):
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
        lesson = learning.learnt(state.scratch / draft.folder, number)
    except OSError:
        raise HTTPException(404) from None
    return Response(deck_file.cut_out_png(lesson), media_type="image/png")


def application(
    live: Live, pairing: Pairing, scratch: Path, address: str,
    slap: Callable[[PadMessage], None] = lambda _: None,
) -> FastAPI:  # fmt: skip
    public = [anyone, pads.anyone, cameras.anyone, players.anyone]
    stored = APIRouter(dependencies=[Depends(library.must_be_unlocked)])
    for router in (library.router, players.paired):
        stored.include_router(router)
    private = [paired, stored, doctor.router, pads.paired, cameras.paired]
    app = guarded(live, pairing, address, public, private)
    app.state.scratch, app.state.view = scratch, None
    app.state.slap, app.state.pad_sockets, app.state.phone = slap, [], cameras.Phone()
    return app


def show(app: FastAPI, view: View) -> None:
    app.state.view, app.state.address = view, view.paired and view.paired.address
    public = view.model_copy(update={"paired": None})
    app.state.live.show(public.model_dump_json(), view.model_dump_json())


class ChildServer(uvicorn.Server):
    """A server that leaves Ctrl-C to the referee."""

    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()


def serve_https(app: FastAPI) -> int:
    """Serve over HTTPS as well, and return the port. Only a phone's camera needs it."""
    from slapref.web.certificate import certificate_file

    config = config_of(app, ssl_certfile=certificate_file(), lifespan="off")
    listener = listening(None, SECURE_PORT, app.state.host)
    app.state.secure_server = asyncio.create_task(ChildServer(config).serve([listener]))
    return int(listener.getsockname()[1])


def serve(
    listener: socket.socket, referee: Connection, scratch: Path, key: str, pin: str, address: str
) -> None:
    """Serve the page for as long as the referee lives."""
    if sys.platform != "win32":
        os.nice(5)
    app = application(Live(referee.send), Pairing(key, pin), scratch, address, referee.send)
    app.state.host, app.state.secure_port = (
        listener.getsockname()[0],
        cache(partial(serve_https, app)),
    )

    def receive_views(loop: asyncio.AbstractEventLoop) -> None:
        with suppress(EOFError, OSError):
            while True:
                if view := referee.recv():
                    loop.call_soon_threadsafe(show, app, view)
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(0)

    async def run() -> None:
        threading.Thread(
            target=receive_views, args=(asyncio.get_running_loop(),), daemon=True
        ).start()
        await ChildServer(config_of(app)).serve([listener])

    with log.start("page"):
        with log.logged(OSError, BadInputError):  # all else works without it
            app.state.phone.relay.listen()
        asyncio.run(run())
