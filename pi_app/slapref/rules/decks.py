"""The kinds of deck: how their cards are spelt, what each does, and how many there are."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from slapref.core.errors import BadInputError
from slapref.core.names import MAX_NAME, is_shown, tidy
from slapref.core.observations import BACK
from slapref.rules.card_names import kind_meant, role_meant
from slapref.rules.patterns import Role
from slapref.rules.settings import Settings

# In the order in which examples take them, where the first few make no pattern by chance.
STANDARD_KINDS = ("8", "5", "10", "4", "7", "2", "3", "6", "9", "J", "Q", "K", "A", "JOKER")


@dataclass(frozen=True)
class Deck:
    spelling: Callable[[str], str]
    role: Callable[[str, Settings], Role]
    size: Callable[[Settings], int]
    taught: bool = False  # the owner shows it to the camera
    meant: Callable[[str], str] = str  # the spelling of the card that a typed name suggests

    def sample(self, kind: str, place: int) -> str:
        """A card of a kind, to show at a place in an example. Ranks get differing suits."""
        return kind if self.taught or kind == "JOKER" else kind + "HSDC"[place % 4]


def slamwich_card(text: str) -> str:
    card = " ".join(text.casefold().split())
    if not card or len(card) > MAX_NAME or not is_shown(card) or card == "?":
        raise BadInputError(f"{text[:50]!r} cannot name a card. Use 1 to {MAX_NAME} letters.")
    if re.fullmatch(r"muncher-(0\d*|\d{2,})", card):
        raise BadInputError(
            f"there is no card {card}. Number Munchers from muncher-1 to muncher-9."
        )
    return card


def taught_kind(text: str) -> str:
    """Return the kind to store for a folder's name, or for a name that was typed."""
    return slamwich_card(kind_meant(tidy(text).casefold()))


def role_in_words(kind: str) -> str:
    role = slamwich_role(kind, Settings())
    if role.asks:
        return f"a Muncher that asks for {role.asks}"
    return "a Thief" if role.thief else "the back" if kind == BACK else "a food"


def slamwich_role(card: str, settings: Settings) -> Role:
    muncher = re.fullmatch(r"muncher-([1-9])", card)
    if muncher and settings.munchers:
        return Role("muncher-*" if settings.muncher_match == "any" else card, asks=int(muncher[1]))
    return Role(card, thief=card == "thief" or card.startswith("thief-"))


def standard_card(text: str) -> str:
    card = text.upper()
    if not re.fullmatch(r"([2-9AJQK]|10)[CDHS]?|JOKER", card):
        raise BadInputError(f"there is no card {text[:40]!r}. Write cards as AS, 10H, QD or JOKER.")
    return card


def standard_role(card: str, _: Settings) -> Role:
    rank = card.rstrip("CDHS")
    return Role(rank, asks={"J": 1, "Q": 2, "K": 3, "A": 4}.get(rank, 0))


def plain_role(card: str, _: Settings) -> Role:
    return Role(card.rstrip("CDHS"))


def with_jokers(settings: Settings) -> int:
    return 54 if settings.jokers else 52


SANDWICHES = Deck(
    slamwich_card, slamwich_role, lambda rules: 55 if rules.munchers else 47, True, role_meant
)
