"""Saves events in the store and loads them. It is apart so that `verify` loads no pydantic."""

import json
import secrets
from dataclasses import replace

from pydantic import TypeAdapter, ValidationError

from slapref.protocol.messages import MOST_TABLES
from slapref.tournament.event import Event, EventMatch
from slapref.tournament.store import Store, unreadable

EVENT, MATCH = TypeAdapter(Event), TypeAdapter(EventMatch)


def new_event() -> Event:
    pins = secrets.SystemRandom().sample(range(10**6), MOST_TABLES + 1)
    arbiter, *stewards = (f"{pin:06}" for pin in pins)
    return Event(secrets.token_hex(5), arbiter, tuple(stewards))


def load(store: Store, event_id: str | None = None) -> Event | None:
    """Return the event with that id, or the latest if none is given."""
    for row in store.events():
        if event_id in (None, row["id"]):
            try:
                matches = tuple(map(MATCH.validate_json, store.matches(row["id"])))
                return replace(EVENT.validate_json(row["body"]), matches=matches)
            except ValidationError:
                raise unreadable(ValueError("an event in it is damaged")) from None
    return None


def save(store: Store, event: Event, before: Event | None) -> None:
    """Write only what has changed, since a long round robin has thousands of matches."""
    if not before or replace(event, matches=()) != replace(before, matches=()):
        store.put_event(event.id, EVENT.dump_json(event, exclude={"matches"}).decode())
    old = before.matches if before and before.id == event.id else ()
    for index, match in enumerate(event.matches):
        if index >= len(old) or match is not old[index]:
            store.put_match(event.id, match.number, MATCH.dump_json(match).decode())
            for game in match.games:
                if match.table and not game.places:
                    names = json.dumps(event.names(game.players))
                    store.put_sent(game.id, event.id, match.table, event.title(match, game), names)
