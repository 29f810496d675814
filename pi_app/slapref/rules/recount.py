"""Counting every card at once: where a difference goes, and what is said of it."""

from dataclasses import replace

from slapref.core.calls import Call, Kind
from slapref.core.observations import Recount
from slapref.rules.state import Table


def with_piles(table: Table, recount: Recount) -> Recount:
    """The recount with every pile's size. If none was counted, the largest makes up the deck.

    A pile keeps its top card, and an empty one stays empty, so a difference may be left over.
    """
    sizes = list(table.pile_sizes)
    spare = table.deal.total - sum(recount.hands) - sum(sizes)
    for pile in sorted(range(len(sizes)), key=lambda pile: -sizes[pile]):
        if sizes[pile]:
            size = max(1, recount.piles[pile] if recount.piles else sizes[pile] + spare)
            sizes[pile], spare = size, spare - size + sizes[pile]
    return replace(recount, piles=tuple(sizes))


def call_for(table: Table, recount: Recount) -> Call:
    """The call for a recount that is about to be made. Its `cards` go to the middle."""
    middle = sum(recount.piles)
    return Call(
        recount.t, Kind.CORRECTION, recount.verb, hands=recount.hands,
        cards=middle - table.pile_size or None,
        missing=table.deal.total - sum(recount.hands) - middle or None,
    )  # fmt: skip
