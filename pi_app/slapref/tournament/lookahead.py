"""Keeps a small Swiss at tables of two from pairing itself into a rematch in a later round.

The pairs who have yet to meet are a graph, with the bye as one more player. Rounds with no rematch
are perfect matchings of it that share no edge. A set of pairs is held as the bits of an integer.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

MOST_PLAYERS = 12

Pair = tuple[int, int]


def rounds_of(players: Sequence[int], bits: Mapping[Pair, int]) -> Iterator[int]:
    """Yield each way to pair all of these players."""
    if not players:
        yield 0
    for other in players[1:]:
        if bit := bits.get((players[0], other)):
            rest = [player for player in players[1:] if player != other]
            yield from (bit | pairs for pairs in rounds_of(rest, bits))


@cache
def subsets(players: int) -> NDArray[np.float32]:
    """Return a row of 0s and 1s for each set of players."""
    return (np.arange(2**players)[:, None] >> np.arange(players) & 1).astype(np.float32)


def may_allow(unmet: list[list[bool]], count: int) -> bool:
    """Rule out `count` rounds if some set of players is short of opponents."""
    inside = subsets(len(unmet))
    sizes, opponents = inside.sum(1), inside @ np.array(unmet, np.float32)
    # Nobody can play more than one of a set in each round.
    if (np.minimum(opponents, count).sum(1) < count * sizes).any():
        return False
    # In each round, somebody in a set of odd size must play somebody outside it.
    return bool((((1 - inside) * opponents).sum(1) >= count * (sizes % 2)).all())


def safest(
    best: list[tuple[int, ...]], costs: Mapping[Pair, int], later: int
) -> list[tuple[int, ...]]:
    """Return the cheapest round of those that leave the most `later` rounds free of rematches.

    `costs` has each pair that has yet to meet, and `best` is the cheapest round of all.
    """
    players = sorted(player for pair in best for player in pair)
    bits = {pair: 1 << bit for bit, pair in enumerate(costs)}
    if not all(pair in bits for pair in best):
        return best

    rounds = list(rounds_of(players, bits))
    own = {player: sum(bit for pair, bit in bits.items() if player in pair) for player in players}

    @cache
    def allows(unmet: int, count: int) -> bool:
        """Whether these pairs make `count` rounds."""
        if not count:
            return True
        due = [[a != b and bool(unmet & own[a] & own[b]) for b in players] for a in players]
        if not may_allow(due, count):
            return False
        fewest = min((unmet & pairs for pairs in own.values()), key=int.bit_count)
        pair = fewest & -fewest  # either one of the rounds has this pair, or none does
        using = (each for each in rounds if each & pair and each & unmet == each)
        return any(allows(unmet ^ each, count - 1) for each in using) or allows(unmet ^ pair, count)

    def pairs_in(chosen: int) -> list[Pair]:
        return [pair for pair, bit in bits.items() if bit & chosen]

    unmet = sum(bits.values())
    spare = next(n for n in range(min(later, len(players)), -1, -1) if allows(unmet, n + 1))
    if allows(unmet ^ sum(bits[a, b] for a, b in best), spare):
        return best
    by_cost = sorted(rounds, key=lambda each: sum(map(costs.__getitem__, pairs_in(each))))
    return [*pairs_in(next(each for each in by_cost if allows(unmet ^ each, spare)))]
