"""The doctor's checks, each of which tries one part of the box and returns its findings."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from statistics import median

import cv2
import numpy as np

from slapref.core import disk_space
from slapref.core.clock import MS, SECOND, monotonic_ns
from slapref.core.errors import BadInputError
from slapref.core.files import home, unwritable
from slapref.core.log import log
from slapref.core.observations import Hit
from slapref.core.pictures import Picture
from slapref.devices.camera.kinds import open_camera
from slapref.devices.pads.filter import SlapFilter
from slapref.devices.pads.kinds import open_as_chosen
from slapref.devices.sound import LOUD_DB
from slapref.devices.sound.microphone import Microphone
from slapref.devices.sound.voice import Voice
from slapref.system.doctor import findings
from slapref.system.doctor.findings import Finding, failed
from slapref.vision.advice import advice
from slapref.vision.detect.finder import Detection, Window
from slapref.vision.messages import Crop
from slapref.vision.read.standard import StandardReader
from slapref.vision.track.watcher import cropped
from slapref.vision.worker import metered

WATCH_FOR = 2 * SECOND
BUSY = " If slapref is running, open its page and press Doctor."
THROTTLED = Path("/sys/devices/platform/soc/soc:firmware/get_throttled")
TEMPERATURE = Path("/sys/class/thermal/thermal_zone0/temp")
LOW_NOW, LOW_ONCE, HOT_ONCE = 1 << 0, 1 << 16, 1 << 17 | 1 << 19
WARM_C, HOT_C = 70, 80  # a Pi slows itself down from 80
SLOW_LOOK_MS, SLOW_WAKING_MS = 50, 10


def camera(name: str, box: Crop | None) -> tuple[list[Finding], Picture | None]:
    """Watch the camera for a moment, and return the findings and its last picture."""
    times, lags, picture = list[int](), list[int](), None
    try:
        with closing(open_camera(name)) as opened:
            for frame in metered(opened.frames(), box):
                times.append(frame.t)
                picture = frame.picture
                if opened.live:
                    lags.append(monotonic_ns() - frame.t)
                if times[-1] - times[0] >= WATCH_FOR:
                    break
        if picture is None or len(times) < 2:
            raise BadInputError("the camera gives no frames. Check its cable.")
        seen = cropped(picture, box)
        card = next(iter(Detection(seen, Window.whole(seen)).tops), None)
    except BadInputError as error:
        return findings.no_camera(f"{error}{BUSY}"), None
    fps = (len(times) - 1) * SECOND / (times[-1] - times[0])
    lag = median(lags) / MS if lags else None
    return findings.camera(
        picture.shape[1::-1], fps, lag, advice(seen, card, frame.settings)
    ), picture


def pads(name: str, pins: str) -> list[Finding]:
    """Check the pads for a second, while nobody touches them."""
    troubles: list[str] = []
    try:
        opened = open_as_chosen(name, pins, troubles.append)
    except BadInputError as error:
        return findings.pads("keyboard", False, [*troubles, f"{error}{BUSY}"])
    with closing(opened):
        opened.device.start(origin := monotonic_ns())
        slaps, restless = SlapFilter(opened.device.piezos), set[int]()
        while (now := monotonic_ns() - origin) < SECOND:
            news = opened.device.read(now)
            restless |= news.held | {hit.pad for hit in slaps.hits(news) if isinstance(hit, Hit)}
            time.sleep(0.01)
    if opened.kind != "keyboard":
        mend = "Check its wires, and that it is the kind that was chosen."
        troubles += [f"pad {pad + 1} is on with nobody at it. {mend}" for pad in sorted(restless)]
    return findings.pads(opened.kind, bool(opened.calibration), troubles)


def sound(shouts: bool, speaker: str = "") -> list[Finding]:
    with closing(Voice(lambda _: None)) as voice:
        voice.chosen = speaker
        voice.say("This is slapref.")
    where = f" on {voice.in_use.name}" if voice.in_use and voice.in_use.device else ""
    found = [Finding("sound", "good", f'it said "This is slapref"{where}.')]
    if voice.trouble:
        found = [failed("sound", voice.trouble, "doubtful")]
    if shouts:
        try:
            Microphone(LOUD_DB, bool).close()
            found.append(Finding("microphone", "good", "it is plugged in."))
        except BadInputError as error:
            found.append(failed("microphone", str(error)))
    return found


def timed(work: Callable[[], object], times: int, percentile: float = 50) -> float:
    """Return a percentile of the time that some work takes, in milliseconds."""
    spans = []
    for _ in range(times):
        began = time.perf_counter()
        work()
        spans.append(time.perf_counter() - began)
    return 1000 * float(np.percentile(spans, percentile))


def model() -> list[Finding]:
    """Check that the networks find a card that is drawn here, and time them on it."""
    picture = np.full((480, 640, 3), (60, 100, 50), np.uint8)
    cv2.rectangle(picture, (245, 135), (395, 345), (240, 240, 240), -1)
    for x, y in ((320, 190), (320, 240), (320, 290)):
        pip = np.array([(x, y - 20), (x + 14, y), (x, y + 20), (x - 14, y)])
        cv2.fillConvexPoly(picture, pip, (40, 30, 200))
    cv2.putText(picture, "3", (251, 165), cv2.FONT_HERSHEY_DUPLEX, 0.9, (40, 30, 200), 2)
    window, mend = Window.whole(picture), "Install slapref again."
    try:
        look, reader = Detection(picture, window), StandardReader()
        if not (cards := look.tops):
            return [Finding("model", "bad", "it cannot find a plain card.", mend)]
        finding = timed(lambda: Detection(picture, window).tops, 15)
        reading = timed(lambda: reader.read(look, cards[0]), 15)
    except BadInputError as error:
        return [failed("model", str(error))]
    except (OSError, ValueError, RuntimeError) as error:
        log.warning("a network did not load: %s", error)
        return [Finding("model", "bad", "a network's file is missing or damaged.", mend)]
    found = f"finding a card takes {finding:.1f} ms, and reading it {reading:.1f} ms."
    if finding > SLOW_LOOK_MS:
        return [Finding("model", "doubtful", found, "Close other programs.")]
    return [Finding("model", "good", found)]


def latency() -> list[Finding]:
    late = max(0, timed(lambda: time.sleep(0.001), 300, 99) - 1)
    found = f"99% of the time the referee wakes within {late:.1f} ms."
    if late <= SLOW_WAKING_MS:
        return [Finding("latency", "good", found)]
    mend = "Calls will be late, though no less fair. Close other programs."
    return [Finding("latency", "doubtful", found, mend)]


def write_through(file: int) -> None:
    os.write(file, bytes(4096))
    os.fsync(file)


def disk() -> list[Finding]:
    try:
        home().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(buffering=0, dir=home()) as file:
            syncing = timed(partial(write_through, file.fileno()), 5, 100)
    except OSError as error:
        return [failed("disk", str(unwritable(home(), error)))]
    found = f"{disk_space.free_mb():,.0f} MB are free, and a sync takes up to {syncing:.0f} ms."
    if disk_space.has_spare_space(home()):
        return [Finding("disk", "good", found)]
    mend = "No pictures are being kept. Delete past matches, recordings or other files."
    return [Finding("disk", "doubtful", found, mend)]


def throttling() -> int | None:
    """Return a Pi's throttling flags, from their file or, on a Pi 5, from vcgencmd."""
    with suppress(OSError, ValueError):
        return int(THROTTLED.read_text(), 16)
    with suppress(OSError, ValueError, subprocess.SubprocessError):
        said = subprocess.check_output(["vcgencmd", "get_throttled"], text=True, timeout=5)
        return int(said.partition("=")[2], 16)
    return None


def power() -> list[Finding]:
    flags, mend = throttling(), "Use the Pi's own power supply, and a powered hub for the lamp."
    if flags is None:
        return [Finding("power", "unknown", "only a Raspberry Pi reports it.")]
    if flags & LOW_NOW:
        return [Finding("power", "bad", "the voltage is too low.", mend)]
    if flags & LOW_ONCE:
        return [Finding("power", "doubtful", "the voltage has been too low since the start.", mend)]
    return [Finding("power", "good", "the voltage has held.")]


def heat() -> list[Finding]:
    try:
        degrees = int(TEMPERATURE.read_text()) / 1000
    except (OSError, ValueError):
        return [Finding("heat", "unknown", "this computer does not report it.")]
    slowed = bool((throttling() or 0) & HOT_ONCE)
    found = f"{degrees:.0f} °C, and it has slowed itself down." if slowed else f"{degrees:.0f} °C."
    if degrees < WARM_C and not slowed:
        return [Finding("heat", "good", found)]
    mend = "Fit a heatsink or a fan, and let air into the box."
    return [Finding("heat", "bad" if degrees >= HOT_C else "doubtful", found, mend)]


def machine(shouts: bool, speaker: str = "") -> list[Finding]:
    """Run the checks that need neither the camera nor the pads, which a referee may hold."""
    return [*sound(shouts, speaker), *model(), *disk(), *power(), *heat(), *latency()]
