"""Where the referee's words go, and what it says when a device goes or comes back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from slapref.core.log import log
from slapref.devices.panel import Panel
from slapref.devices.sound.chimes import Chime
from slapref.devices.sound.speakers import Speakers

LOST = {
    "camera": "I cannot see. Check the camera.",
    "microphone": "The microphone is unplugged. Until it is back, no shout is needed.",
    "pads": "I cannot find the pads. Check their cable.",
}
FOUND = {
    "camera": "I can see again.",
    "microphone": "The microphone is back.",
    "pads": "The pads are back.",
    "speaker": "The speaker is back.",
}


@dataclass(frozen=True)
class Outputs:
    write: Callable[[str], None]
    warn: Callable[[str], None]
    as_json: bool
    voice: Speakers | None
    panel: Panel

    def say(self, line: str, chime: Chime | None = None) -> None:
        if self.voice:
            self.voice.say(line, chime)

    def hush(self) -> None:
        if self.voice:
            self.voice.hush()

    def interrupt(self, line: str, chime: Chime | None = None) -> None:
        """Say a line in place of whatever is being said."""
        self.hush()
        self.say(line, chime)

    def tell(self, line: str, spoken: str | None = None) -> None:
        """Say and print something that is no call, and so stays out of the JSON."""
        self.say(spoken or line)
        (self.warn if self.as_json else self.write)(line)


class Faults:
    def __init__(self, outputs: Outputs) -> None:
        self._outputs, self._known = outputs, set[str]()

    def announce(self, troubles: Mapping[str, str]) -> set[str]:
        """Announce the devices that have gone or come back, and return them."""
        changed, self._known = self._known ^ troubles.keys(), set(troubles)
        for device in sorted(changed):
            lost = device in troubles
            log.warning("%s: %s", device, troubles.get(device, "it is back."))
            if line := (LOST if lost else FOUND).get(device):
                self._outputs.say("", Chime.ASK if lost else None)
                self._outputs.tell(line)
        return changed
