"""One match: its games, its points, its sudden death and its finishing order."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from slapref.tournament.event import Event, EventGame, EventMatch


def ranked(keys: Sequence[Any]) -> tuple[int, ...]:
    """Return the place of each key, least first. Equals share a place, as in 1, 1, 3."""
    return tuple(1 + sum(other < key for other in keys) for key in keys)


def points(scale: Sequence[float], places: Sequence[int]) -> list[float]:
    """Return each place's points. A short table stretches the scale, and equals share."""

    def worth(place: int) -> float:
        step, part = divmod(place * (len(scale) - 1) / max(len(places) - 1, 1), 1)
        return scale[int(step)] * (1 - part) + (scale[int(step) + 1] * part if part else 0)

    return [
        sum(map(worth, range(place - 1, place - 1 + places.count(place)))) / places.count(place)
        for place in places
    ]


def game_points(scale: Sequence[float], match: EventMatch) -> dict[int, float]:
    totals = dict.fromkeys(match.players, 0.0)
    for game in match.games:
        if game.places and not game.sudden_death:
            for player, earned in zip(game.players, points(scale, game.places), strict=True):
                totals[player] += earned
    return {player: round(total, 6) for player, total in totals.items()}


def going_through(event: Event, match: EventMatch) -> int:
    """Return how many go through from a match, or 0 where a draw may stand."""
    if not event.is_knockout(match):
        return 0
    return 1 if match.round == event.divisions[match.division].last_round else event.plan.advance


def finishers(event: Event, match: EventMatch) -> list[int]:
    """Return those who can go on from a match, best first."""
    order = match.order if match.places else []
    return order if event.scoring == 1 else [p for p in order if p not in match.gone]


def through(event: Event, match: EventMatch) -> list[int]:
    return finishers(event, match)[: going_through(event, match)]


def new_game(
    event: Event, players: Sequence[int], turn: int, sudden_death: bool = False
) -> EventGame:
    """Make a game with a random id, so that not even a restored desk can use one twice."""
    turn %= len(players)
    seated = (*players[turn:], *players[:turn])
    return EventGame(f"{event.id}-{secrets.token_hex(8)}", seated, sudden_death)


def seated(event: Event, match: EventMatch, players: Sequence[int]) -> EventMatch:
    """Return the match with these players, and nothing played."""
    gone = tuple(player for player in players if event.players[player].withdrawn)
    attempt = match.attempt + bool(match.players)
    blank = replace(match, table=0, games=(), places=(), reason="", void=False)
    return settled(event, replace(blank, players=tuple(players), gone=gone, attempt=attempt))


def at_table(event: Event, match: EventMatch, table: int) -> EventMatch:
    """Put a match at a table, or at none. Unplayed games get ids that no table has been sent."""
    games = tuple(
        game if game.places else new_game(event, game.players, 0, game.sudden_death)
        for game in match.games
    )
    return settled(event, replace(match, table=table, games=games))


def settled(event: Event, match: EventMatch) -> EventMatch:
    """Return the match with the games that it still needs, or else with its places."""
    if not match.players or match.reason:
        return match
    present, cut = match.present, going_through(event, match)
    walkover = len(present) <= max(cut, 1)
    games = [game for game in match.games if not game.sudden_death]
    if walkover:
        games = [game for game in games if game.places]
    else:
        games += [new_game(event, present, turn) for turn in range(len(games), event.plan.games)]
        for turn, game in enumerate(games):
            if not (game.places or game.begun) and set(game.players) != set(present):
                games[turn] = new_game(event, present, turn)

    totals = game_points(event.plan.points, match)
    keys: dict[int, tuple[float, ...]] = {p: (p in match.gone, -totals[p]) for p in match.players}
    deciders = [game for game in match.games if game.sudden_death]
    while cut and not walkover and all(game.places for game in games):
        order = sorted(keys.values())
        if order[cut - 1] != order[cut]:
            break
        level = [player for player in present if keys[player] == order[cut]]
        # An overruled game can change who is level, and with that the sudden death.
        if deciders and set(deciders[0].players) - set(match.gone) == set(level):
            games.append(deciders.pop(0))
        else:
            games.append(new_game(event, level, len(games), sudden_death=True))
        for player, place in zip(games[-1].players, games[-1].places, strict=False):
            keys[player] += (place,)
    over = all(game.places for game in games)
    return replace(match, games=tuple(games), places=ranked([*keys.values()]) if over else ())
