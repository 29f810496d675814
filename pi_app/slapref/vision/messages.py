"""What the host and the vision worker tell each other. Importing it loads no OpenCV."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from slapref.core.clock import NEVER, DeviceTime
from slapref.core.observations import Due, Observation
from slapref.vision.mat import Mat

Crop = tuple[int, int, int, int]  # x, y, width and height, in pixels


@dataclass(frozen=True)
class WatchConfig:
    deck: str | None = None  # with none, no card is read
    spelling: Callable[[str], str] = str
    box: Crop | None = None
    lessons: Path | None = None  # a folder for the cards of a deck that is being taught
    mat: Mat | None = None  # where each player has a pile
    mirrored: bool = False  # each frame is flipped, before the box is cut from it
    twins: bool = True  # the cards in play include equal ones


@dataclass(frozen=True)
class Preview:
    path: Path | None


@dataclass(frozen=True)
class Clip:
    """Frames to keep. They are named by their match time, which began at `started_at`."""

    path: Path
    start: int
    end: int
    started_at: int


@dataclass(frozen=True)
class RecordCommand:
    """Start a video on the match's clock or, with no path, stop it."""

    path: Path | None
    started_at: int = 0


@dataclass(frozen=True)
class LearnView:
    """A player has named the unread card that was flipped at `t`."""

    t: DeviceTime
    card: str


@dataclass(frozen=True)
class Expect:
    """What the game expects of the pile from time `t`, which leaves this message time to arrive."""

    t: int
    due: Due | None


@dataclass(frozen=True)
class Racing:
    """Whether a race is open, during which the camera's settings are left alone."""

    on: bool


VisionCommand = Expect | Racing | WatchConfig | Preview | Clip | RecordCommand | LearnView


@dataclass(frozen=True)
class CameraStatus:
    size: tuple[int, int]
    advice: list[str]
    fps: int = 0


@dataclass(frozen=True)
class Mirroring:
    """The card in view can be read only if `WatchConfig.mirrored` is changed to this."""

    mirrored: bool
    width: int  # of the picture


@dataclass(frozen=True)
class Learnt:
    folder: Path  # in which the card's picture is
    card: int
    equals: list[int]  # earlier cards
    resembles: list[int]


News = Learnt | CameraStatus | Mirroring


@dataclass(frozen=True)
class Report:
    t: DeviceTime  # of the frame
    observations: list[Observation[DeviceTime]]
    complete: int  # there are no more before this time
    touched_at: int = -NEVER  # when a hand last came down on the pile
    news: list[News] = field(default_factory=list)
