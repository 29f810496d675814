"""Which player a pad belongs to and, in Slam with `pile_pads=on`, which pile it takes."""

from collections.abc import Sequence
from dataclasses import replace

from slapref.core.errors import BadInputError
from slapref.core.observations import Fault, Observation, Slap
from slapref.rules.deal import Deal
from slapref.rules.games import SLAM


def pads_each(deal: Deal) -> int:
    return 2 if deal.game is SLAM and deal.settings.pile_pads else 1


class PadMap:
    def __init__(self, deal: Deal, firsts: Sequence[int] | None = None) -> None:
        """A player's second pad is the one after their first."""
        each = pads_each(deal)
        firsts = firsts or range(0, each * len(deal.players), each)
        self.owners = {
            first + pile: (seat, pile if each > 1 else None)
            for seat, first in enumerate(firsts)
            for pile in range(each)
        }
        if len(self.owners) < each * len(firsts):
            raise BadInputError("each player needs two pads. Take your seats at pads 1 and 3.")

    def seated(self, heard: Sequence[Observation]) -> list[Observation]:
        """Nobody's pad is left out."""
        kept = []
        for seen in heard:
            if not isinstance(seen, Slap | Fault) or seen.player is None:
                kept.append(seen)
            elif seen.player in self.owners:
                seat, pile = self.owners[seen.player]
                seen = replace(seen, pile=pile) if isinstance(seen, Slap) else seen
                kept.append(replace(seen, player=seat))
        return kept
