"""Players' names as the public sees them: shortened, or withheld where consent was not given."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count

from slapref.core.names import folded
from slapref.protocol.desk_setup import Player
from slapref.tournament.event import Event


def parts(name: str) -> tuple[str, str]:
    """Return the first name and the surname, which may be empty. A note in brackets is neither."""
    before, _, after = (re.sub(r"\(.*?\)", " ", name).strip(" ,") or name).partition(",")
    first, *rest = [*after.split(), *before.split()] or [name]
    return first, next((word for word in reversed(rest) if word[0].isalpha()), "")


def shortened(first: str, surname: str, alike: Sequence[str]) -> str:
    """Give as much of a surname as parts it from those alike, unless that would be all of it."""
    starts = (surname[:length] for length in range(1, len(surname.rstrip("."))))
    own = (s for s in starts if not any(other.startswith(folded(s)) for other in alike))
    start = next(own, surname[:1])
    return f"{first} {start}." if start else first


def short_names(names: Sequence[str]) -> list[str]:
    """Return first names and initials. Those still alike are numbered, in alphabetical order."""
    split = [parts(name) for name in names]
    surnames: dict[str, list[str]] = {}
    for first, surname in split:
        surnames.setdefault(folded(first), []).append(folded(surname))
    short = []
    for first, surname in split:
        alike = [*surnames[folded(first)]]
        alike.remove(folded(surname))
        short.append(shortened(first, surname, alike))
    uses, numbered = Counter(map(folded, short)), Counter[str]()
    for at in sorted(range(len(names)), key=lambda at: folded(names[at])):
        if uses[key := folded(short[at])] > 1:
            numbered[key] += 1
            short[at] += f" ({numbered[key]})"
    return short


def stand_ins(taken: Sequence[str]) -> Iterator[str]:
    used = set(map(folded, taken))
    return (name for number in count(1) if folded(name := f"Player {number}") not in used)


@lru_cache(maxsize=4)  # the live scores ask five times a second
def public_players(players: tuple[Player, ...], full: bool) -> tuple[Player, ...]:
    # A withheld name must not even lengthen another's initial.
    names = [player.name for player in players if player.consent is not False]
    names = names if full else short_names(names)
    shown, withheld = iter(names), stand_ins(names)
    return tuple(
        replace(player, name=next(withheld), club="")
        if player.consent is False
        else replace(player, name=next(shown))
        for player in players
    )


def for_the_public(event: Event, full: bool = False) -> Event:
    """Return the event with only those names that may be shown. Every view takes them from here."""
    return replace(event, players=public_players(event.players, full), absent=())
