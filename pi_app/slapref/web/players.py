"""The routes for the players' pages, and for what is shown between games."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Annotated

from fastapi import APIRouter, Query, Request

from slapref.core.errors import BadInputError
from slapref.protocol.views import View
from slapref.storage import between_games, careers
from slapref.storage.between_games import HeadStartOffer, TallyLine
from slapref.storage.careers import Career, KnownPlayer
from slapref.storage.players import Players
from slapref.storage.results import ResultCache
from slapref.web.library import match_shown

READING_S = 0.15  # of journals, in one request; the page asks again for the rest

anyone, paired = APIRouter(), APIRouter(prefix="/api/players")
one_at_a_time = threading.Lock()
Name = Annotated[str, Query(max_length=200)]


@dataclass(frozen=True)
class PlayerList:
    players: list[KnownPlayer]
    waiting: int  # matches that are not yet counted
    unreadable: int


@dataclass(frozen=True)
class PlayerPage:
    career: Career | None  # None if no match that has been read has the name
    waiting: int


@dataclass(frozen=True)
class Tonight:
    tally: list[TallyLine]
    offer: HeadStartOffer | None
    waiting: int


@dataclass(frozen=True)
class Ending:
    """For each seat of the game that has just ended."""

    proud_of: list[str]
    wins_tonight: list[int]
    waiting: int


Answer = PlayerList | PlayerPage | Tonight | Ending


def unfinished_match(request: Request) -> int | None:
    match = match_shown(request)
    return match.number if match and match.phase != "over" else None


@contextmanager
def players_of(request: Request) -> Iterator[Players]:
    """Yield the players. No journal is read during a game: phones' slaps cross this process."""
    state = request.app.state
    with one_at_a_time:
        if not hasattr(state, "results"):
            state.results, state.players = ResultCache(), None
        match = match_shown(request)
        seconds = 0 if match and match.phase == "play" else READING_S
        results = state.results.results(seconds, unfinished_match(request))
        if not (state.players and state.players.is_current(results)):
            state.players = Players(results)
        yield state.players


@contextmanager
def players_to_change(request: Request) -> Iterator[Players]:
    if unfinished_match(request):
        raise BadInputError("a game is being played. Finish it or leave it first.")
    with players_of(request) as players:
        yield players


def tally(players: Players) -> list[TallyLine]:
    now = datetime.now().astimezone()
    return between_games.tonight(players, now, now - timedelta(seconds=time.monotonic()))


@paired.get("")
def everyone(request: Request) -> PlayerList:
    with players_of(request) as players:
        known = [careers.known_player(players, name) for name in players.names]
        return PlayerList(known, players.results.waiting, players.results.unreadable)


@paired.get("/page")
def page(name: Name, request: Request) -> PlayerPage:
    with players_of(request) as players:
        known = name.casefold() in map(str.casefold, players.names)
        return PlayerPage(careers.career(players, name) if known else None, players.results.waiting)


@paired.get("/tonight")
def tonight(request: Request) -> Tonight:
    view: View | None = request.app.state.view
    with players_of(request) as players:
        offer = None
        if view and view.paired and not view.event and not view.paired.simulated:
            chosen = view.paired.set_up.preferences
            seated = {player.name: player.head_start_ms for player in chosen.players}
            offer = between_games.head_start_offer(players, chosen.game, seated)
        return Tonight(tally(players), offer, players.results.waiting)


@anyone.get("/ending")
def ending(request: Request) -> Ending:
    """What the score's screen adds once the game is over, so it is for watchers too."""
    shown = match_shown(request)
    if not shown or shown.phase != "over":
        return Ending([], [], 0)
    with players_of(request) as players:
        match = next((each for each in players.results.read if each.number == shown.number), None)
        if not match:
            return Ending([], [], players.results.waiting)
        wins = {line.name.casefold(): line.wins for line in tally(players)}
        names = players.names_in(match) if match.occasion == "game" else ()
        return Ending(
            between_games.proud_of(players, match),
            [wins.get((name or "").casefold(), 0) for name in names], players.results.waiting,
        )  # fmt: skip


@paired.post("/rename")
def rename(name: Name, to: Name, request: Request) -> None:
    with players_to_change(request) as players:
        players.rename(name, to)


@paired.post("/merge")
def merge(name: Name, to: Name, request: Request) -> None:
    with players_to_change(request) as players:
        players.merge(name, to)


@paired.post("/delete")
def delete(name: Name, request: Request) -> None:
    with players_to_change(request) as players:
        players.delete(name)
