"""The camera and the pads, which stay open from one match to the next and share one clock."""

from collections.abc import Callable
from functools import partial

from slapref.core.clock import NEVER, SECOND, DeviceTime, monotonic_ns
from slapref.core.errors import BadInputError
from slapref.core.waiting import wait_for_any
from slapref.devices.camera.kinds import NONE, open_camera
from slapref.devices.pads import kinds
from slapref.devices.pads.browser import BrowserPads
from slapref.devices.pads.filter import SlapFilter
from slapref.devices.pads.kinds import SeatedPads
from slapref.devices.pads.mixed import MixedPads
from slapref.devices.pads.recording import RecordedPads
from slapref.vision.messages import Preview, Report, VisionCommand, WatchConfig
from slapref.vision.process import NoVision, OpenCamera, Vision, VisionInStep, VisionProcess

TICK_S = 0.01
RETRY = 3 * SECOND


class Devices:
    def __init__(
        self, warn: Callable[[str], None], forgiving: bool, vision: type[Vision] = VisionProcess
    ) -> None:
        """Open nothing yet. If `forgiving`, a failed device goes into `troubles` and is retried."""
        self.origin = monotonic_ns()
        self.troubles: dict[str, str] = {}
        self._warn, self._forgiving, self._open_vision = warn, forgiving, vision
        self._vision: Vision | None = None
        self._missing: tuple[int, str, str] | None = None  # when to look for which pads again
        self._camera: OpenCamera | None = None
        self._config, self._preview, self._retry_at = WatchConfig(), Preview(None), NEVER
        self.browsers = BrowserPads()
        self.use_pads(kinds.page_keys_alone())

    def now(self) -> DeviceTime:
        return DeviceTime(monotonic_ns() - self.origin)

    @property
    def ended(self) -> bool:
        return bool(self._vision and self._vision.ended)

    def begin(self, camera: OpenCamera | None, config: WatchConfig) -> None:
        """Wait for the camera, and start the clock then, as a recording needs."""
        self._camera, self._config = camera, config
        self._vision = self._new_vision()
        self._vision.wait_until_ready()
        self.origin = monotonic_ns()
        self._vision.start(self.origin)
        self.use_pads(self.pads)

    def open_camera(self, name: str) -> None:
        self._camera = None if name == NONE else partial(open_camera, name)
        self.troubles.pop("camera", None)
        self._reopen_camera()

    def _new_vision(self) -> Vision:
        return self._open_vision(self._camera, self._config) if self._camera else NoVision()

    def _reopen_camera(self) -> None:
        if self._vision:
            self._vision.close()
        self._vision, self._retry_at = self._new_vision(), NEVER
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
        self.pads, self.all_pads = pads, MixedPads(pads.device, self.browsers)
        self.filter = SlapFilter(self.all_pads.piezos)
        self.all_pads.start(self.origin)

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
        wait_for_any([pads, self._vision.pipe() if self._vision else None], TICK_S)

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

    def warn_if_no_edge_was_played(self) -> None:
        """Say so if a pad recording begins after the video's end, as one in milliseconds does."""
        pads = self.pads.device
        if isinstance(pads, RecordedPads) and pads.edges and pads.next_edge == pads.edges[0].t:
            self._warn(
                f"The video ended before the first slap, at {pads.next_edge / SECOND:.0f} s. "
                "If the pads' times are milliseconds, head their column t (ms)."
            )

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

    def _new_vision(self) -> Vision:
        if not self._camera and isinstance(pads := self.pads.device, RecordedPads):
            return NoVision(until=max((edge.t for edge in pads.edges), default=0))
        return super()._new_vision()

    def wait(self) -> None:
        if self._vision and self._vision.pipe():
            super().wait()

    def reports(self) -> list[Report]:
        reports = super().reports()
        if reports:
            self._now = DeviceTime(reports[-1].t + 1)
        return reports
