"""Before a game of an event, each player in turn slaps the pad of their seat."""

from collections.abc import Sequence

from slapref.core.clock import MS, NEVER
from slapref.core.observations import Observation, Slap
from slapref.devices.sound.chimes import Chime
from slapref.host.outlets import Outlets

APART = 300 * MS


class PadCheck:
    def __init__(self, pads: Sequence[tuple[str, int]], outlets: Outlets) -> None:
        """Each pad, with its player's name."""
        self.pads, self.passed = pads, 0
        self._outlets, self._last = outlets, -NEVER
        self._ask("Pad check! ")

    @property
    def done(self) -> bool:
        return self.passed == len(self.pads)

    def hear(self, heard: list[Observation]) -> None:
        for slap in (seen for seen in heard if isinstance(seen, Slap) and not seen.echo):
            if self.done or slap.t - self._last < APART:
                continue
            self._last = slap.t
            if slap.player == self.pads[self.passed][1]:
                self.passed += 1
                self._ask("", Chime.GOOD)
            else:
                self._ask(f"That was pad {slap.player + 1}. ", Chime.BAD)

    def _ask(self, first: str, chime: Chime | None = None) -> None:
        if not self.done:
            name, pad = self.pads[self.passed]
            self._outlets.say(f"{first}{name}, slap pad {pad + 1}.", chime)
