"""Players' names: what may be one, and when two are the same."""

import unicodedata

from slapref.core.errors import BadInputError
from slapref.rules.decks import MAX_NAME

# Marks that only steer the layout of text, and could disguise one name as another.
UNSEEN = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\ufeff"))


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).translate(UNSEEN).split())


def is_text(text: str) -> bool:
    return not any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text)


def checked_name(name: str) -> str:
    name = tidy(name)
    if not name:
        raise BadInputError("the name is empty. Fill it in, or remove the player.")
    if name == "?" or len(name) > MAX_NAME or not is_text(name):
        raise BadInputError(f"{name[:50]!r} cannot name a player. Use 1 to {MAX_NAME} letters.")
    return name


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().replace("\u2019", "'")
