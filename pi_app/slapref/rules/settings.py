"""House rules, and their `name=value` spelling."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from slapref.core.clock import MS, SECOND, format_time, parse_time
from slapref.core.errors import BadInputError, unknown
from slapref.core.names import MAX_NAME

MOST_OWN = 20


@dataclass(frozen=True)
class Settings:
    tie_window: int = 3 * MS
    rest: int = 300 * MS
    lead: int = 100 * MS
    late: int = 250 * MS
    race: int = 3 * SECOND
    limit: int = 0
    munchers: bool = True
    slap_in: bool = False
    shout: bool = False
    tie: str = "play-on"
    muncher_match: str = "number"
    slip_turn: str = "left"
    short_payer: str = "collect"
    top_bottom: bool = False
    marriage: bool = False
    tens: bool = False
    runs: bool = False
    jokers: bool = False
    slap_on: tuple[str, ...] = ()
    wrap: bool = True
    choose: bool = False
    pick_up: bool = False
    borrow: str = "marker"
    decks: int = 0  # one for two players, and two for more
    pile_pads: bool = False
    heal: bool = False


# name: the field, its unit, and the most that makes sense
TIMES = {
    "tie_ms": ("tie_window", MS, 1_000),
    "rest_ms": ("rest", MS, 10_000),
    "lead_ms": ("lead", MS, 1_000),
    "late_ms": ("late", MS, 10_000),
    "race_s": ("race", SECOND, 600),
    "limit_s": ("limit", SECOND, 86_400),
}
SWITCH = {"on": True, "off": False, "yes": True, "no": False, "true": True, "false": False}
CHOICES: dict[str, Mapping[str, object]] = {
    "munchers": SWITCH,
    "slap_in": SWITCH,
    **dict.fromkeys(("shout", "top_bottom", "marriage", "tens", "runs", "jokers"), SWITCH),
    "tie": {word: word for word in ("play-on", "ask", "slap-off")},
    "muncher_match": {word: word for word in ("number", "any")},
    "slip_turn": {word: word for word in ("left", "keep")},
    "short_payer": {word: word for word in ("collect", "pass")},
    **dict.fromkeys(("wrap", "choose", "pick_up", "pile_pads"), SWITCH),
    "borrow": {word: word for word in ("marker", "live")},
    "decks": {"usual": 0, "1": 1, "2": 2},
    "heal": SWITCH,
}
# How the page offers them: a label for the one value that is not the usual, or else choices.
SWITCH_LABELS = {
    "munchers=off": "Leave out the Munchers",
    "muncher_match=any": "Any two Munchers match",
    "shout=on": "Listen for the shout (needs a microphone)",
    "top_bottom=on": "Slap a card that matches the bottom one",
    "marriage=on": "Slap a king and a queen together",
    "tens=on": "Slap two cards that make ten",
    "runs=on": "Slap four ranks in a row",
    "jokers=on": "Add two jokers, and slap them",
    "slap_in=on": "A player who is out may slap back in",
    "slip_turn=keep": "A Slip Slap does not change the turn",
    "short_payer=pass": "The next player pays what is still owed",
    "wrap=off": "An ace and a king do not play on each other",
    "choose=on": "Whoever is out picks a pile, with no race",
    "pick_up=on": "Your last five cards may be held in the hand",
    "borrow=live": "A borrowed card is turned up and played on",
    "decks=1": "Three play with one deck",
    "pile_pads=on": "Two pads each, one for each pile",
    "heal=off": "Never guess: ask us to put the camera's slips right",
}
MINUTES = {str(60 * minutes): f"{minutes} minutes" for minutes in (3, 5, 10, 15)}
CHOICE_LABELS = {
    "limit_s": ("Length", {"": "Until someone wins"} | MINUTES),
    "tie": ("After a tie", {"": "Play on", "ask": "Ask us", "slap-off": "Race to a beep"}),
    "late_ms": (
        "A late slap is forgiven for",
        {"": "A quarter of a second", "750": "Three quarters of a second"},
    ),
}
YOUNG_CHILDREN = ("munchers=off", "slap_in=on", "late_ms=750", "lead_ms=200")


def with_house_rules(settings: Settings, rules: Iterable[str]) -> Settings:
    for rule in rules:
        name, _, value = (part.strip() for part in rule.casefold().partition("="))
        if name not in (known := [*TIMES, *CHOICES, "slap_on"]):
            raise unknown("option", name, known)
        if not value:
            raise BadInputError(f"the option {name} has no value. Write {name}=VALUE.")
        setting: Any
        if name in TIMES:
            field, unit, most = TIMES[name]
            setting = parse_time(value, unit)
            if setting > most * unit:
                raise BadInputError(f"{name}={value} is too much. Give {most} or less.")
        elif name == "slap_on":
            field, setting = name, with_own(settings.slap_on, value)
        elif value in CHOICES[name]:
            field, setting = name, CHOICES[name][value]
        else:
            raise unknown(f"value of {name} called", value, CHOICES[name])
        settings = replace(settings, **{field: setting})
    return settings


def is_in_words(letter: str) -> bool:
    """Whether a character is a letter, digit, mark or joiner of any script, or a hyphen."""
    return unicodedata.category(letter)[0] in "LMN" or letter in "_-\u200c\u200d"


def with_own(patterns: tuple[str, ...], text: str) -> tuple[str, ...]:
    kinds = ["_".join(kind.split()) for kind in text.split("/")]
    named = all(0 < len(kind) <= MAX_NAME and all(map(is_in_words, kind)) for kind in kinds)
    if not named or len(kinds) > 4 or "any" in (kinds[0], kinds[-1]):
        raise BadInputError(
            f"slap_on={text[:40]} is no pattern. Name 1 to 4 cards from the top down, as in "
            "bacon/egg or bacon/any/egg."
        )
    if len(patterns) >= MOST_OWN:
        raise BadInputError(f"the limit is {MOST_OWN} patterns of your own. Leave some out.")
    return tuple(dict.fromkeys((*patterns, "/".join(kinds))))


def house_rules(settings: Settings) -> list[str]:
    """Spell out every setting, so that a stored match outlives a change of default.

    Only `heal=off` is left out. It means the same unsaid, and the first release refuses it.
    """
    values = {field.name: getattr(settings, field.name) for field in fields(settings)}
    times = [
        f"{name}={format_time(values[field], unit)}" for name, (field, unit, _) in TIMES.items()
    ]
    own = [f"slap_on={pattern}" for pattern in settings.slap_on]
    return (
        times
        + own
        + [
            f"{name}={next(word for word in words if words[word] == values[name])}"
            for name, words in CHOICES.items()
            if name != "heal" or settings.heal
        ]
    )
