"""Says when a device goes, and when it is back."""

from collections.abc import Mapping

from slapref.core.observations import Pause
from slapref.devices.sound.chimes import Chime
from slapref.host.match import Match
from slapref.host.outlets import Outlets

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
    def __init__(self, outlets: Outlets) -> None:
        self._outlets, self._known = outlets, set[str]()

    def attend(self, troubles: Mapping[str, str], match: Match | None) -> None:
        for device in sorted(self._known ^ troubles.keys()):
            lost = device in troubles
            if match and match.in_play and device == "camera":
                # On its return too, since the card that lies there would be taken for a flip.
                match.order(Pause(0))
            if line := (LOST if lost else FOUND).get(device):
                self._outlets.say("", Chime.ASK if lost else None)
                self._outlets.tell(line)
        self._known = set(troubles)
