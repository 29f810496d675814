"""What the desk's routes read from a request: the event that it names, and its body."""

from fastapi import HTTPException, Request

from slapref.core.errors import BadInputError
from slapref.tournament import archive
from slapref.tournament.desk import Desk
from slapref.tournament.event import Event


def event_of(request: Request, event_id: str) -> Event:
    desk: Desk = request.app.state.desk
    with desk.lock:
        if event_id in ("", desk.event.id):
            return desk.event
        event = archive.load(desk.store, event_id)
    if not event:
        raise HTTPException(404, "there is no such event. Choose one from the list.")
    return event


async def body(request: Request, most: int, mend: str) -> bytes:
    data = b""
    async for chunk in request.stream():
        if len(data := data + chunk) > most:
            raise BadInputError(f"the limit is {most / 1e6:g} MB. {mend}")
    return data
