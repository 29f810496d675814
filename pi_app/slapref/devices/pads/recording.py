"""Piezo edges that are known ahead: from a CSV file, or from the simulated table."""

import csv
import re
from bisect import bisect_left
from collections.abc import Iterable
from pathlib import Path

from slapref.core.clock import NEVER, DeviceTime, parse_time
from slapref.core.errors import BadInputError
from slapref.core.files import located, read_lines
from slapref.core.observations import Pad
from slapref.devices.pads.edges import Edge, PadNews, Pads

COLUMNS = ({"t", "time", "seconds"}, {"pad"})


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


def heading_columns(row: list[str]) -> list[int]:
    """Return where t and pad are, if this row is the heading."""
    names = [re.sub(r"\(.*\)|[\s#*:]", "", cell).casefold() for cell in row]
    found = [[at for at, name in enumerate(names) if name in wanted] for wanted in COLUMNS]
    return [places[0] for places in found] if all(found) else []


def layout(lines: list[str], path: Path) -> tuple[int, str, list[int]]:
    """Return how many lines precede the edges, what separates cells, and where t and pad are."""
    for skipped, line in enumerate(lines[:100]):
        for separator in ";\t,| ":
            with located(path, skipped + 1):
                row = cells(line, separator)
            if columns := heading_columns(row):
                return skipped + 1, separator, columns
            numbers = [cell for cell in row if cell]
            if len(numbers) == 2 and re.fullmatch(r"\d+([.,]\d*)? \d", " ".join(numbers)):
                return skipped, separator, [row.index(numbers[0]), row.index(numbers[0]) + 1]
    raise BadInputError(f"{path}, line 1: there are no t and pad columns. Start with: t,pad")


def read_recording(path: Path, pads: int) -> RecordedPads:
    lines = read_lines(path)
    skipped, separator, columns = layout(lines, path)
    width = len(cells(lines[skipped - 1], separator)) if skipped else 0
    edges = []
    for number, line in enumerate(lines[skipped:], skipped + 1):
        with located(path, number):
            row = cells(line, separator)
            remark = re.match(r"#(?![A-Z/0]+[!?]|N/A)", line)  # but not a spreadsheet's #VALUE!
            units = number == skipped + 1 and not re.search(r"\d", line)
            if any(row) and not remark and not units and not heading_columns(row):
                edges.append(parse_edge(row, columns, max(width, max(columns) + 1), pads))
    return RecordedPads(edges, pads)


def parse_edge(row: list[str], columns: list[int], width: int, pads: int) -> Edge:
    if len(row) <= max(columns) or any(row[width:]):
        raise BadInputError("this row is not a time and a pad. Write it as: 12.142730,1")
    t, pad = (row[column] for column in columns)
    whole = re.fullmatch(r"0*([0-9]{1,3})([.,]0*)?", pad)
    if not whole or not 1 <= int(whole[1]) <= pads:
        raise BadInputError(
            f"there is no pad {pad[:40]!r} with {pads} players. "
            f"Number the pads 1 to {pads}, or name every player in --players."
        )
    return Edge(DeviceTime(parse_time(t)), Pad(int(whole[1]) - 1))
