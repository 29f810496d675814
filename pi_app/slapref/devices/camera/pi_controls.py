"""Sets a Pi camera's exposure, focus and colour, in libcamera's terms."""

import os
from collections import deque
from typing import Any

from slapref.core.errors import BadInputError
from slapref.devices.camera.frames import RATE, Settings

MANUAL, CONTINUOUS, FOCUSED = 0, 2, 2  # libcamera's AfMode and AfState
USUAL_LENS = 2.1  # in 1/metres: the mast's height, for a table with nothing to focus on
SIXTY_HERTZ = ("America/", "US/", "Canada/", "Honolulu", "Seoul", "Taipei", "Manila", "Riyadh")

Fields = dict[str, Any]  # libcamera's controls, metadata or mode, which differ by sensor


def flicker_us() -> int:
    """Return the period of a lamp's flicker: half that of the mains, guessed by time zone."""
    zone = os.path.realpath("/etc/localtime")
    hertz = os.environ.get("SLAPREF_MAINS") or (
        "60" if any(z in zone for z in SIXTY_HERTZ) else "50"
    )
    if hertz not in ("50", "60"):
        raise BadInputError(f"SLAPREF_MAINS is {hertz[:20]!r}. Set it to 50 or 60.")
    return round(500_000 / int(hertz))


class PiControls:
    """Takes changes from any thread, and keeps them for the one that captures."""

    def __init__(self, offered: Fields) -> None:
        """Take the least, greatest and usual value of each of the camera's controls."""
        self._offered, self._flicker_us = offered, flicker_us()
        self._frame_us = max(offered.get("FrameDurationLimits", (0,))[0], round(1e6 / RATE))
        self._changes = deque[Fields]([{"FrameDurationLimits": (self._frame_us,) * 2}])
        self._metadata: Fields = {}
        self._lens = USUAL_LENS

    def settings(self, metadata: Fields) -> Settings | None:
        """Return how a frame was taken, or None if the camera does not say, as a webcam."""
        self._metadata = metadata
        if not {"ExposureTime", "AnalogueGain"} <= metadata.keys() & self._offered.keys():
            return None
        exposure = metadata["ExposureTime"] * metadata["AnalogueGain"]
        most = self._frame_us * self._offered["AnalogueGain"][1]
        return Settings(exposure, most, metadata.get("LensPosition", 0.0), self)

    def changes(self) -> Fields:
        """Return the controls to set now: usually none."""
        wanted: Fields = {}
        while self._changes:
            wanted |= self._changes.popleft()
        return {name: v for name, v in wanted.items() if name in self._offered and v is not None}

    def expose(self, exposure: float) -> None:
        """Expose for one flicker, the least blur that leaves no bands. Gain does the rest."""
        least, most, _ = self._offered["AnalogueGain"]
        gain = min(max(exposure / self._flicker_us, least), most)
        # picamera2 sets the two manual modes itself, and 0 would mean automatic.
        time = min(max(1, round(exposure / gain)), self._frame_us)
        self._changes.append({"ExposureTime": time, "AnalogueGain": gain})

    def focus(self) -> None:
        # Older libcameras free the colour by gains of 0, and newer ones by AwbEnable.
        colour = {"AwbEnable": True, "ColourGains": (0.0, 0.0)} if self._colour else {}
        self._changes.append({"AfMode": CONTINUOUS, "LensPosition": None} | colour)

    def hold(self) -> None:
        metadata = self._metadata
        if metadata.get("AfState") == FOCUSED:
            self._lens = metadata.get("LensPosition", self._lens)
        colour = {"AwbEnable": False, "ColourGains": self._colour} if self._colour else {}
        self._changes.append({"AfMode": MANUAL, "LensPosition": self._lens} | colour)

    @property
    def _colour(self) -> tuple[float, float] | None:
        return self._metadata.get("ColourGains")
