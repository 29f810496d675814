"""Times are whole nanoseconds, so that comparing them is exact."""

import re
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


def parse_time(text: str, unit: int = SECOND) -> int:
    text = unicodedata.normalize("NFKC", text)
    if grouped := GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    if not NUMBER.fullmatch(text):
        raise BadInputError(f"{text[:40]!r} is not a time. Write a number from 0 up, such as 2.5.")
    time = round(Decimal(text.replace(",", ".")) * unit)
    if time > LONGEST:
        raise BadInputError(f"{text} is too long a time. Count from the start of the game.")
    return time


def format_time(time: int, unit: int = SECOND) -> str:
    return f"{(Decimal(time) / unit).normalize():f}"
