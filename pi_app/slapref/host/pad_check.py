"""Before a game of an event, each player in turn slaps the pad of their seat."""

from slapref.core.clock import MS, NEVER, DeviceTime
from slapref.core.observations import Hit, Observation, Pad
from slapref.devices.sound.chimes import Chime
from slapref.host.outputs import Outputs
from slapref.protocol.event_views import PadCheckView

APART = 300 * MS


class PadCheck:
    def __init__(self, pads: list[tuple[str, Pad]], outputs: Outputs) -> None:
        self._pads, self._outputs, self._passed, self._last = pads, outputs, 0, -NEVER
        self._ask("Pad check! ")

    def passes(self, hits: list[Observation[DeviceTime]]) -> bool:
        """Take the latest hits, and return whether every pad has now answered."""
        for hit in (each for each in hits if isinstance(each, Hit) and not each.echo):
            if self._passed == len(self._pads) or hit.t - self._last < APART:
                continue
            self._last = hit.t
            if hit.pad == self._pads[self._passed][1]:
                self._passed += 1
                self._ask("", Chime.GOOD)
            else:
                self._ask(f"That was pad {hit.pad + 1}. ", Chime.BAD)
        return self._passed == len(self._pads)

    def view(self) -> PadCheckView:
        return PadCheckView(pads=self._pads, passed=self._passed)

    def _ask(self, first: str, chime: Chime | None = None) -> None:
        for name, pad in self._pads[self._passed :][:1]:
            self._outputs.say(f"{first}{name}, slap pad {pad + 1}.", chime)
