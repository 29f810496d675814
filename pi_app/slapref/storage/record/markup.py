"""Builds HTML from text, so that a name is only ever a name."""

from collections.abc import Iterable, Sequence
from html import escape


class Html(str):
    """Text that is markup already."""


def joined(parts: Iterable[object]) -> Html:
    return Html("".join(part if isinstance(part, Html) else escape(str(part)) for part in parts))


def tag(selector: str, *parts: object) -> Html:
    name, _, style = selector.partition(".")
    opening = f'{name} class="{style}"' if style else name
    return Html(f"<{opening}>{joined(parts)}</{name}>")


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> Html:
    body = [tag("tr", *(tag("td", "" if c is None else c) for c in row)) for row in rows]
    head = tag("thead", tag("tr", *(tag("th", each) for each in heads)))
    return tag("table", head, tag("tbody", *body)) if body else tag("p", "None.")
