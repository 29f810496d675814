"""What calibrating found, and its store: one JSON file for each kind of device."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from slapref.core.errors import BadInputError
from slapref.core.files import MAX_TEXT_MB, home, read_bytes, save
from slapref.core.log import logged
from slapref.devices.pads.wiring import MAX_PADS, parse_wiring

FORMAT = 1
AGAIN = "Run `slapref pads calibrate`."


@dataclass(frozen=True)
class MeasuredPad:
    player: str
    pad: int  # from 1
    ringing_ms: float  # the longest
    crosstalk: float  # the share of its hits that another pad felt
    crosstalk_ms: float | None  # the soonest
    thumps: int = 0  # on the table, that it took for slaps
    bias_ms: float = 0  # how much later than the first seat's it fires
    spread_ms: float = 0  # 95% of strikes are within this of the bias


@dataclass(frozen=True)
class Calibration:
    device: str
    pins: str
    date: str
    tie_ms: float
    seats: Sequence[MeasuredPad]

    def pads_of(self, players: Sequence[str]) -> list[int]:
        """Return each player's pad: their own if they calibrated, or else the next that is free."""
        pads = {seat.player.casefold(): seat.pad - 1 for seat in self.seats}
        names = [player.casefold() for player in players]
        free = (pad for name, pad in pads.items() if name not in names)
        return [pads[name] if name in pads else next(free) for name in names]

    def json(self) -> str:
        return json.dumps({"format": FORMAT} | asdict(self))


def path_of(device: str) -> Path:
    return home() / "pads" / f"{device}.json"


def store(calibration: Calibration) -> None:
    save(path_of(calibration.device), f"{calibration.json()}\n".encode())


def load(device: str, warn: Callable[[str], None]) -> Calibration | None:
    """Return a device's calibration, if any. A bad file is only warned of: play needs none."""
    path = path_of(device)
    if not path.exists():
        return None
    with logged(BadInputError, AttributeError, LookupError, TypeError, ValueError, RecursionError):
        fields = json.loads(read_bytes(path, MAX_TEXT_MB))
        if fields.pop("format") > FORMAT:
            warn(f"{path} is from a later slapref, so it is not used. Upgrade slapref.")
            return None
        known = Calibration(**fields | {"seats": [MeasuredPad(**seat) for seat in fields["seats"]]})
        pads = len(parse_wiring(known.pins, len(known.seats))) if known.pins else MAX_PADS
        seats = {seat.player.casefold(): range(pads)[seat.pad - 1] for seat in known.seats}
        if 0 <= known.tie_ms <= 1000 and len(set(seats.values())) == len(known.seats) > 0:
            return known
    warn(f"{path} is damaged, so it is not used. {AGAIN}")
    return None
