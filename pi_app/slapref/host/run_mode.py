"""How slapref was asked to run."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from slapref.link.ticket import Ticket

if TYPE_CHECKING:  # a family's laptop need load neither
    from slapref.link.transport import TableLink
    from slapref.system.box import Box


@dataclass(frozen=True)
class RunMode:
    scratch: Path  # for pictures that are not kept
    recorded: bool = False  # play starts at once, and the run ends with the recording
    stepped: bool = False  # the frames are the clock, so no news is ever late
    simulated: bool = False
    rematches: bool = True
    resumable: bool = True  # after Ctrl-C; a match that crashed always is
    remembered: bool = True  # whether changes to the settings are stored
    address: str = ""  # of the page
    box: "Box | None" = None  # where it runs as a service, with no screen
    recordings: Path | None = None  # the folder in which to keep each game's video
    open_link: "Callable[[Ticket], TableLink] | None" = None  # where it may join an event
