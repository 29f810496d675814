"""The camera and the pads, which stay open from one match to the next and share one clock."""

import time
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import wait

from slapref.core.clock import NEVER, SECOND, DeviceTime
from slapref.core.errors import BadInputError
from slapref.devices.camera.kinds import open_camera
from slapref.devices.pads import kinds
from slapref.devices.pads.filter import SlapFilter
from slapref.devices.pads.kinds import SeatedPads
from slapref.vision.messages import Preview, Report, VisionCommand, WatchConfig
from slapref.vision.process import OpenCamera, Vision, VisionInStep, VisionProcess

TICK_S = 0.01
RETRY = 3 * SECOND


class Devices:
    def __init__(
        self, warn: Callable[[str], None], forgiving: bool, vision: type[Vision] = VisionProcess
    ) -> None:
        """Open nothing yet. If `forgiving`, a failed device goes into `troubles` and is retried."""
        self.origin = time.monotonic_ns()
        self.troubles: dict[str, str] = {}
        self._warn, self._forgiving, self._open_vision = warn, forgiving, vision
        self._vision: Vision | None = None
        self._missing: tuple[int, str, str] | None = None  # when to look for which pads again
        self._camera: OpenCamera | None = None
        self._config, self._preview, self._retry_at = WatchConfig(), Preview(None), NEVER
        self.use_pads(kinds.page_keys_alone())

    def now(self) -> DeviceTime:
        return DeviceTime(time.monotonic_ns() - self.origin)

    @property
    def ended(self) -> bool:
        return bool(self._vision and self._vision.ended)

    def begin(self, camera: OpenCamera, config: WatchConfig) -> None:
        """Wait for the camera, and start the clock then, as a recording needs."""
        self._camera, self._config = camera, config
        self._vision = self._open_vision(camera, config)
        self._vision.wait_until_ready()
        self.origin = time.monotonic_ns()
        self._vision.start(self.origin)
        self.use_pads(self.pads)

    def open_camera(self, name: str) -> None:
        self._camera = partial(open_camera, name)
        self._reopen_camera()

    def _reopen_camera(self) -> None:
        assert self._camera
        if self._vision:
            self._vision.close()
        self._vision, self._retry_at = self._open_vision(self._camera, self._config), NEVER
        self._vision.start(self.origin)
        self._vision.send(self._preview)

    def look_for_pads(self) -> None:
        """Try again to open pads that were missing. It may take a moment, so not in a game."""
        if self._missing and self.now() >= self._missing[0]:
            self.open_pads(*self._missing[1:])

    def open_pads(self, name: str, pins: str) -> None:
        self.pads.close()
        self._missing = None
        self.troubles.pop("pads", None)
        try:
            self.use_pads(kinds.open_as_chosen(name, pins, self._warn))
        except BadInputError as error:
            self.troubles["pads"], self._missing = str(error), (self.now() + RETRY, name, pins)
            self.use_pads(kinds.page_keys_alone())

    def use_pads(self, pads: SeatedPads) -> None:
        self.pads, self.filter = pads, SlapFilter(pads.device.piezos)
        pads.device.start(self.origin)

    def watch(self, config: WatchConfig) -> bool:
        """Tell the camera what to watch for, and return whether that is new."""
        if new := config != self._config:
            self._config = config
            self.send(config)
        return new

    def send(self, command: VisionCommand) -> None:
        self._preview = command if isinstance(command, Preview) else self._preview
        if self._vision:
            self._vision.send(command)

    def wait(self) -> None:
        pads = self.pads.device.fileno()  # it changes when a cable is plugged back in
        camera = self._vision.fileno() if self._vision else None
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

    def close(self) -> None:
        self.pads.close()
        if self._vision:
            self._vision.close()


class SteppedDevices(Devices):
    """Devices whose clock is the frames, so that a recording goes as fast as it can."""

    def __init__(self, warn: Callable[[str], None], vision: type[Vision] = VisionInStep) -> None:
        super().__init__(warn, False, vision)
        self._now = DeviceTime(0)

    def now(self) -> DeviceTime:
        return self._now

    def wait(self) -> None:
        if self._vision and self._vision.fileno() is not None:
            super().wait()

    def reports(self) -> list[Report]:
        reports = super().reports()
        if reports:
            self._now = DeviceTime(reports[-1].t + 1)
        return reports
