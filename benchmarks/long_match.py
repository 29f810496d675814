"""Stores a very long match that was cut short, as a real table would have."""

from slapref.core.clock import MS, SECOND, DeviceTime
from slapref.core.observations import Clear, Flip, Hit, Observation, Pad, Start
from slapref.devices.pads.edges import Edge, PadNews
from slapref.devices.panel import Panel
from slapref.host.devices import SteppedDevices
from slapref.host.match import Match
from slapref.host.outputs import Outputs
from slapref.referee.referee import UNTIMED
from slapref.rules.game import Deal
from slapref.rules.games import SLAMWICH
from slapref.rules.settings import Settings
from slapref.storage.journal import Seating
from slapref.vision.decks import catalog
from slapref.vision.messages import Report

PILE = ("egg", "jam", "bacon", "onion", "cheese", "carrot", "lettuce", "lettuce")


def store_long_match(flips: int) -> None:
    deal = Deal(SLAMWICH, ("Ana", "Ben"), Settings(), (28, 27))
    outputs = Outputs(lambda _: None, print, False, None, Panel())
    seating = Seating(catalog.DEMO, (Pad(0), Pad(1)), deal.players)
    match = Match(deal, seating, SteppedDevices(print), outputs, live=True, pads_correct=True)
    t = DeviceTime(SECOND)

    def play(seen: list[Observation[DeviceTime]], hits: list[Hit]) -> DeviceTime:
        now, edges = DeviceTime(t + 200 * MS), [Edge(hit.t, hit.pad) for hit in hits]
        match.advance(now, [Report(now, seen, now)], PadNews(edges, now), [*hits])
        return DeviceTime(t + SECOND)

    match.correct(Start(UNTIMED))
    for flip in range(flips):
        t = play([Flip(t, PILE[flip % len(PILE)])], [])
        if flip % len(PILE) == len(PILE) - 1:
            winner = flip // len(PILE) % 2
            t = play([], [Hit(t, Pad(winner)), Hit(DeviceTime(t + 90 * MS), Pad(1 - winner))])
            t = play([Clear(t)], [])
    match.journal.close()
