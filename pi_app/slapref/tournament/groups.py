"""Seats tables of three or more, where no matching algorithm applies.

The fewest rematches come first, then the closest scores. Both searches count steps rather than
seconds, so the same standings give the same tables on any computer.
"""

from collections import Counter
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

Met = Counter[tuple[int, int]]  # how often; the lower number is first
Tables = list[tuple[int, ...]]

SWAPS, PATIENCE, BRANCHES = 1500, 150, 150_000
REMATCH = 10**8  # more than all gaps in score can add up to
NEVER = 2**60
Numbers = NDArray[np.int64]


def grouped(start: Tables, levels: Mapping[int, int], met: Met) -> Tables:
    """Reseat `start` at tables of the same sizes, never worse. Levels are scores, 0 to 100."""
    players = [player for table in start for player in table]
    again = np.array([[met[min(a, b), max(a, b)] for b in players] for a in players], np.int64)
    level = np.array([levels[player] for player in players], np.int64)
    costs = REMATCH * again + (level[:, None] - level) ** 2
    room = [len(table) for table in start]
    at = swapped(costs, np.repeat(np.arange(len(room)), room))
    rematches = int(again[at[:, None] == at].sum()) // 2
    if rematches and (better := searched(again.tolist(), room, rematches)):
        at = swapped(costs, np.array(better))
    return [tuple(players[i] for i in np.flatnonzero(at == table)) for table in range(len(room))]


def swapped(costs: Numbers, at: Numbers) -> Numbers:
    """Improve a seating by tabu search: make the best swap, then leave those two alone a while."""
    everyone = np.arange(len(at))
    beside = np.stack([costs[:, at == table].sum(1) for table in range(at.max() + 1)], 1)
    cost = least = int(beside[everyone, at].sum()) // 2
    best, found, rests = at.copy(), 0, np.zeros(len(at), np.int64)
    for step in range(min(SWAPS, len(at) ** 2)):
        if not least or (least < REMATCH and step - found > PATIENCE):
            break
        moving = beside[:, at] - beside[everyone, at][:, None] - costs
        change = moving + moving.T
        resting = rests > step
        barred = (resting[:, None] | resting) & (change >= least - cost)
        # Swapping two players who are both content only wanders.
        if cost >= REMATCH:
            content = beside[everyone, at] < REMATCH
            barred |= content[:, None] & content
        change[barred | (at[:, None] == at)] = NEVER
        a, b = divmod(int(change.argmin()), len(at))
        if change[a, b] == NEVER:
            continue
        cost += int(change[a, b])
        beside[:, at[a]] += costs[b] - costs[a]
        beside[:, at[b]] += costs[a] - costs[b]
        at[a], at[b] = at[b], at[a]
        rests[a], rests[b] = step + 2 + step % 3, step + 2 + step % 5
        if cost < least:
            least, best, found = cost, at.copy(), step
    return best


def searched(again: list[list[int]], room: list[int], to_beat: int) -> list[int] | None:
    """Find a seating with fewer rematches by branch and bound, exhaustive up to 12 players."""
    tables: list[list[int]] = [[] for _ in room]
    at, best, branches = [0] * len(again), None, 0

    def seat(player: int, rematches: int) -> None:
        nonlocal best, to_beat, branches
        if player == len(again):
            best, to_beat = at.copy(), rematches
            return
        opened = set()
        for number, table in enumerate(tables):
            if len(table) == room[number] or (not table and room[number] in opened):
                continue
            if not table:
                opened.add(room[number])  # empty tables of one size are all alike
            branches += 1
            total = rematches + sum(map(again[player].__getitem__, table))
            if total < to_beat and branches < BRANCHES:
                at[player] = number
                table.append(player)
                seat(player + 1, total)
                table.pop()

    seat(0, 0)
    return best
