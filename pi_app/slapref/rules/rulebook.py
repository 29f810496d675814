"""The two engines behind one face: the games that take turns, and Slam."""

from collections.abc import Iterable

from slapref.core.calls import Call
from slapref.core.observations import Observation
from slapref.rules.deal import Deal
from slapref.rules.games import SLAM
from slapref.rules.slam import engine as slam
from slapref.rules.slam.table import Table as SlamTable
from slapref.rules.turns import engine, state, table

State = state.State | slam.State
Table = table.Table | SlamTable


def begin(deal: Deal) -> State:
    return slam.begin(deal) if deal.game is SLAM else engine.begin(deal)


def step(now: State, seen: Observation) -> tuple[State, list[Call]]:
    return slam.step(now, seen) if isinstance(now, slam.State) else engine.step(now, seen)


def finish(now: State) -> tuple[State, list[Call]]:
    return slam.finish(now) if isinstance(now, slam.State) else engine.finish(now)


def replay(deal: Deal, observations: Iterable[Observation]) -> tuple[State, list[Call]]:
    now, calls = begin(deal), []
    for observation in observations:
        now, made = step(now, observation)
        calls += made
    now, made = finish(now)
    return now, calls + made
