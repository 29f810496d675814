"""The lines that the Pico sends. Anything that fails its checksum is dropped."""

import re
from binascii import crc32
from dataclasses import dataclass

VERSION = 1
TICK = 400  # ns
LONGEST = 200
# Noise may have eaten the line end before it, so a line is known by its form alone.
LINE = re.compile(
    rb"(?P<text>(?P<boot>[0-9a-f]{6}) (?P<sequence>\d{1,15}) (?P<kind>edge|beat) (?P<tick>\d{1,18})"
    rb" (?P<rest>\d [01] [01]|\d{1,3} [udn]{8} [01]{8})) (?P<sum>[0-9a-f]{8})"
)


@dataclass(frozen=True)
class PicoLine:
    boot: bytes
    sequence: int  # how many edges there have been since it started
    t: int  # on the Pico's clock


@dataclass(frozen=True)
class Stamp(PicoLine):
    pad: int
    high: bool
    last: bool  # in a full queue, so later ones may have been dropped


@dataclass(frozen=True)
class Beat(PicoLine):
    version: int
    pulls: str
    levels: str


class LineReader:
    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, data: bytes) -> list[Stamp | Beat]:
        data, lines, end = self._unfinished + data, list[Stamp | Beat](), 0
        for match in LINE.finditer(data):
            if crc32(match["text"]) != int(match["sum"], 16):
                continue
            start = (match["boot"], int(match["sequence"]), int(match["tick"]) * TICK)
            number, one, two = match["rest"].decode().split()
            if match["kind"] == b"edge":
                lines.append(Stamp(*start, int(number), one == "1", two == "1"))
            elif len(one) == 8:
                lines.append(Beat(*start, int(number), one, two))
            end = match.end()
        self._unfinished = data[end:][-LONGEST:]
        return lines
