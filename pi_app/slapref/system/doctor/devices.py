"""Opens the camera and the pads for a moment, while nothing else has them."""

import time
from contextlib import closing
from statistics import median

from slapref.core.clock import MS, SECOND
from slapref.core.errors import BadInputError
from slapref.core.observations import Hit
from slapref.core.pictures import Picture
from slapref.devices.camera.kinds import open_camera
from slapref.devices.pads.filter import SlapFilter
from slapref.devices.pads.kinds import open_as_chosen
from slapref.system.doctor import findings
from slapref.system.doctor.findings import Finding
from slapref.vision.advice import advice
from slapref.vision.detect.finder import Detection, Window
from slapref.vision.messages import Box
from slapref.vision.track.watcher import cropped

WATCH_FOR = 2 * SECOND
BUSY = " If slapref is running, open its page and press Doctor."


def camera(name: str, box: Box | None) -> tuple[list[Finding], Picture | None]:
    times, lags, picture = list[int](), list[int](), None
    try:
        with closing(open_camera(name)) as opened:
            for frame in opened.frames():
                times, picture = [*times, frame.t], frame.picture
                if opened.live:
                    lags.append(time.monotonic_ns() - frame.t)
                if times[-1] - times[0] >= WATCH_FOR:
                    break
        if picture is None or len(times) < 2:
            raise BadInputError("the camera gives no frames. Check its cable.")
        seen = cropped(picture, box)
        card = next(iter(Detection(seen, Window.whole(seen)).tops), None)
    except BadInputError as error:
        return findings.no_camera(f"{error}{BUSY}"), None
    fps, lag = (
        (len(times) - 1) * SECOND / (times[-1] - times[0]),
        median(lags) / MS if lags else None,
    )
    return findings.camera(picture.shape[1::-1], fps, lag, advice(seen, card)), picture


def pads(name: str, pins: str) -> list[Finding]:
    """Check the pads for a second, while nobody touches them."""
    troubles: list[str] = []
    try:
        opened = open_as_chosen(name, pins, troubles.append)
    except BadInputError as error:
        return findings.pads("keyboard", False, [*troubles, f"{error}{BUSY}"])
    with closing(opened):
        opened.device.start(origin := time.monotonic_ns())
        slaps, restless = SlapFilter(opened.device.piezos), set[int]()
        while (now := time.monotonic_ns() - origin) < SECOND:
            news = opened.device.read(now)
            restless |= news.held | {hit.pad for hit in slaps.hits(news) if isinstance(hit, Hit)}
            time.sleep(0.01)
    if opened.kind != "keyboard":
        mend = "Check its wires, and that it is the kind that was chosen."
        troubles += [f"pad {pad + 1} is on with nobody at it. {mend}" for pad in sorted(restless)]
    return findings.pads(opened.kind, bool(opened.calibration), troubles)
