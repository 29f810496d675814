"""What may be slapped. A pattern looks at some cards of the pile, and says yes, no or unsure."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

RANKS = ("A", *map(str, range(2, 11)), "J", "Q", "K")
BOTTOM = -1
ANY = "any"


@dataclass(frozen=True)
class Role:
    """What a card does."""

    kind: str  # cards of one kind match
    thief: bool = False
    asks: int = 0  # how many cards the next player owes it


@dataclass(frozen=True)
class Pattern:
    name: str
    cards: tuple[int, ...]  # which cards it looks at; 0 is the top one
    test: Callable[..., bool]
    why: str  # after it was slapped
    how: str  # to someone who is learning
    example: tuple[str | int, ...]  # top last: cards by name, or plain ones by number
    option: str | None = None  # the house rule that brings it in

    @property
    def title(self) -> str:
        return title_of(self.name)

    def shows(self, pile: Sequence[Role | None]) -> bool | None:
        """Whether a pile, top card first, shows it; None if that hangs on an unread card."""
        if max(len(self.cards) - 1, *self.cards) >= len(pile):
            return False
        roles = [pile[depth] for depth in self.cards]
        return None if None in roles else self.test(*roles)


def title_of(name: str) -> str:
    words = re.sub("[-_]", " ", name)
    return words.title() if name == "double-decker" else words.capitalize()


def alike(one: Role, other: Role) -> bool:
    return one.kind == other.kind


def are_married(one: Role, other: Role) -> bool:
    return {one.kind, other.kind} == {"K", "Q"}


def make_ten(*roles: Role) -> bool:
    numbers = [RANKS.index(role.kind) + 1 for role in roles if role.kind in RANKS[:9]]
    return len(numbers) == len(roles) and sum(numbers) == 10


def are_a_run(*roles: Role) -> bool:
    """Whether the ranks run up or down. An ace joins the king to the two."""
    places = [RANKS.index(role.kind) for role in roles if role.kind in RANKS]
    steps = {(one - other) % len(RANKS) for one, other in pairwise(places)}
    return len(places) == len(roles) and steps in ({1}, {len(RANKS) - 1})


def names_of(role: Role) -> set[str]:
    """What a family's own pattern may call a card."""
    name = role.kind.casefold().replace(" ", "_")
    return {name, name.partition("-")[0]} if role.thief or role.asks else {name}


def are_named(kinds: Sequence[str], *roles: Role) -> bool:
    return all(kind in names_of(role) for kind, role in zip(kinds, roles, strict=True))


def own_pattern(text: str) -> Pattern:
    """Read a pattern: `bacon/egg` is bacon on egg, and `bacon/any/egg` has a card between."""
    kinds = text.split("/")
    depths = tuple(depth for depth, kind in enumerate(kinds) if kind != ANY)
    named = " on ".join("any card" if kind == ANY else kind.replace("_", " ") for kind in kinds)
    return Pattern(
        "-on-".join(kinds), depths, partial(are_named, [kinds[d] for d in depths]),
        "A pattern of your own.", f"Slap {named}.",
        tuple(depth if kind == ANY else kind for depth, kind in enumerate(kinds))[::-1],
    )  # fmt: skip


THIEF = Pattern(
    "thief", (0,), lambda top: top.thief, "A Thief was on top.",
    "A Thief is after the sandwich. Slap as soon as you see one.", ("thief",),
)  # fmt: skip
DOUBLE_DECKER = Pattern(
    "double-decker", (0, 1), alike, "The same card, twice running.",
    "Slap when a card lands on one that is just the same.", (0, 0),
)  # fmt: skip
SLAMWICH = Pattern(
    "slamwich", (0, 2), alike, "The same card twice, with one between.",
    "Slap two cards that are the same, with one other between them.", (1, 2, 1),
)  # fmt: skip
DOUBLE = Pattern(
    "double", (0, 1), alike, "The same rank, twice running.",
    "Slap when a card lands on one with the same number or letter.", (0, 0),
)  # fmt: skip
SANDWICH = Pattern(
    "sandwich", (0, 2), alike, "The same rank twice, with one between.",
    "Slap two cards with the same number or letter, and one other between them.", (1, 2, 1),
)  # fmt: skip
JACK = Pattern(
    "jack", (0,), lambda top: top.kind == "J", "A jack was on top.", "Slap any jack.", ("j",)
)
EXTRAS = (
    Pattern(
        "top-bottom", (0, BOTTOM), alike, "The top card matched the bottom one.",
        "Slap a card that matches the pile's very first.", (2, 0, 1, 2), "top_bottom",
    ),
    Pattern(
        "marriage", (0, 1), are_married, "A king and a queen together.",
        "Slap a king on a queen, or a queen on a king.", ("k", "q"), "marriage",
    ),
    Pattern(
        "tens", (0, 1), make_ten, "Two cards made ten.",
        "Slap two cards that add up to ten. An ace is one.", ("3", "7"), "tens",
    ),
    Pattern(
        "run", (0, 1, 2, 3), are_a_run, "Four ranks in a row.",
        "Slap four cards in a row, going up or down.", ("2", "3", "4", "5"), "runs",
    ),
    Pattern(
        "joker", (0,), lambda top: top.kind == "JOKER", "A joker was on top.",
        "Slap any joker.", ("joker",), "jokers",
    ),
)  # fmt: skip
