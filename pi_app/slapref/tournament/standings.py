"""Ranks the players of a division."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations, groupby
from statistics import fmean

from slapref.tournament.event import Division, Event, EventMatch
from slapref.tournament.scoring import game_points, points, ranked, through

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
    opening_rank: int = 0  # before the cut
    group_rank: int = 0
    played: int = 0
    byes: int = 0
    points: float = 0
    reached: int = 0  # the last round of a knockout in which they had a seat
    tie_breaks: dict[str, float] = field(default_factory=lambda: dict.fromkeys(TIE_BREAKS, 0))


Rows = dict[int, Standing]
Keys = dict[int, tuple[float, ...]]  # by player; the least is best


def match_points(event: Event, match: EventMatch) -> list[float]:
    if len(match.players) == 1 and event.plan.system == "round-robin" and not match.in_cut:
        return [0]  # everyone plays everyone, so a rest is worth nothing
    earned = zip(match.players, points(event.plan.points, match.places), strict=True)
    return [0 if p in match.gone or p in event.no_shows else value for p, value in earned]


def follows_fide(event: Event) -> bool:
    """Whether unplayed rounds count by article 16 of FIDE's tie-breaks, which is for a Swiss."""
    return event.scoring > 1 and event.plan.system == "swiss"


def tallied(event: Event, division: Division) -> Rows:
    """Return each player's totals before the cut, unranked."""
    rows = {player: Standing(player) for player in division.players}
    over = [match for match in division.opening if match.places]
    for match in over:
        counted = [] if match.reason else [game for game in match.games if not game.sudden_death]
        in_games = game_points(event.plan.points, match) if counted else {}
        contested = len(match.players) > 1 and (event.scoring == 1 or not match.is_walkover)
        won = match.places.count(1) == 1 < len(match.places)
        earnings = zip(match.players, match.places, match_points(event, match), strict=True)
        for player, place, earned in earnings:
            row = rows[player]
            row.points = round(row.points + earned, 6)
            row.byes += len(match.players) == 1
            row.played += contested and player not in match.gone
            # A game that was never played goes the way of its match.
            unplayed = event.plan.games - len(counted)
            row.tie_breaks["game-points"] += in_games.get(player, 0) + unplayed * earned
            row.tie_breaks["wins"] += won and place == 1 and player not in event.no_shows
    if follows_fide(event):
        add_buchholz(event, division, rows)
        return rows
    for match in over:
        for player in match.players:
            others = [rows[other].points for other in match.players if other != player]
            others = others or [rows[player].points]  # a bye is an opponent as good as oneself
            rows[player].tie_breaks["opponents"] += sum(others) / len(others)
    return rows


def add_buchholz(event: Event, division: Division, rows: Rows) -> None:
    """Add up the opponents' points, with unplayed rounds as FIDE counts them."""
    seats = {(match.round, player): match for match in division.opening for player in match.players}
    under_way = {match.round for match in division.opening if not match.places}
    rounds = range(1, division.opening_rounds + 1)
    adjusted = {player: row.points for player, row in rows.items()}
    for player in rows:
        # 16.3: for their opponents, rounds missed since they were last there to play are draws.
        for number in reversed(rounds):
            match = seats.get((number, player))
            if match and player not in match.gone:
                break
            if not match and number not in under_way:
                adjusted[player] += fmean(event.plan.points)
    for player, row in rows.items():
        for number in rounds:
            match = seats.get((number, player))
            if match.places if match else number not in under_way:
                met = [other for other in contestants(match) if other != player] if match else []
                if match and met and player in contestants(match):
                    row.tie_breaks["opponents"] += fmean(adjusted[other] for other in met)
                else:  # 16.4: an unplayed round is against a dummy with the player's own points
                    row.tie_breaks["opponents"] += row.points


def contestants(match: EventMatch) -> list[int]:
    """Return those who played in a match, even if they left before its end."""
    played = {player for game in match.games if game.places for player in game.players}
    return [player for player in match.players if player in played or player not in match.gone]


def head_to_head(event: Event, division: Division) -> Counter[tuple[int, int]]:
    """Count how often the first of each pair finished above the second, less how often below."""
    net: Counter[tuple[int, int]] = Counter()
    for match in division.opening:
        counted = contestants(match) if follows_fide(event) else match.players
        placed = [
            each for each in zip(match.players, match.places, strict=False) if each[0] in counted
        ]
        for (a, first), (b, second) in combinations(placed, 2):
            net[a, b] += (first < second) - (first > second)
            net[b, a] = -net[a, b]
    return net


def by_tie_breaks(event: Event, division: Division, rows: Rows) -> Keys:
    keys: Keys = {p: (-row.points, p in event.no_shows) for p, row in rows.items()}

    def level_with(player: int) -> tuple[float, ...]:
        return (event.players[player].group, *keys[player])

    for name in event.plan.tie_breaks:
        if name == "head-to-head":
            net = head_to_head(event, division)
            for _, group in groupby(sorted(keys, key=level_with), level_with):
                level = list(group)
                if all(pair in net for pair in combinations(level, 2)):
                    for player in level:
                        rows[player].tie_breaks[name] = sum(net[player, b] for b in level)
        for player, row in rows.items():
            keys[player] += (-round(row.tie_breaks[name], 4),)
    return keys


def by_progress(event: Event, division: Division, rows: Rows) -> Keys:
    """Return keys for a bracket: those still in, then by the round and place in which they left."""
    keys: Keys = {}
    for match in division.bracket:
        going_on = [] if match.third_place else through(event, match)
        for seat, player in enumerate(match.players):
            rows[player].reached = match.round
            keys.setdefault(player, (0,))
            if player in event.no_shows:
                keys[player] = (2,)
            elif match.places and player not in going_on:
                absent = event.scoring > 1 and player in match.gone
                keys[player] = (1, -match.round, match.third_place, absent, match.places[seat])
    return keys


def ranks(keys: Keys) -> dict[int, int]:
    return dict(zip(keys, ranked([*keys.values()]), strict=True))


def standings(event: Event, division: Division) -> list[Standing]:
    """Rank the players. Those whom nothing parts share a rank, and are listed by seed."""
    rows = tallied(event, division)
    progress = by_progress(event, division, rows)
    keys = progress if event.plan.system == "knockout" else by_tie_breaks(event, division, rows)
    in_group: dict[int, int] = {}
    for group in {event.players[player].group for player in rows}:
        in_group |= ranks({p: keys[p] for p in rows if event.players[p].group == group})
    opening = ranks({player: (in_group[player], *keys[player]) for player in rows})
    final = ranks({p: (0, *progress[p]) if p in progress else (1, opening[p]) for p in rows})
    for player, row in rows.items():
        row.rank, row.opening_rank, row.group_rank = (
            final[player],
            opening[player],
            in_group[player],
        )
    return sorted(rows.values(), key=lambda row: (row.rank, row.opening_rank))
