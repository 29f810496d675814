"""Ranks the players of an event."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations, groupby

from slapref.tournament.event import Event, EventMatch
from slapref.tournament.scoring import game_points, going_through, points

TIE_BREAKS = {
    "opponents": "Opponents' points",
    "head-to-head": "Head to head",
    "game-points": "Game points",
    "wins": "Matches won",
}


@dataclass
class Standing:
    player: int
    rank: int = 0
    played: int = 0
    byes: int = 0
    points: float = 0
    reached: int = 0  # the last round in which they had a seat
    tie_breaks: dict[str, float] = field(default_factory=lambda: dict.fromkeys(TIE_BREAKS, 0))


def match_points(event: Event, match: EventMatch) -> list[float]:
    if len(match.players) == 1 and event.plan.system == "round-robin":
        return [0]  # everyone plays everyone, so a rest is worth nothing
    earned = zip(match.players, points(event.plan.points, match.places), strict=True)
    return [0 if player in match.gone else value for player, value in earned]


def tallied(event: Event) -> list[Standing]:
    """Return each player's totals, unranked."""
    rows = [Standing(player) for player in range(len(event.players))]
    over = [match for match in event.matches if match.places]
    for match in over:
        counted = [] if match.reason else [game for game in match.games if not game.sudden_death]
        in_games = game_points(event.plan.points, match) if counted else {}
        earnings = zip(match.players, match.places, match_points(event, match), strict=True)
        for player, place, earned in earnings:
            row = rows[player]
            row.points = round(row.points + earned, 6)
            row.byes += len(match.players) == 1
            row.played += len(match.players) > 1 and player not in match.gone
            # A game that was never played goes the way of its match.
            unplayed = event.plan.games - len(counted)
            row.tie_breaks["game-points"] += in_games.get(player, 0) + unplayed * earned
            row.tie_breaks["wins"] += place == 1 and match.places.count(1) == 1 < len(match.places)
    for match in over:
        for player in match.players:
            others = [rows[other].points for other in match.players if other != player]
            others = others or [rows[player].points]  # a bye is an opponent as good as oneself
            rows[player].tie_breaks["opponents"] += sum(others) / len(others)
    return rows


def head_to_head(event: Event) -> Counter[tuple[int, int]]:
    """Count how often the first of each pair finished above the second, less how often below."""
    net: Counter[tuple[int, int]] = Counter()
    for match in event.matches:
        placed = zip(match.players, match.places, strict=False)
        for (a, first), (b, second) in combinations(placed, 2):
            net[a, b] += (first < second) - (first > second)
            net[b, a] = -net[a, b]
    return net


def by_tie_breaks(event: Event, rows: list[Standing]) -> dict[int, tuple[float, ...]]:
    keys: dict[int, tuple[float, ...]] = {row.player: (-row.points,) for row in rows}
    for name in event.plan.tie_breaks:
        if name == "head-to-head":
            net = head_to_head(event)
            for _, group in groupby(sorted(keys, key=keys.__getitem__), keys.__getitem__):
                level = list(group)
                if all(pair in net for pair in combinations(level, 2)):
                    for player in level:
                        rows[player].tie_breaks[name] = sum(net[player, b] for b in level)
        for row in rows:
            keys[row.player] += (-round(row.tie_breaks[name], 4),)
    return keys


def by_progress(event: Event, rows: list[Standing]) -> dict[int, tuple[float, ...]]:
    """Return sort keys: those still in first, then by the round and place in which they left."""
    keys: dict[int, tuple[float, ...]] = {row.player: (0,) for row in rows}
    for match in event.matches:
        for player in match.players:
            rows[player].reached = match.round
        if match.places:
            for player in match.order[going_through(event, match) :]:
                keys[player] = (1, -match.round, match.places[match.players.index(player)])
    return keys


def standings(event: Event) -> list[Standing]:
    """Rank the players. Those whom nothing parts share a rank, and are listed by seed."""
    rows = tallied(event)
    keys = (by_progress if event.plan.system == "knockout" else by_tie_breaks)(event, rows)
    order = sorted(keys.values())
    for row in rows:
        row.rank = order.index(keys[row.player]) + 1
    return sorted(rows, key=lambda row: row.rank)
