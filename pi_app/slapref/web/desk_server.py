"""The desk's server. Anyone may see scores and standings; all else needs pairing."""

import asyncio
import json
import re
import secrets
import socket
import threading
import time

import uvicorn
from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from slapref.core.errors import BadInputError
from slapref.link import ticket
from slapref.link.transport import DeskLink
from slapref.protocol.desk_commands import AnyDeskCommand
from slapref.protocol.desk_views import DeskLive, ListedEvent, LogView, ResultView, Scoreboard
from slapref.tournament import publishing, recovery, slips, spreadsheet, views
from slapref.tournament.desk import Desk
from slapref.tournament.event import Event
from slapref.tournament.public_views import clock_view, hall_view, with_hall_names
from slapref.web import desk_backups, desk_broker, desk_records, desk_roster
from slapref.web.auth import config_of, download, guarded, qr_code
from slapref.web.desk_requests import body, event_of
from slapref.web.live import Live
from slapref.web.pairing import Pairing
from slapref.web.shells import desk_page

COOKIE = "slapref-desk"
TICK_S, SHOW_EVERY = 0.1, 2
LONGEST_COMMAND = 64_000
COMMAND: TypeAdapter[AnyDeskCommand] = TypeAdapter(AnyDeskCommand)
RUN = secrets.token_hex(4)  # tells one run's versions from another's

anyone, paired = APIRouter(), APIRouter(prefix="/api")


@anyone.get("/")
@anyone.get("/watch")
def index() -> Response:
    return desk_page()


@anyone.get("/event")
def public_event(request: Request) -> Response:
    """Return the public view, cached because every phone in the hall asks after each result."""
    state = request.app.state
    with state.publishing:
        if state.published[0] is not (event := state.desk.event):
            state.published = (event, to_json(hall_view(event)))
        return Response(state.published[1], media_type="application/json")


@paired.get("/event")
def whole_event(request: Request, event: str = "", round: int = 0) -> Response:
    view = views.event_view(event_of(request, event), True, round)
    return Response(to_json(view), media_type="application/json")


@paired.get("/log")
def event_log(request: Request, event: str = "") -> LogView:
    desk, event = request.app.state.desk, event_of(request, event).id
    with desk.lock:
        return views.log_view(desk.store, event)


@paired.get("/events")
def events(request: Request) -> list[ListedEvent]:
    desk: Desk = request.app.state.desk
    with desk.lock:
        rows = [dict(row) | json.loads(row["body"]) for row in desk.store.events()]
    return [
        {"id": row["id"], "at": row["at"], "name": row["plan"]["name"], "over": row["over"]}
        for row in rows
        if row["started"]
    ]


@paired.get("/find")
def find(request: Request, digest: str) -> list[ResultView]:
    digits = re.sub(r"[\s-]", "", digest).casefold()
    if not re.fullmatch(r"[0-9a-f]{8,64}", digits):
        raise BadInputError("that is no digest. Give its first 8 to 64 digits, of 0-9 and a-f.")
    with request.app.state.desk.lock:
        rows = request.app.state.desk.store.find(digits)
    return [views.result_view(row) | {"own": bool(row["own"])} for row in rows]


@paired.get("/results.csv")
def results(request: Request, event: str = "") -> Response:
    return download("results.csv", spreadsheet.results_csv(event_of(request, event)), "text/csv")


@paired.get("/standings.csv")
def standings(request: Request, event: str = "") -> Response:
    data = spreadsheet.standings_csv(event_of(request, event))
    return download("standings.csv", data, "text/csv")


@paired.get("/results.html")
def published(request: Request, event: str = "", full_names: bool = False) -> Response:
    if not (chosen := event_of(request, event)).started:
        raise BadInputError("there are no results yet. Start the event first.")
    return download("results.html", publishing.page(chosen, full_names), "text/html")


@paired.get("/watch.svg")
def watch_qr_code(request: Request) -> Response:
    return qr_code(request, "/watch")


@paired.get("/slip-rules")
def slip_rules(request: Request) -> list[slips.SlipRules]:
    return slips.slip_rules(request.app.state.desk.event.plan)


@paired.get("/tickets/{number}")
def table_ticket(request: Request, number: int) -> Response:
    for each in request.app.state.link.tickets:
        if each.table == number:
            return download(f"table-{number}.txt", ticket.text_of(each).encode(), "text/plain")
    raise HTTPException(404, f"table {number} has no code. Run `slapref broker --tables {number}`.")


@paired.post("/do")
async def do(request: Request) -> None:
    text = await body(request, LONGEST_COMMAND, "Send less at a time.")
    try:
        arguments = dict(COMMAND.validate_json(text))
    except ValidationError as error:
        fault = error.errors()[0]
        what = next((part for part in fault["loc"][:0:-1] if isinstance(part, str)), "the command")
        raise BadInputError(f"{what[:40]} is not right. {fault['msg'][:200]}.") from None
    await run_in_threadpool(getattr(request.app.state.desk, arguments.pop("do")), **arguments)


def scoreboard(desk: Desk, event: Event) -> Scoreboard:
    board = Scoreboard(version=f"{RUN}-{desk.version}", scores=views.scores(desk, event))
    if event.display.clock_s:
        board["clock"] = clock_view(event.display, time.time())
    return board


def live_views(desk: Desk, link: DeskLink) -> tuple[DeskLive, DeskLive]:
    """Return what changes by the second, for the hall and for a paired browser."""
    with desk.lock:
        return {"event": scoreboard(desk, with_hall_names(desk.event)), "paired": False}, {
            "event": scoreboard(desk, desk.event),
            "desk": views.arbiters_view(desk, *desk_broker.codes_and_trouble(desk, link)),
            "paired": True,
        }


def show(live: Live, both: tuple[DeskLive, DeskLive]) -> None:
    live.show(*(to_json(view).decode() for view in both))


def application(desk: Desk, link: DeskLink, pairing: Pairing, address: str) -> FastAPI:
    private = [
        paired,
        desk_records.paired,
        desk_broker.paired,
        desk_roster.router,
        desk_backups.router,
    ]
    app = guarded(Live(lambda _: None), pairing, address, [anyone, desk_records.cards], private)
    app.state.desk, app.state.link = desk, link
    app.state.publishing, app.state.published = threading.Lock(), (None, "")
    return app


async def serve(app: FastAPI, listener: socket.socket) -> None:
    """Serve the desk and poll its tables. If polling fails, stop rather than show stale scores."""
    desk, link, live = app.state.desk, app.state.link, app.state.live

    async def poll_tables() -> None:
        while True:
            for _ in range(SHOW_EVERY):
                await asyncio.sleep(TICK_S)
                if not recovery.is_waiting():  # tables keep their results until it is settled
                    await asyncio.to_thread(desk.tick, link)
            show(live, await asyncio.to_thread(live_views, desk, link))

    app.state.host = listener.getsockname()[0]
    server, polling = uvicorn.Server(config_of(app)), asyncio.create_task(poll_tables())
    polling.add_done_callback(lambda _: setattr(server, "should_exit", True))
    await server.serve([listener])
    if polling.done():
        polling.result()
