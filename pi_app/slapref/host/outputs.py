"""Where the referee's words go: the terminal, the speaker and the panel."""

from collections.abc import Callable
from dataclasses import dataclass

from slapref.devices.panel import Panel
from slapref.devices.sound.chimes import Chime
from slapref.devices.sound.voice import Voice


@dataclass(frozen=True)
class Outputs:
    write: Callable[[str], None]
    warn: Callable[[str], None]
    as_json: bool
    voice: Voice | None
    panel: Panel

    def say(self, line: str, chime: Chime | None = None) -> None:
        if self.voice:
            self.voice.say(line, chime)

    def tell(self, line: str, spoken: str | None = None) -> None:
        """Say and print something that is no call, and so stays out of the JSON."""
        self.say(spoken or line)
        (self.warn if self.as_json else self.write)(line)
