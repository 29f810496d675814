"""The one error that users see."""

from collections.abc import Iterable
from difflib import get_close_matches


class BadInputError(Exception):
    """An error whose message names the cause and the mend. A command prints it and exits with 2."""


def unknown(what: str, given: str, known: Iterable[str]) -> BadInputError:
    choices = list(known)
    close = get_close_matches(given.casefold(), choices, 1)
    mend = f"Did you mean {close[0]}?" if close else f"Use one of: {', '.join(choices)}."
    return BadInputError(f"there is no {what} {given[:40]!r}. {mend}")
