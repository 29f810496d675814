"""Edits of a pile's history, after which the ordinary rules rule it again."""

from dataclasses import replace

from slapref.core import observations as seen
from slapref.core.clock import MS, MatchTime
from slapref.core.observations import NO_CARD, Flip, Leftover, Observation
from slapref.rules.state import Rewind
from slapref.rules.turns.table import TurnsTable

REACTION = 300 * MS  # a card that was missed is put this long before the slap that followed it


def flips_in(since: list[Observation]) -> list[int]:
    return [place for place, each in enumerate(since) if isinstance(each, Flip)]


def name_unread(before: TurnsTable, since: list[Observation], card: str) -> bool:
    """Name the latest unread card. If it is not the card under it, it was surely flipped."""
    for place, each in reversed(list(enumerate(since))):
        if isinstance(each, Flip | Leftover) and each.card is None:
            named = since[place] = replace(each, card=card)
            laid = [o.card for o in since[:place] if isinstance(o, Flip | Leftover)]
            is_twin = [*before.pile, *laid][-1:] == [card]
            if isinstance(named, Flip) and named.rival == NO_CARD and not is_twin:
                since[place] = replace(named, rival=None)
            return True
    if None not in before.pile:
        return False
    place = len(before.pile) - 1 - before.pile[::-1].index(None)
    before.pile = (*before.pile[:place], card, *before.pile[place + 1 :])
    return True


def mend(before: TurnsTable, since: list[Observation], change: seen.Mend) -> bool:
    """Make the change, and return whether the pile had such a card."""
    flips = flips_in(since)
    if isinstance(change, seen.Insert):
        if change.depth > len(flips) + 1:
            return False
        insert(since, change.depth, Flip(change.t, change.card))
    elif change.depth > len(flips):
        depth = change.depth - len(flips)
        return isinstance(change, seen.Change) and rename_leftover(
            before, since, depth, change.card
        )
    elif isinstance(change, seen.Change | seen.Confirm):
        flip = since[place := flips[-change.depth]]
        assert isinstance(flip, Flip)
        card = change.card if isinstance(change, seen.Change) else flip.card
        since[place] = replace(flip, card=card, rival=None)
        return isinstance(change, seen.Change) or flip.rival is not None
    else:
        del since[flips[-change.depth]]
    return True


def insert(since: list[Observation], depth: int, flip: Flip) -> None:
    """Put a flip in, before the first slap, pause or count that followed the card under it."""
    flips = flips_in(since)
    below = flips[-depth] if depth <= len(flips) else -1
    above = flips[1 - depth] if depth > 1 else len(since)
    stops = seen.Slap | seen.Pause | seen.Recount | Rewind
    place = next((at for at in range(below + 1, above) if isinstance(since[at], stops)), above)
    latest = since[place].t if place < len(since) else flip.t
    earliest = since[place - 1].t if place else 0
    since.insert(place, replace(flip, t=MatchTime(max(earliest, latest - REACTION))))


def rename_leftover(before: TurnsTable, since: list[Observation], depth: int, card: str) -> bool:
    for leftover in (each for each in since if isinstance(each, Leftover) and before.pile):
        before.pile = (*before.pile[1:], leftover.card)
    since[:] = [each for each in since if not isinstance(each, Leftover)]
    if (place := len(before.pile) - depth) < 0:
        return False
    before.pile = (*before.pile[:place], card, *before.pile[place + 1 :])
    return True
