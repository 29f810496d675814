"""Checks and compares the names and reasons that people type, in any script."""

import unicodedata

from slapref.core.errors import BadInputError

MAX_NAME = 40
# Marks that only steer the layout of text, and could disguise one name as another.
UNSEEN = dict.fromkeys(
    map(ord, "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff")
)
APOSTROPHES = dict.fromkeys(map(ord, "\u2018\u2019\u02bc"), "'")
NOT_IN_FILE_NAMES = '/\\:*?"<>|'


def tidy(text: str) -> str:
    """Return text with one spelling of each accent, single spaces, and no layout marks."""
    return " ".join(unicodedata.normalize("NFC", text).translate(UNSEEN).split())


def is_text(text: str) -> bool:
    """Whether text is one line, with no controls and no bytes that could not be decoded.

    `str.isprintable` would also refuse the joiners that Persian, Sinhala and emoji need.
    """
    return not any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in text)


def is_shown(text: str) -> bool:
    """Whether text can be shown as it is, with nothing in it that steers the layout."""
    return is_text(text) and text == text.translate(UNSEEN)


def folded(name: str) -> str:
    """Return what two typings of one name have in common."""
    return unicodedata.normalize("NFKC", name).casefold().translate(APOSTROPHES)


def deck_name(name: str) -> str:
    """Return a deck's name, if it can also name the deck's file on any system."""
    if (
        not name.strip()
        or len(name) > MAX_NAME
        or name[0] in ". -"
        or not is_shown(name)
        or set(name) & set(NOT_IN_FILE_NAMES)
    ):
        raise BadInputError(
            f"{name[:50]!r} cannot name a deck. Use 1 to {MAX_NAME} characters, starting with a "
            f"letter, and none of {' '.join(NOT_IN_FILE_NAMES)}"
        )
    return name
