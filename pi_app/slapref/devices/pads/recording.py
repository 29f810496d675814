"""Piezo edges that are known ahead: from a CSV file, or from the simulated table."""

import csv
import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from slapref.core.clock import MS, NEVER, SECOND, DeviceTime, parse_time
from slapref.core.errors import BadInputError
from slapref.core.files import located, read_lines
from slapref.core.observations import Pad
from slapref.devices.pads.edges import Edge, PadNews, Pads

SEPARATORS = ";\t,| "
UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), SECOND),
    **dict.fromkeys(("ms", "msec", "msecs", "millis", "millisecond", "milliseconds"), MS),
    **dict.fromkeys(("us", "\u03bcs", "usec", "micros", "microsecond", "microseconds"), 1000),
    **dict.fromkeys(("ns", "nsec", "nanosecond", "nanoseconds"), 1),
}
TIME_HEADING = re.compile(r"(?:timestamp|time|t)(?:[\W_]+(?:in\b)?(.*))?")
SMALL_UNIT = re.compile(r"(?:\bin |[(\[_/=]|: ?)(?:ms|us|\u03bcs)\b|millisec|microsec")
TIME_LIKE = re.compile(r"[-+]?(\d+:)*\d*[.,]?\d+(e[-+]?\d+)?( ?m?s)?")
NAME_THE_UNIT = "Head the column t (s) or t (ms)."


class RecordedPads(Pads):
    def __init__(self, edges: Iterable[Edge], pads: int) -> None:
        self.piezos = [True] * pads
        self.edges = sorted(edges)
        self._played = 0

    @property
    def next_edge(self) -> int:
        return self.edges[self._played].t if self._played < len(self.edges) else NEVER

    def read(self, now: int) -> PadNews:
        first = self._played
        self._played = bisect_left(self.edges, now, first, key=lambda edge: edge.t)
        return PadNews(self.edges[first : self._played], DeviceTime(now))


def cells(line: str, separator: str) -> list[str]:
    try:
        row = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True), [])
    except csv.Error as error:
        raise BadInputError(f"this is not CSV ({error}). Save it as rows of t,pad.") from None
    return [cell.strip() for cell in row]


@dataclass(frozen=True)
class Layout:
    separator: str
    t: int  # the column of each
    pad: int
    width: int
    unit: int | None = None  # if the file names it


def plain(cell: str) -> str:
    return re.sub(r"^[\W_]+|[\W_]+$", "", cell.casefold())


def heading(row: list[str], separator: str) -> Layout | None:
    """Return the layout that a row gives, if it is the heading."""
    names = [plain(cell[:100]) for cell in row]
    pads = [at for at, name in enumerate(names) if re.fullmatch(r"p ?a ?d( ?[(\[].*)?", name)]
    times = {
        at: plain(found[1] or "") if found else name
        for at, name in enumerate(names)
        if (found := TIME_HEADING.fullmatch(name)) or name in UNITS
    }
    if not pads or not times:
        return None
    t = min(times, key=lambda at: times[at] not in ("", *UNITS))
    if times[t] and times[t] not in UNITS:
        raise BadInputError(f"the unit of {row[t][:40]!r} is not known. {NAME_THE_UNIT}")
    return Layout(separator, t, pads[0], len(row), UNITS.get(times[t]))


def is_data(line: str) -> bool:
    """Whether a line starts with something like a time, and is not a title that does."""
    parts = [cell.strip(" \"'") for cell in re.split(r"[;\t,|]", line.casefold())]
    first, *rest = [part for part in parts if part] or [""]
    return bool(TIME_LIKE.fullmatch(first) and rest) or all(
        map(TIME_LIKE.fullmatch, first.split()[:2] or [""])
    )


def without_heading(line: str) -> Layout:
    """Return the layout of rows that start with a time and a pad, and have no other number."""
    for separator in SEPARATORS:
        row = cells(line, separator)
        filled = [at for at, cell in enumerate(row) if cell]
        numbers = [at for at in filled if TIME_LIKE.fullmatch(row[at].casefold())]
        if len(numbers) == 2 and numbers == filled[:2]:
            return Layout(separator, numbers[0], numbers[1], filled[-1] + 1)
    raise BadInputError(
        "this row is not just a time and a pad, and no heading says which column is which. "
        "Start with one, such as: t,pad,force"
    )


def layout_of(lines: list[str], path: Path) -> tuple[int, Layout]:
    """Return how many lines precede the edges, and how those are laid out."""
    for skipped, line in enumerate(lines[:100]):
        with located(path, skipped + 1):
            for separator in SEPARATORS:
                if layout := heading(cells(line, separator), separator):
                    return skipped + 1, layout
            if is_data(line):
                layout = without_heading(line)
                above = cells(lines[skipped - 1], layout.separator) if skipped else []
                # A first row whose time is mistyped still has its pad.
                mistyped = len(above) > layout.pad and above[layout.pad].isdecimal()
                return skipped - mistyped, layout
    raise BadInputError(f"{path}, line 1: there are no t and pad columns. Start with: t,pad")


def read_recording(path: Path, pads: int) -> RecordedPads:
    lines = read_lines(path)
    skipped, layout = layout_of(lines, path)
    edges: list[Edge] = []
    times, remarks = [], lines[:skipped]
    for number, line in enumerate(lines[skipped:], skipped + 1):
        with located(path, number):
            row = cells(line, layout.separator)
            if re.match(r"#(?![A-Z/0]+[!?]|N/A)", line):  # but not a spreadsheet's #VALUE!
                remarks.append(line)
            elif again := "pad" in line.casefold() and heading(row, layout.separator):
                layout = replace(again, unit=again.unit or layout.unit)
            elif not edges and len(row) > layout.t and plain(row[layout.t]) in UNITS:
                layout = replace(layout, unit=UNITS[plain(row[layout.t])])
            elif any(cell.strip("-=:") for cell in row):  # or it is blank, or rules a line
                edges.append(parse_edge(row, layout, pads))
                times.append(row[layout.t])
    with located(path):
        check_unit(layout.unit, times, remarks)
    return RecordedPads(edges, pads)


def check_unit(unit: int | None, times: list[str], remarks: list[str]) -> None:
    """Refuse times that may be a thousand times longer or shorter than they would be read."""
    whole = all(map(str.isdecimal, times)) and any(int(t) >= 1000 for t in times)
    if not unit and (whole or any(SMALL_UNIT.search(line.casefold()) for line in remarks)):
        raise BadInputError(f"these times may be milliseconds, not seconds. {NAME_THE_UNIT}")
    grouped = all(re.fullmatch(r"\d{1,3}([.,]\d{3})?", t) for t in times)
    if unit not in (None, SECOND) and grouped and (marked := [t for t in times if len(t) > 3]):
        raise BadInputError(
            f"{marked[0]} may mark thousands or decimals. Save the times with no thousands mark, "
            "or in seconds."
        )


def parse_edge(row: list[str], layout: Layout, pads: int) -> Edge:
    if len(row) <= max(layout.t, layout.pad) or any(row[layout.width :]):
        raise BadInputError("this row is not a time and a pad. Write it as: 12.142730,1")
    t, pad = row[layout.t], row[layout.pad]
    whole = re.fullmatch(r"0*([0-9]{1,3})([.,]0*)?", pad)
    if not whole or not 1 <= int(whole[1]) <= pads:
        raise BadInputError(
            f"there is no pad {pad[:40]!r} with {pads} players. "
            f"Number the pads 1 to {pads}, or name every player in --players."
        )
    return Edge(DeviceTime(parse_time(t, layout.unit or SECOND)), Pad(int(whole[1]) - 1))
