"""The arbiter's choices of how to read a roster, each given as KEY=VALUE."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from slapref.core.errors import BadInputError, unknown

ROLES = ("name", "first", "last", "seed", "rating", "club", "division", "consent")
KEYS = (*ROLES, "keep", "sheet", "encoding", "separator", "heading", "skip", "rowN")


@dataclass(frozen=True)
class Choices:
    sheet: str = ""
    encoding: str = ""
    separator: str = ""
    heading: int | None = None  # its row; 0 if there is none
    columns: dict[str, str] = field(default_factory=dict)  # by role: a letter, a heading or "none"
    keep: tuple[str, ...] = ()
    skip: frozenset[int] = frozenset()
    names: dict[int, str] = field(default_factory=dict)  # by row, which is then a player


def row_number(key: str, text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,7}", text):
        raise BadInputError(f"{key} cannot be {text[:40]!r}. Give a row's number.")
    return int(text)


def parsed(given: Iterable[str]) -> Choices:
    plain: dict[str, str] = {}
    lists: dict[str, list[str]] = {"keep": [], "skip": []}
    names: dict[int, str] = {}
    for choice in given:
        key, equals, value = (part.strip() for part in choice.partition("="))
        if not equals:
            raise BadInputError(f"{choice[:40]!r} is no choice. Give KEY=VALUE, as in name=B.")
        if row := re.fullmatch(r"row([0-9]{1,7})", key):
            names[int(row[1])] = value
        elif key in lists:
            lists[key] += [part.strip() for part in value.split(",") if part.strip()]
        elif key in KEYS[:-1]:
            plain[key] = value
        else:
            raise unknown("choice", key, KEYS)
    heading = plain.get("heading")
    return Choices(
        plain.get("sheet", ""),
        plain.get("encoding", ""),
        plain.get("separator", ""),
        None if heading is None else 0 if heading == "none" else row_number("heading", heading),
        {role: plain[role] for role in ROLES if role in plain},
        tuple(lists["keep"]),
        frozenset(row_number("skip", text) for text in lists["skip"]),
        names,
    )
