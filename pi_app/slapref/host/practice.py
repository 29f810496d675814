"""Teaches "slap your pad, not the cards", and shows that the camera and every pad work."""

from collections.abc import Sequence
from typing import Any

from slapref.core.clock import MS
from slapref.core.observations import Flip, Observation, Slap
from slapref.devices.sound.chimes import Chime
from slapref.host.outlets import Outlets
from slapref.host.preferences import Player
from slapref.notation import words
from slapref.vision.worker import Report


class Practice:
    def __init__(self, players: Sequence[Player], outlets: Outlets, since: int) -> None:
        self._players, self._outlets, self._since = players, outlets, since
        self._flip: Flip | None = None
        self._times: dict[int, int] = {}
        self._touched_at, self._hint = since, ""
        outlets.say("Practice! Flip any card. Then everyone slap your own pad, not the cards.")

    def hear(self, reports: list[Report], heard: list[Observation]) -> None:
        for report in reports:
            flips = [seen for seen in report.observations if isinstance(seen, Flip)]
            if flips and flips[-1].t > self._since:
                self._flip, self._hint = flips[-1], ""
            if report.touched_at > self._touched_at:
                self._touched_at, self._hint = report.touched_at, words.PADS_ONLY
                self._outlets.say(words.PADS_ONLY, Chime.ASK)
        for slap in (seen for seen in heard if isinstance(seen, Slap)):
            player = next((p for p in self._players if p.pad == slap.player), None)
            if player and self._flip and slap.player not in self._times:
                self._times[slap.player], self._hint = max(0, slap.t - self._flip.t), ""
                self._outlets.say(f"Good, {player.say_as or player.name}!", Chime.GOOD)

    def view(self) -> dict[str, Any]:
        return {
            "card": self._flip and (self._flip.card or "?"),
            "waiting": [player.pad for player in self._players if player.pad not in self._times],
            "ms": {pad: time // MS for pad, time in self._times.items()},
            "hint": self._hint,
        }
