"""Says when a device goes, and when it is back."""

from collections.abc import Mapping

from slapref.core.log import log
from slapref.devices.sound.chimes import Chime
from slapref.host.outputs import Outputs

LOST = {
    "camera": "I cannot see. Check the camera's cable.",
    "microphone": "The microphone is unplugged. Until it is back, no shout is needed.",
    "pads": "I cannot find the pads. Check their cable.",
}
FOUND = {
    "camera": "I can see again.",
    "microphone": "The microphone is back.",
    "pads": "The pads are back.",
    "speaker": "The speaker is back.",
}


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
