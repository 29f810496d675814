"""What the hall sees without pairing: the event as the arbiter chose to show it, and the clock."""

from math import ceil

from slapref.protocol.desk_setup import Display
from slapref.protocol.desk_views import ClockView, EventView
from slapref.tournament.event import Event
from slapref.tournament.public_names import for_the_public
from slapref.tournament.views import event_view


def with_hall_names(event: Event) -> Event:
    return for_the_public(event) if event.display.short_names else event


def hall_view(event: Event) -> EventView:
    shown = event_view(with_hall_names(event))
    if top := event.display.top:
        shown["standings"] = [row for row in shown["standings"] if row["rank"] <= top]
    return shown


def clock_view(display: Display, now: float) -> ClockView:
    run = 0 if display.clock_from is None else max(0, now - display.clock_from)
    return {
        "left_s": max(0, ceil(display.clock_s - run)),
        "running": display.clock_from is not None,
    }
