"""Saves events in the store and loads them. It is apart so that `verify` loads no pydantic."""

import json
import secrets
from dataclasses import replace

from pydantic import TypeAdapter, ValidationError

from slapref.protocol.messages import MOST_TABLES
from slapref.tournament.event import Event, EventMatch
from slapref.tournament.store import Store, unreadable

EVENT, MATCH = TypeAdapter(Event), TypeAdapter(EventMatch)
COUNTED, OVERRULED, VOIDED = "counted", "the arbiter overruled it", "a ruling voided it"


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
    old = {m.number: m for m in before.matches} if before and before.id == event.id else {}
    for match in event.matches:
        was = old.pop(match.number, None)
        if match is not was:
            store.put_match(event.id, match.number, MATCH.dump_json(match).decode())
            save_fates(store, was, match)
            for game in match.games:
                if match.table and not game.places:
                    names = json.dumps(event.names(game.players))
                    store.put_sent(game.id, event.id, match.table, event.title(match, game), names)
    for was in old.values():
        store.drop_match(event.id, was.number)
        save_fates(store, was, None)


def fates(match: EventMatch | None) -> dict[str, str]:
    """Return, for each game with a result, whether a table's result for it would still count."""
    if not match:
        return {}
    return {
        g.id: OVERRULED if g.reason or match.reason else COUNTED for g in match.games if g.places
    }


def save_fates(store: Store, before: EventMatch | None, after: EventMatch | None) -> None:
    """Mark the tables' results that a change to a match has overruled, voided or brought back."""
    old, new = fates(before), fates(after)
    for game in old | new:
        was, now = old.get(game, VOIDED), new.get(game, VOIDED)
        if was != now:
            store.change_fate(game, was, now)
