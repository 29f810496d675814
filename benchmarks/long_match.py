"""Stores a very long match that was cut short, as a real table would have."""

from slapref.core.clock import MS, SECOND
from slapref.core.observations import Clear, Flip, Observation, Slap, Start
from slapref.devices.pads.edges import Edge
from slapref.devices.panel import Panel
from slapref.host.match import Match, Seating
from slapref.host.outlets import Outlets
from slapref.referee.opening import LiveOpening
from slapref.rules.deal import Deal
from slapref.rules.games import SLAMWICH
from slapref.rules.settings import Settings
from slapref.vision.decks import deck_file
from slapref.vision.worker import Report

PILE = ("egg", "jam", "bacon", "onion", "cheese", "carrot", "lettuce", "lettuce")


def store_long_match(flips: int) -> None:
    deal = Deal(SLAMWICH, ("Ana", "Ben"), Settings(), (28, 27))
    outlets = Outlets(lambda _: None, print, False, None, Panel())
    seating = Seating(deck_file.DEMO, (0, 1), deal.players)
    match = Match(deal, seating, LiveOpening(deal), outlets, lambda _: None, 0)

    def hear(t: int, seen: list[Observation], slaps: list[Observation]) -> None:
        now = t + 200 * MS
        match.hear([Report(now, seen, now)], slaps, now, now)
        match.keep([Edge(slap.t, slap.player) for slap in slaps if isinstance(slap, Slap)])

    match.order(Start(0))
    hear(t := 0, [], [])
    for flip in range(flips):
        hear(t := t + SECOND, [Flip(t, PILE[flip % len(PILE)])], [])
        if flip % len(PILE) == len(PILE) - 1:
            winner = flip // len(PILE) % 2
            hear(t := t + SECOND, [], [Slap(t, winner), Slap(t + 90 * MS, 1 - winner)])
            hear(t := t + SECOND, [Clear(t)], [])
    match.journal.close()
