"""A player's page: what all of their matches add up to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby
from statistics import median
from typing import Literal

from slapref.rules.games import game_of_script
from slapref.storage.players import Appearance, Players

POINTS, RECENT = 12, 5
FIRST_YEAR = 2024  # a clock that shows an earlier one was never set


@dataclass(frozen=True)
class KnownPlayer:
    name: str
    say_as: str
    head_start_ms: int
    games: int  # that were finished
    wins: int
    knows: list[str]  # the games that they have finished, coached or not


@dataclass(frozen=True)
class Best:
    what: str
    value: int
    unit: str
    match: int


@dataclass(frozen=True)
class TrendPoint:
    day: date | None  # of the game, or the week's Monday; None if the clock was not set
    usual_ms: int


@dataclass(frozen=True)
class Trend:
    game: str  # its title
    by: Literal["week", "game"]
    points: list[TrendPoint]  # in the order of play, whatever the clock said


@dataclass(frozen=True)
class Rivalry:
    name: str
    games: int
    won: int
    lost: int  # to this rival


@dataclass(frozen=True)
class RecentMatch:
    number: int
    game: str  # its title
    day: date | None
    outcome: Literal["won", "played", "unfinished"]


@dataclass(frozen=True)
class Career:
    player: KnownPlayer
    races: int
    unfinished: int  # games, whose races and reactions count all the same
    bests: list[Best]
    trends: list[Trend]
    rivals: list[Rivalry]
    recent: list[RecentMatch]


def finished(played: Sequence[Appearance]) -> list[Appearance]:
    return [each for each in played if each.match.finished]


def usual_ms(played: Sequence[Appearance]) -> float | None:
    """The median of each match's median reaction."""
    times = [ms for each in played if (ms := each.own.score.usual_ms) is not None]
    return median(times) if times else None


def streaks(played: Sequence[Appearance]) -> Iterator[int]:
    """Yield the wins in a row after each game."""
    wins = 0
    for each in played:
        yield (wins := wins + 1 if each.own.won else 0)


def known_player(players: Players, name: str) -> KnownPlayer:
    """A player, with the voice and head start that they last had under this name, if they have."""
    seats = [each.own for each in reversed(players.appearances(name))]
    last = next((seat for seat in seats if seat.name.casefold() == name.casefold()), seats[0])
    games = finished(players.counted(name))
    wins = sum(each.own.won for each in games)
    knows = sorted({each.match.game for each in finished(players.appearances(name))})
    return KnownPlayer(
        players.spelling(name), last.say_as, last.head_start_ms, len(games), wins, knows
    )


def bests(played: Sequence[Appearance]) -> Iterator[Best]:
    games = finished(played)
    scores = [(each.own.score, each.match.number) for each in played]
    in_a_row = zip(streaks(games), (each.match.number for each in games), strict=True)
    # In some games the small pile is the prize.
    piles = [each for each in played if not game_of_script(each.match.game).fewest_win]
    for what, unit, best, values in (
        ("Fastest slap", "ms", min, [(score.best_ms, number) for score, number in scores]),
        ("Most races in a game", "", max, [(score.races, number) for score, number in scores]),
        ("Biggest pile", "cards", max, [(a.own.score.biggest_pile, a.match.number) for a in piles]),
        ("Most wins in a row", "", max, list(in_a_row)),
    ):
        if reached := [(value, number) for value, number in values if value]:
            value, number = best(reached, key=lambda each: each[0])
            yield Best(what, round(value), unit, number)


def day_of(played: Appearance) -> date | None:
    return played.match.started.date() if played.match.started.year >= FIRST_YEAR else None


def week_of(played: Appearance) -> date | None:
    day = day_of(played)
    return day - timedelta(day.weekday()) if day else None


def trends(played: Sequence[Appearance]) -> Iterator[Trend]:
    """Yield the reactions in each game, since they differ. Within one week, they go by match."""
    timed = [each for each in played if each.own.score.timed]
    for game, _ in Counter(each.match.game for each in timed).most_common():
        matches = [each for each in timed if each.match.game == game]
        weeks = [(week, list(run)) for week, run in groupby(matches, week_of)]
        groups = weeks if len(weeks) > 1 else [(day_of(each), [each]) for each in matches]
        points = [TrendPoint(day, round(usual_ms(run) or 0)) for day, run in groups[-POINTS:]]
        yield Trend(game_of_script(game).title, "week" if len(weeks) > 1 else "game", points)


def rivalries(players: Players, played: Sequence[Appearance]) -> list[Rivalry]:
    games, won, lost = Counter[str](), Counter[str](), Counter[str]()
    for each in finished(played):
        for seat, name in enumerate(each.names):
            if name and seat != each.seat:
                games[name.casefold()] += 1
                won[name.casefold()] += each.own.won
                lost[name.casefold()] += each.match.seats[seat].won
    return [Rivalry(players.spelling(n), met, won[n], lost[n]) for n, met in games.most_common()]


def recent_match(played: Appearance) -> RecentMatch:
    match = played.match
    return RecentMatch(
        match.number, game_of_script(match.game).title, day_of(played),
        "won" if played.own.won else "played" if match.finished else "unfinished",
    )  # fmt: skip


def career(players: Players, name: str) -> Career:
    player, played = known_player(players, name), players.counted(name)
    return Career(
        player, sum(each.own.score.races for each in played), len(played) - player.games,
        list(bests(played)), list(trends(played)), rivalries(players, played),
        [recent_match(each) for each in reversed(played[-RECENT:])],
    )  # fmt: skip
