"""The doctor's findings, and how measurements of the camera and pads become them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from slapref.devices.camera.kinds import NONE, PHONE

SLOWEST_FPS = 25
LIGHT = {
    "dark": ("the picture is too dark.", "Switch on a lamp."),
    "glare": ("part of the picture is burnt out.", "Move the lamp to one side."),
    "blur": ("the card is blurred.", "Wipe the lens, or raise the camera."),
    "small": ("the card is under 100 pixels long.", "Lower the camera."),
}


@dataclass(frozen=True)
class Finding:
    check: str
    state: Literal["good", "doubtful", "bad", "unknown"]
    found: str
    mend: str = ""


def failed(check: str, message: str, state: Literal["doubtful", "bad"] = "bad") -> Finding:
    """Split an error's message into what was found and its mend."""
    found, stop, mend = message.partition(". ")
    return Finding(check, state, found + stop.strip(), mend)


def no_camera(message: str) -> list[Finding]:
    unseen = (
        Finding(check, "unknown", "it needs the camera.") for check in ("frame rate", "light")
    )
    return [failed("camera", message), *unseen]


def unchecked_camera(name: str) -> list[Finding]:
    """Return what to say of a choice that cannot be opened to be checked, if this is one."""
    found = {
        NONE: "none is chosen, so slapref is a buzzer.",
        PHONE: "it is a phone. Press Doctor on the page, while that is sending.",
    }.get(name.casefold())
    return [Finding("camera", "unknown", found)] if found else []


def camera(
    size: Sequence[int], fps: float, lag_ms: float | None, advice: Sequence[str]
) -> list[Finding]:
    late = "" if lag_ms is None else f", {lag_ms:.0f} ms after each is taken"
    rate = Finding("frame rate", "good", f"{fps:.0f} frames a second{late}.")
    if fps < SLOWEST_FPS:
        mend = "Add light, since cameras slow down in the dark, and close other programs."
        rate = Finding(rate.check, "bad" if fps < SLOWEST_FPS / 2 else "doubtful", rate.found, mend)
    light = [Finding("light", "doubtful", *LIGHT[word]) for word in advice if word in LIGHT]
    fine = "neither dark nor glaring." if "no-card" in advice else "the card is clear."
    return [
        Finding("camera", "good", f"{size[0]}x{size[1]} pixels."),
        rate,
        *(light or [Finding("light", "good", fine)]),
    ]


def pads(kind: str, calibrated: bool, troubles: Sequence[str]) -> list[Finding]:
    if troubles:
        return [failed("pads", trouble) for trouble in troubles]
    if kind in ("gpio", "pico") and not calibrated:
        mend = "If they are piezos, run `slapref pads calibrate --players Ana,Ben`."
        return [Finding("pads", "doubtful", f"{kind}, not calibrated.", mend)]
    return [Finding("pads", "good", f"{kind}, calibrated." if calibrated else f"{kind}.")]
