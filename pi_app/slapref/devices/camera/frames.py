"""What every camera gives: timed frames. Importing this loads neither OpenCV nor numpy."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from slapref.core.clock import SECOND, monotonic_ns

if TYPE_CHECKING:
    from slapref.core.pictures import Picture

SIZE = (1280, 720)
RATE = 60  # frames/s; a camera that cannot gives its own best
SILENT_S = 3  # without a frame, after which a camera has stopped

os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # our own message says what is wrong
os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", str(SILENT_S))


class Controls(Protocol):
    """A camera's controls. A change shows some frames later."""

    def expose(self, exposure: float) -> None: ...

    def focus(self) -> None:
        """Let the camera seek its focus and colour, until `hold`."""

    def hold(self) -> None:
        """Fix the focus and colour. If no focus was found, the last is kept."""


@dataclass(frozen=True)
class Settings:
    """How a frame was taken, by a camera that leaves its exposure to us."""

    exposure: float  # microseconds, times the gain
    most: float  # that it can be
    lens: float  # 1/metres
    controls: Controls

    @property
    def can_brighten(self) -> bool:
        return self.exposure < 0.9 * self.most

    def differs(self, other: "Settings") -> bool:
        """Whether the same scene would look different."""
        return abs(self.exposure / other.exposure - 1) > 0.05 or abs(self.lens - other.lens) > 0.2


@dataclass(frozen=True)
class Frame:
    t: int  # on the monotonic clock if the camera is live, else from the recording's start
    picture: "Picture"
    settings: Settings | None = None


class Camera(Protocol):
    live: bool

    def frames(self) -> Iterator[Frame]: ...

    def close(self) -> None: ...


def capture_time(stamp: int) -> int:
    """Return a driver's stamp if it is on the monotonic clock, as on Linux, or else the time."""
    now = monotonic_ns()
    return stamp if 0 <= now - stamp < SECOND else now
