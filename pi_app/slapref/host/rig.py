"""The devices, which stay open all evening and share one clock."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from multiprocessing.connection import wait

from slapref.core.clock import NEVER, SECOND
from slapref.core.errors import BadInputError
from slapref.core.observations import Observation
from slapref.devices.camera.frames import Camera
from slapref.devices.camera.kinds import open_camera
from slapref.devices.pads import devices, gpio, pico_port
from slapref.devices.pads.devices import SeatedPads, page_keys_alone
from slapref.devices.pads.edges import Edge
from slapref.devices.pads.filter import SlapFilter
from slapref.host.preferences import Preferences
from slapref.vision.process import VisionProcess
from slapref.vision.worker import Aim, Order, Preview, Report

TICK_S = 0.01
RETRY = 3 * SECOND


def found_devices(chosen: Preferences) -> Preferences:
    """Fill in the camera and the pads, where they were not chosen."""
    pads = "keyboard"
    for kind, find in (("gpio", gpio.find_chip), ("pico", pico_port.find_port)):
        with suppress(BadInputError, OSError):
            pads = find() and kind
    camera = "pi" if find_spec("picamera2") else "0"
    return replace(chosen, camera=chosen.camera or camera, pads=chosen.pads or pads)


class Rig:
    def __init__(self, warn: Callable[[str], None], forgiving: bool) -> None:
        """If it is `forgiving`, a device that fails goes into `troubles`, and is tried again."""
        self.origin = time.monotonic_ns()
        self.pads = page_keys_alone()
        self.troubles: dict[str, str] = {}
        self.edges: Sequence[Edge] = ()  # that the last slaps were made of
        self.held = frozenset[int]()
        self._warn, self._forgiving = warn, forgiving
        self._filter = SlapFilter(self.pads.device.piezos)
        self._vision: VisionProcess | None = None
        self._missing: tuple[int, str, str] | None = None
        self._camera: Callable[[], Camera] | None = None
        self._aim, self._preview, self._retry_at = Aim(), Preview(None), NEVER

    def now(self) -> int:
        return time.monotonic_ns() - self.origin

    @property
    def ended(self) -> bool:
        return bool(self._vision and self._vision.ended)

    def begin(self, camera: Callable[[], Camera], aim: Aim, pads: SeatedPads) -> None:
        """Waits for the camera, and starts the clock then, as a recording needs."""
        self.pads, self._camera, self._aim = pads, camera, aim
        self._vision = VisionProcess(camera, aim)
        self._vision.wait_until_ready()
        self.origin = time.monotonic_ns()
        self._vision.send(self.origin)
        self._use(pads)

    def open_camera(self, name: str) -> None:
        self._camera = partial(open_camera, name)
        self._reopen_camera()

    def _reopen_camera(self) -> None:
        assert self._camera
        if self._vision:
            self._vision.close()
        self._vision, self._retry_at = VisionProcess(self._camera, self._aim), NEVER
        self._vision.send(self.origin)
        self._vision.send(self._preview)

    def look_for_pads(self) -> None:
        """Again, if they could not be opened. It may take a moment, so not during a game."""
        if self._missing and self.now() >= self._missing[0]:
            self.open_pads(*self._missing[1:])

    def open_pads(self, name: str, pins: str) -> None:
        self.pads.close()
        self._missing = None
        self.troubles.pop("pads", None)
        try:
            self._use(devices.open_as_chosen(name, pins, self._warn))
        except BadInputError as error:
            self.troubles["pads"], self._missing = str(error), (self.now() + RETRY, name, pins)
            self._use(page_keys_alone())

    def _use(self, pads: SeatedPads) -> None:
        self.pads, self._filter = pads, SlapFilter(pads.device.piezos)
        pads.device.start(self.origin)

    def aim(self, aim: Aim) -> bool:
        """Returns whether it is new."""
        if new := aim != self._aim:
            self._aim = aim
            self.send(aim)
        return new

    def send(self, order: Order) -> None:
        self._preview = order if isinstance(order, Preview) else self._preview
        if self._vision:
            self._vision.send(order)

    def wait(self) -> None:
        pads = self.pads.device.fileno()  # it changes when a cable is plugged back in
        camera = self._vision.pipe.fileno() if self._vision else None
        wait([source for source in (pads, camera) if source is not None], TICK_S)

    def reports(self) -> list[Report]:
        if self.now() >= self._retry_at:
            self._reopen_camera()
        reports = []
        try:
            for report in self._vision.reports() if self._vision else ():
                reports.append(report)
                self.troubles.pop("camera", None)
        except BadInputError as error:
            if not self._forgiving or not self._vision:
                raise
            self._vision.close()
            self._vision, self._retry_at = None, self.now() + RETRY
            self.troubles["camera"] = str(error)
        return reports

    def slaps(self, now: int) -> tuple[list[Observation], int]:
        """Slaps and faults, by pad; and the time before which there are no more."""
        news = self.pads.device.read(now)
        self.edges, self.held = news.edges, news.held
        return self._filter.hear(news), news.complete

    def close(self) -> None:
        self.pads.close()
        if self._vision:
            self._vision.close()
