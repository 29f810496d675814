"""Which seat each pad belongs to and, with a pad for each pile, which pile it takes."""

from collections.abc import Sequence
from itertools import count, islice

from slapref.core.errors import BadInputError
from slapref.core.observations import Pad, Seat
from slapref.rules.game import Deal

PadMap = dict[Pad, tuple[Seat, int | None]]


def usual_pads(deal: Deal) -> list[Pad]:
    """Each seat's first pad, where the pads are in seat order."""
    return [Pad(seat * deal.pads_each) for seat in deal.seats]


def with_newcomers(deal: Deal, firsts: Sequence[Pad]) -> list[Pad]:
    """Each seat's first pad. A player who joined after the deal has the lowest that was free."""
    free = (Pad(pad) for pad in count() if pad not in firsts)
    return [*firsts, *islice(free, max(0, len(deal.players) - len(firsts)))]


def pad_map(deal: Deal, firsts: Sequence[Pad]) -> PadMap:
    """Map the pads, given each seat's first. A player's second pad is the next one."""
    firsts = with_newcomers(deal, firsts)
    owners = {
        Pad(first + pile): (seat, pile if deal.pads_each > 1 else None)
        for seat, first in zip(deal.seats, firsts, strict=False)
        for pile in range(deal.pads_each)
    }
    if len(owners) < deal.pads_each * len(firsts):
        raise BadInputError("each player needs two pads. Take your seats at pads 1 and 3.")
    return owners
