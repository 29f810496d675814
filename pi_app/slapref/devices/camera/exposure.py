"""Holds a Pi camera's exposure, colour and focus, which would hunt at every passing hand.

They are let go again when the room's light changes, since a box is left on from noon to night.
"""

import os
from typing import Any

from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.errors import BadInputError

SETTLE = 700 * MS
CHANGE, LASTING = 2.0, 3 * SECOND  # in the light: more and longer than a hand makes
MANUAL, CONTINUOUS, FOCUSED = 0, 2, 2  # libcamera's AfMode and AfState
SIXTY_HERTZ = ("America/", "US/", "Canada/", "Honolulu", "Seoul", "Taipei", "Manila", "Riyadh")
AUTOMATIC = {"ExposureTime": 0, "AnalogueGain": 0.0, "ColourGains": (0.0, 0.0), "AwbEnable": True}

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


class Exposure:
    def __init__(self, offered: Fields) -> None:
        """Take the least, greatest and usual value of each of the camera's controls."""
        self.settled = False
        self._offered, self._flicker_us = offered, flicker_us()
        self._free_since: int | None = None
        self._held_at_lux: float | None = None
        self._changed_since = NEVER
        self._focusing = False

    def controls(self, t: int, metadata: Fields) -> Fields:
        """Return the controls to set after this frame: usually none."""
        wanted = self._wanted(t, metadata)
        return {name: v for name, v in wanted.items() if name in self._offered and v is not None}

    def _wanted(self, t: int, metadata: Fields) -> Fields:
        lux = max(metadata.get("Lux", 0.0), 5.0)  # below that, it is noise
        if self._free_since is None:
            self._free_since, self._focusing = t, True
            return {"AfMode": CONTINUOUS}
        if self._held_at_lux is None:
            if t - self._free_since < SETTLE:
                return {}
            self._held_at_lux, self.settled = lux, True
            return self._shortest(metadata) | {"ColourGains": metadata.get("ColourGains")}
        # A bare table may give nothing to focus on until the first card.
        if self._focusing and metadata.get("AfState") == FOCUSED:
            self._focusing = False
            return {"AfMode": MANUAL, "LensPosition": metadata.get("LensPosition")}
        same = 1 / CHANGE < lux / self._held_at_lux < CHANGE
        self._changed_since = NEVER if same else min(self._changed_since, t)
        if t - self._changed_since < LASTING:
            return {}
        self._free_since, self._held_at_lux, self._changed_since = None, None, NEVER
        return AUTOMATIC

    def _shortest(self, metadata: Fields) -> Fields:
        """Expose for one flicker, the least blur that leaves no bands. Gain does the rest."""
        if not {"ExposureTime", "AnalogueGain"} <= metadata.keys() & self._offered.keys():
            return {}
        light = metadata["ExposureTime"] * metadata["AnalogueGain"] * metadata.get("DigitalGain", 1)
        least, most, _ = self._offered["AnalogueGain"]
        gain = min(max(light / self._flicker_us, least), most)
        # picamera2 sets the two manual modes itself, and 0 would mean automatic.
        return {"ExposureTime": max(1, round(light / gain)), "AnalogueGain": gain}
