"""The desk's routes for rosters: a preview, and the import. Both take the file as the body."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool

from slapref.core.files import located
from slapref.protocol.desk_roster import Imported, RosterPreview
from slapref.protocol.desk_setup import Player
from slapref.tournament import roster
from slapref.tournament.roster_file import MOST_MB
from slapref.web.desk_requests import body

router = APIRouter(prefix="/api")
Choices = Annotated[tuple[str, ...], Query()]


async def file_in(request: Request) -> bytes:
    return await body(request, MOST_MB * 10**6, "Save only the roster's sheet, as CSV.")


def entered(request: Request, add: bool) -> tuple[Player, ...]:
    event = request.app.state.desk.event
    return (*event.players, *event.absent) if add else ()


@router.post("/roster/preview")
async def preview(
    request: Request, name: str = "the roster", choose: Choices = (), add: bool = False
) -> RosterPreview:
    data = await file_in(request)
    with located(name[:80]):
        read = await run_in_threadpool(roster.read, data, choose, entered(request, add))
    return await run_in_threadpool(roster.preview, read)


@router.post("/roster")
async def import_roster(
    request: Request,
    name: str = "the roster",
    choose: Choices = (),
    add: bool = False,
    division: str = "",
) -> Imported:
    data, desk = await file_in(request), request.app.state.desk
    read = await run_in_threadpool(
        roster.settled, name[:80], data, choose, roster.as_query, entered(request, add)
    )
    if add:
        players = [replace(each, division=each.division or division) for each in read.players]
        await run_in_threadpool(desk.add_players, players)
    else:
        await run_in_threadpool(roster.replace_players, desk, read)
    return {"players": len(read.players), "notices": roster.remarks(read)}
