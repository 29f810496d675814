"""Finds the role that a person meant by a card's name, such as "Muncher #3" or "THIEF (cat)".

This is only for names as they are given. One that is stored keeps the role that its spelling has.
"""

import re
from difflib import get_close_matches

from slapref.core.errors import BadInputError
from slapref.core.names import folded, tidy
from slapref.core.observations import BACK

THIEF = re.compile(r"thie(?:fs?|ves)")
MUNCHER = re.compile(r"\D*?muncher[\W_]*(?:(?:no|nr|number)[\W_]*)?0?([1-9])\D*")
BACKS = re.compile(r"(card)?back(side)?s?")
BESIDE_BACK = {"the", "of", "a", "card", "cards", "deck", "side", "sides"}


def role_meant(name: str) -> str:
    """Return a Thief's or a Muncher's name as the rules spell it, and a food's as it is."""
    plain = folded(tidy(name))
    if plain.startswith("thief-"):
        return name
    thief = THIEF.search(plain)
    if "muncher" in plain:
        if thief or not (number := MUNCHER.fullmatch(plain)):
            raise BadInputError(
                f"{name!r} does not say which Muncher it is. Write muncher-1 to muncher-9, by the "
                "number on the card, or name a food without that word."
            )
        return f"muncher-{number[1]}"
    if thief:
        rest = re.split(r"[\s_#()\[\].,:-]+", THIEF.sub(" ", plain))
        return "-".join(["thief", *filter(None, rest)])
    for word in words_in(plain):
        near = get_close_matches(word, ("thief", "thieves", "muncher"), 1, 0.8)
        if near and near[0][:2] == word[:2]:
            spelt = "muncher-1 to muncher-9" if near == ["muncher"] else "thief"
            raise BadInputError(
                f"{name!r} looks like a misspelt role. Write {spelt}, or give a food another name."
            )
    return name


def kind_meant(name: str) -> str:
    """As `role_meant`, for a deck that is being taught, which may also have a back."""
    if (role := role_meant(name)) != name or name.startswith("thief-"):
        return role
    words = [word for word in words_in(folded(name)) if word not in BESIDE_BACK]
    backs = [word for word in words if BACKS.fullmatch(word)]
    if backs and backs != words:
        raise BadInputError(
            f"{name!r} may be the back of the cards. Call it back, or give a food another name."
        )
    return BACK if backs else name


def words_in(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", name)
