"""Teaches "slap your pad, not the cards", and shows that the camera and every pad work."""

from collections.abc import Sequence

from slapref.core.clock import MS, DeviceTime
from slapref.core.observations import Flip, Hit, Observation, Pad
from slapref.devices.sound.chimes import Chime
from slapref.host.outputs import Outputs
from slapref.notation import words
from slapref.protocol.coaching_views import PracticeView
from slapref.protocol.preferences import Player
from slapref.vision.messages import Report


class Practice:
    def __init__(self, players: Sequence[Player], outputs: Outputs, since: int) -> None:
        self._players, self._outputs, self._since = players, outputs, since
        self._flip: Flip[DeviceTime] | None = None
        self._times: dict[Pad, int] = {}
        self._touched_at, self._hint = since, ""
        outputs.say("Practice! Flip any card. Then everyone slap your own pad, not the cards.")

    def follow(self, reports: list[Report], hits: list[Observation[DeviceTime]]) -> None:
        for report in reports:
            flips = [seen for seen in report.observations if isinstance(seen, Flip)]
            if flips and flips[-1].t > self._since:
                self._flip, self._hint = flips[-1], ""
            if report.touched_at > self._touched_at:
                self._touched_at, self._hint = report.touched_at, words.PADS_ONLY.sentence
                self._outputs.say(words.PADS_ONLY.sentence, Chime.ASK)
        for hit in (each for each in hits if isinstance(each, Hit)):
            player = next((p for p in self._players if p.pad == hit.pad), None)
            if player and self._flip and hit.pad not in self._times:
                self._times[hit.pad], self._hint = max(0, hit.t - self._flip.t), ""
                self._outputs.say(f"Good, {player.say_as or player.name}!", Chime.GOOD)

    def view(self) -> PracticeView:
        return PracticeView(
            card=self._flip.card or "?" if self._flip else None,
            waiting=[player.pad for player in self._players if player.pad not in self._times],
            ms={pad: time // MS for pad, time in self._times.items()},
            hint=self._hint,
        )
