"""Decides when play starts, and which of the cards seen are the deal's leftovers."""

from dataclasses import replace

from slapref.core.observations import (
    Back,
    Clear,
    Fault,
    Flip,
    Layout,
    Leftover,
    Observation,
    Slap,
    Start,
    Stuck,
    Timeout,
)
from slapref.rules.deal import Deal
from slapref.rules.games import SLAM


class RecordedOpening:
    """Play starts with the recording, and the first cards seen are the leftovers."""

    def __init__(self, deal: Deal) -> None:
        self.since = 0
        self.started_at: int | None = 0
        self._leftovers = len(deal.leftovers)

    def admit(self, observation: Observation) -> list[Observation]:
        if not self._leftovers or not isinstance(observation, Flip):
            return [observation]
        # A pile that lies there in the first frame is all of them.
        self._leftovers = self._leftovers - 1 if observation.t else 0
        return [Leftover(observation.t, observation.card)]


class LiveOpening:
    """Nothing counts until the leader slaps their pad, or the button is pressed."""

    def __init__(self, deal: Deal, since: int = 0, top: str | None = None) -> None:
        """`top` was lying on the pile at the time `since`."""
        self.since = since
        self.started_at: int | None = None
        self._deal, self._top = deal, top

    def admit(self, observation: Observation) -> list[Observation]:
        if self.started_at is not None:
            late = isinstance(observation, Start)
            return [] if late else [replace(observation, t=observation.t - self.started_at)]
        match observation:
            case Flip():
                self._top = observation.card
            case Clear():
                self._top = None
            case Timeout() | Back() | Fault() | Layout():
                return [replace(observation, t=0)]
            case Slap(player=self._deal.leader, echo=False) | Start():
                self.started_at = observation.t
                if self._deal.game is SLAM:
                    return [Stuck(0)]
                return [Leftover(0, self._top)] if self._deal.leftovers else []
        return []


Opening = RecordedOpening | LiveOpening
