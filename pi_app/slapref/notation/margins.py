"""The margin by which a race was won, as the banner and the photo finish both give it.

A call stores its margin over the next player to slap. One who slaps later still may be closer,
once their head start is counted, so the margin that is shown is taken from all the slaps.
"""

from collections.abc import Iterable
from dataclasses import replace

from slapref.core.calls import Kind
from slapref.core.clock import MS, SECOND
from slapref.core.observations import Observation, Seat, Slap
from slapref.notation.words import CallView
from slapref.rules.game import Deal
from slapref.rules.race import MARGIN_WINDOW

ROUNDING = 0.01  # ms, by which a stored margin may differ from the slaps' own times


def milliseconds(ms: float) -> str:
    return f"{ms:.1f} ms" if ms < 10 else f"{int(ms + 0.5)} ms"


def gaps(call: CallView, deal: Deal, observations: Iterable[Observation]) -> dict[Seat, float]:
    """How many milliseconds behind the winner each other player was, counting head starts."""
    t, winner, found = round(call.t * SECOND), call.seats[0], dict[Seat, float]()
    for slap in observations:
        if isinstance(slap, Slap) and slap.player != winner and slap.t <= t + MARGIN_WINDOW:
            gap = slap.t - deal.head_start(slap.player) - (t - deal.head_start(winner))
            if gap > 0:
                found.setdefault(slap.player, round(gap / MS, 3))
    return found


def with_margin(call: CallView, deal: Deal, observations: Iterable[Observation]) -> CallView:
    """The call with its margin over the closest player, which its `why` then explains."""
    if call.call not in (Kind.PILE, Kind.FIRST) or call.margin_ms is None:
        return call
    margin, counting = call.margin_ms, ""
    behind = gaps(call, deal, observations) if deal.head_starts else {}
    # A slap that counted for nothing, as one of a drumming hand, may be closer than the margin.
    rivals = [
        seat
        for seat, gap in behind.items()
        if abs(gap - margin) < ROUNDING or (gap < margin and deal.head_start(seat))
    ]
    if rivals:
        second = min(rivals, key=behind.__getitem__)
        margin = behind[second]
        starts = [
            f"{deal.players[seat]}'s head start of {deal.head_start(seat) // MS} ms"
            for seat in (call.seats[0], second)
            if deal.head_start(seat)
        ]
        counting = f", counting {' and '.join(starts)}" if starts else ""
    if call.call == Kind.FIRST and not counting:  # its sentence has the margin
        return call
    why = f"{call.why} First by {milliseconds(margin)}{counting}."
    return replace(call, margin_ms=margin, why=why.strip())
