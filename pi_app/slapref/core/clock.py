"""Times are whole nanoseconds, so that comparing them is exact."""

import re
import time
import unicodedata
from decimal import Decimal
from typing import NewType

from slapref.core.errors import BadInputError

MS = 1_000_000
SECOND = 1_000 * MS
NEVER = 2**62
LONGEST = 1_000_000 * SECOND

DeviceTime = NewType("DeviceTime", int)  # since the devices were opened
MatchTime = NewType("MatchTime", int)  # since play started

NUMBER = re.compile(r"\+?([0-9]{1,20}([.,][0-9]{0,30})?|[.,][0-9]{1,30})([eE][-+]?[0-9]{1,2})?")
# Thousands are told from decimals only where both are marked, as in 1,018.5.
GROUPED = re.compile(r"[0-9]{1,3}([,. ])[0-9]{3}(?!\1)[.,][0-9]+")


def monotonic_ns() -> int:
    """Read the clock that all processes share. On Linux it is the kernel's CLOCK_MONOTONIC."""
    return time.perf_counter_ns()  # on Windows, `time.monotonic` ticks only every 15.6 ms


def parse_time(text: str, unit: int = SECOND) -> int:
    text = unicodedata.normalize("NFKC", text)
    if grouped := GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    if not NUMBER.fullmatch(text):
        raise BadInputError(f"{text[:40]!r} is not a time. Write a number from 0 up, such as 2.5.")
    t = round(Decimal(text.replace(",", ".")) * unit)
    if t > LONGEST:
        raise BadInputError(f"{text} is too long a time. Count from the start of the game.")
    return t


def format_time(t: int, unit: int = SECOND) -> str:
    return f"{(Decimal(t) / unit).normalize():f}"
