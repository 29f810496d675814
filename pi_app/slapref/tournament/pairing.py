"""Pairs a Swiss or round-robin round. Players are numbers, best seed first.

The fewest rematches come first, then the closest scores. Tables of two are a matching, and larger
ones are searched for. Searches count steps rather than seconds, so that the same standings give
the same tables on any computer.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from slapref.tournament import lookahead

BYE = -1
FOUR_TIMES = ((0, 0, 0, 0), (0, 1, 2, 3), (0, 2, 3, 1), (0, 3, 1, 2))  # in the field of four
SWAPS, PATIENCE, BRANCHES = 1500, 150, 150_000
REMATCH = 10**8  # more than all gaps in score can add up to
NEVER = 2**60

Met = Counter[tuple[int, int]]  # how often; the lower number is first
Tables = list[tuple[int, ...]]
Numbers = NDArray[np.int64]


def meetings(tables: Sequence[Sequence[int]]) -> Met:
    return Counter(pair for table in tables for pair in combinations(sorted(table), 2))


def sizes(players: int, seats: int) -> list[int]:
    """Return the size of each table, with as few tables as will do, and as even as can be."""
    tables = -(-players // seats)
    return [players // tables + (table < players % tables) for table in range(tables)]


def matching(weights: Mapping[tuple[int, int], int]) -> Tables:
    """Return as many pairs as there can be, and of those the heaviest."""
    import rustworkx

    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    nodes = {player: graph.add_node(player) for player in sorted({p for e in weights for p in e})}
    graph.add_edges_from([(nodes[a], nodes[b], weight) for (a, b), weight in weights.items()])
    pairs = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted(tuple(sorted((graph[a], graph[b]))) for a, b in pairs)


def swiss(
    scores: Mapping[int, float], met: Met, byes: Mapping[int, int], seats: int, later: int = 0
) -> Tables:
    """Seat a Swiss round that has `later` after it, leaders first. A table of one is a bye."""
    order = sorted(scores, key=lambda player: (-scores[player], player))
    spread = (scores[order[0]] - scores[order[-1]]) or 1
    levels = {
        player: round(100 * (scores[player] - scores[order[-1]]) / spread) for player in order
    }
    if seats == 2:
        tables = swiss_pairs(order, levels, met, byes, later)
    else:
        tables = grouped(first_try(order, levels, seats), levels, met)
    rank = {player: place for place, player in enumerate(order)}
    return sorted(tables, key=lambda table: (len(table) == 1, min(map(rank.__getitem__, table))))


def swiss_pairs(
    order: list[int], levels: dict[int, int], met: Met, byes: Mapping[int, int], later: int
) -> Tables:
    # Each aim outweighs all that the later ones can add up to.
    gap = len(order) ** 3
    rematch = gap * 20_000 * len(order)
    rank, alike = {player: place for place, player in enumerate(order)}, Counter(levels.values())
    costs = {}
    for a, b in combinations(sorted(order), 2):
        # Among equals, the top half plays the bottom half.
        apart = alike[levels[a]] // 2 if levels[a] == levels[b] else 1
        costs[a, b] = (
            rematch * met[a, b]
            + gap * (levels[a] - levels[b]) ** 2
            + (abs(rank[a] - rank[b]) - apart) ** 2
        )
    if len(order) % 2:
        fewest = min(byes.get(player, 0) for player in order)
        for player in order:
            if byes.get(player, 0) == fewest:
                below = len(order) - 1 - rank[player]
                costs[BYE, player] = gap * levels[player] ** 2 + below * len(order)
    most = max(costs.values()) + 1
    pairs = matching({pair: most - cost for pair, cost in costs.items()})
    if later and len(order) <= lookahead.MOST_PLAYERS:
        new = {pair: cost for pair, cost in costs.items() if not met[pair]}
        pairs = lookahead.safest(pairs, new, later)
    return [tuple(player for player in pair if player != BYE) for pair in pairs]


def first_try(order: list[int], levels: dict[int, int], seats: int) -> Tables:
    """Seat players down the standings or, while all are level, deal them round the tables."""
    room, queue = sizes(len(order), seats), iter(order)
    if len(set(levels.values())) == 1:
        return [tuple(order[table :: len(room)]) for table in range(len(room))]
    return [tuple(next(queue) for _ in range(size)) for size in room]


def circle(players: int, turn: int) -> set[tuple[int, int]]:
    """Return one round of the circle method. With an odd number, one pair names nobody."""
    ring = players - 1 + players % 2
    pairs = [((turn + step) % ring, (turn - step) % ring) for step in range(1, ring // 2 + 1)]
    return {(min(pair), max(pair)) for pair in [*pairs, (turn % ring, ring)]}


def robin_pairs(unmet: Sequence[tuple[int, int]], founders: int, turn: int) -> Tables:
    """Pair by the circle, except that a late entry with matches to make up comes first."""
    left, usual = Counter(player for pair in unmet for player in pair), circle(founders, turn)
    return matching({(a, b): 1000 * (left[a] + left[b]) + ((a, b) in usual) for a, b in unmet})


def robin_groups(players: list[int], met: Met, seats: int, turn: int) -> Tables:
    """Seat larger tables with as many new meetings as can be found."""
    if len(players) == seats**2 and seats < 6 and turn <= seats:
        tables = plane(players, seats, turn)
    else:
        # Starting from a pair that has yet to meet makes sure that the event ends.
        pair = next(pair for pair in combinations(players, 2) if not met[pair])
        queue = iter([*pair, *(player for player in players if player not in pair)])
        tables = [tuple(next(queue) for _ in range(size)) for size in sizes(len(players), seats)]
    return grouped(tables, dict.fromkeys(players, 0), Counter(set(met)))


def plane(players: list[int], side: int, slope: int) -> Tables:
    """Seat 9, 16 or 25 players along parallel lines of a square, so that each two meet once."""

    def row(start: int, column: int) -> int:
        return start ^ FOUR_TIMES[slope][column] if side == 4 else (start + slope * column) % side

    if slope == side:
        return [tuple(players[column::side]) for column in range(side)]
    return [tuple(players[side * row(s, c) + c] for c in range(side)) for s in range(side)]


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
