"""Edits the record of the present pile, so that it can be ruled again."""

from dataclasses import replace

from slapref.core import observations as seen
from slapref.core.clock import MS, MatchTime
from slapref.core.observations import Flip, Leftover, Observation, Slap
from slapref.rules.turns.table import Table

REACTION = 300 * MS  # a card that was missed is put this long before the slap that followed it


def name_unread(before: Table, since: list[Observation], card: str) -> bool:
    for place, each in reversed(list(enumerate(since))):
        if isinstance(each, Flip | Leftover) and each.card is None:
            since[place] = replace(each, card=card)
            return True
    if None not in before.pile:
        return False
    place = len(before.pile) - 1 - before.pile[::-1].index(None)
    before.pile = (*before.pile[:place], card, *before.pile[place + 1 :])
    return True


def mend(before: Table, since: list[Observation], change: seen.Mend) -> bool:
    """Make the change, and return whether the pile had such a card."""
    flips = [place for place, each in enumerate(since) if isinstance(each, Flip)]
    if isinstance(change, seen.Insert) and change.depth <= len(flips) + 1:
        insert(since, flips, change)
    elif change.depth > len(flips):
        return mend_beneath(before, since, change, change.depth - len(flips))
    elif isinstance(change, seen.Change):
        place = flips[-change.depth]
        since[place] = replace(since[place], card=change.card)  # type: ignore[call-arg]
    else:
        del since[flips[-change.depth]]
    return True


def insert(since: list[Observation], flips: list[int], card: seen.Insert) -> None:
    below = flips[-card.depth] if card.depth <= len(flips) else -1
    above = flips[1 - card.depth] if card.depth > 1 else len(since)
    slaps = (at for at in range(below + 1, above) if isinstance(since[at], Slap))
    pauses = (at for at in range(below + 1, above) if isinstance(since[at], seen.Pause))
    place = min(next(slaps, above), next(pauses, above))
    latest = since[place].t if place < len(since) else card.t
    since.insert(
        place,
        Flip(MatchTime(max(since[place - 1].t if place else 0, latest - REACTION)), card.card),
    )


def mend_beneath(table: Table, since: list[Observation], change: seen.Mend, depth: int) -> bool:
    """Put a leftover, or a card from before an undo, right where it lies."""
    for leftover in (each for each in since if isinstance(each, Leftover) and table.pile):
        table.pile = (*table.pile[1:], leftover.card)
    since[:] = [each for each in since if not isinstance(each, Leftover)]
    cards, place = list(zip(table.pile, table.flippers, strict=True)), len(table.pile) - depth
    if place < -isinstance(change, seen.Insert):
        return False
    if isinstance(change, seen.Insert):
        if not table.holders:
            return False
        under = cards[place][1] if place >= 0 else None
        player = table.holder_from(table.deal.leader if under is None else under + 1)
        table.give(player, -1)
        cards.insert(place + 1, (change.card, player))
    elif isinstance(change, seen.Change):
        cards[place] = (change.card, cards[place][1])
    elif (flipper := cards.pop(place)[1]) is not None:
        table.give(flipper, 1)
        table.out -= {flipper}
    else:  # a leftover came from nobody
        return False
    table.pile, table.flippers = tuple(c for c, _ in cards), tuple(p for _, p in cards)
    if depth <= 3:
        table.race, table.quiet_until = None, max(table.quiet_until, change.t)
    return True
