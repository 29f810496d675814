"""The finishing order of one game."""

import json

from slapref.core.calls import Kind
from slapref.rules.state import Table
from slapref.storage.journal import Record


def places(table: Table, record: Record) -> tuple[int, ...]:
    """Rank the winner, then by cards, then by who stayed in longer. Level players share a place."""
    calls = map(json.loads, record.bodies("call"))
    out_at = {call["player"]: call["t"] for call in calls if call["call"] == Kind.OUT}
    sign = -1 if table.deal.game.fewest_win else 1
    merits = [
        (seat == table.winner, sign * cards, 0 if cards else out_at.get(name, 0))
        for seat, (name, cards) in enumerate(zip(table.deal.players, table.hands, strict=True))
    ]
    if table.winner is None:  # the last two drew, whichever ran out first
        merits = [min(merit, sorted(merits)[-2]) for merit in merits]
    return tuple(1 + sum(other > merit for other in merits) for merit in merits)
