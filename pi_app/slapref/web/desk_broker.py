"""The desk's routes that start and stop the broker, and when its absence is worth a warning."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

from fastapi import APIRouter, FastAPI, Request

from slapref.core.errors import BadInputError
from slapref.link import broker, ticket
from slapref.link.running import DeskBroker
from slapref.link.transport import DeskLink
from slapref.protocol.dispute_views import BrokerView
from slapref.protocol.messages import MOST_TABLES
from slapref.tournament.desk import Desk


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    with closing(DeskBroker(app.state.host)) as app.state.broker:
        app.state.broker.carry_on()
        yield


paired = APIRouter(prefix="/api", lifespan=lifespan)


def codes_and_trouble(desk: Desk, link: DeskLink) -> tuple[dict[int, str], str]:
    """Return the tables' codes and the broker's trouble, or neither if it is off and not missed."""
    codes, event = {each.table: each.code for each in link.tickets}, desk.event
    if link.trouble:
        own = {1} if ticket.path().exists() else set()
        used = {match.table for match in event.matches} - {0, *event.paper, *desk.heard, *own}
        if event.over or not used - {*event.closed}:
            return {}, ""
    return codes, link.trouble


@paired.get("/broker")
def status(request: Request) -> BrokerView:
    state = request.app.state
    return {
        "state": state.broker.state,
        "tables": max(broker.issued_tables(), default=broker.USUAL_TABLES),
        "notice": state.broker.notice or state.link.damage or state.receiver.trouble,
    }


@paired.post("/broker/start")
def start(request: Request, tables: int | None = None, port: int | None = None) -> None:
    if tables is not None and not 1 <= tables <= MOST_TABLES:
        raise BadInputError(f"there may be 1 to {MOST_TABLES} boxes. Give a number in that range.")
    if port is not None and not 0 < port < 2**16:
        raise BadInputError("that is no port. Give one from 1 to 65535.")
    request.app.state.broker.start(tables, port)


@paired.post("/broker/stop")
def stop(request: Request) -> None:
    request.app.state.broker.stop()
