"""How a game that takes turns is taught."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from slapref.core.calls import Call, Kind
from slapref.core.clock import SECOND
from slapref.rules.game import Deal
from slapref.rules.guide import (
    TRY_THE_PADS,
    Drill,
    Example,
    Guide,
    Lesson,
    Moment,
    Pile,
    deal_lesson,
    length_of,
)
from slapref.rules.patterns import THIEF, Pattern, names_of
from slapref.rules.turns.table import TurnsTable

FLIP = (
    "Keep your cards face down. On your turn, flip your top card onto the pile, away from you, "
    "so that everyone sees it at once. The player on your left is next."
)
CHALLENGES = {
    "muncher": ("Muncher", "as many cards as its number", "Muncher"),
    "challenge": (
        "Picture cards and aces",
        "1 card for a jack, 2 for a queen, 3 for a king and 4 for an ace",
        "picture card or ace",
    ),
}
TIES = {
    "play-on": "After a tie, play goes on.",
    "ask": "After a tie, I ask who gets the pile.",
    "slap-off": "After a tie, wait for my beep and slap again.",
}


class Samples:
    """Finds cards of a deck to show as examples."""

    def __init__(self, deal: Deal, kinds: Sequence[str]) -> None:
        self._deal = deal
        self._roles = {kind: deal.game.deck.role(kind, deal.settings) for kind in kinds}
        special = {name for each in deal.patterns for name in each.example}
        # Munchers that are left out of the game still bear their name.
        self.plain = [
            kind
            for kind, role in self._roles.items()
            if not (role.thief or kind.startswith("muncher-") or role.asks)
            if not names_of(role) & special
        ]
        self.challenges = [kind for kind, role in self._roles.items() if role.asks]

    def pile(self, wanted: Sequence[str | int]) -> tuple[str, ...] | None:
        """Return a card for each name, and a plain one for each number; None if any is lacking."""
        found = [self._card(each) for each in wanted]
        cards = tuple(self._deal.game.deck.sample(k, n) for n, k in enumerate(found) if k)
        return cards if len(cards) == len(wanted) else None

    def _card(self, wanted: str | int) -> str | None:
        if isinstance(wanted, int):
            return self.plain[wanted] if wanted < len(self.plain) else None
        return next((k for k, role in self._roles.items() if wanted in names_of(role)), None)


def showing(pattern: Pattern, cards: Sequence[str | None]) -> Example:
    """A pile that shows a pattern, with the cards that make it marked."""
    places = tuple((-1 - depth) % len(cards) for depth in pattern.cards)
    return Example(tuple(cards), places, right=True)


def pattern_lesson(deal: Deal, pattern: Pattern, samples: Samples) -> Lesson | None:
    if not (cards := samples.pile(pattern.example)):
        return None
    shout = " Shout as you slap!" if pattern is THIEF and deal.settings.shout else ""
    return Lesson(pattern.name, pattern.title, pattern.how + shout, (showing(pattern, cards),))


def slap_lesson(deal: Deal) -> Lesson:
    text = (
        "Slap your own pad, not the cards. The quickest puts the pile under their cards, "
        f"and flips next. {TIES[deal.settings.tie]}"
    )
    return Lesson("slap", "Slap your pad", text, scene="pads")


def challenge_lesson(deal: Deal, samples: Samples) -> Lesson | None:
    if not samples.challenges:
        return None
    title, owed, card = CHALLENGES[deal.game.challenge]
    escape = f"another {card}{', or something to slap,' if deal.patterns else ''}"
    text = (
        f"The next player must flip {owed}. Unless {escape} turns up, "
        f"whoever played the {card} takes the pile."
    )
    if deal.settings.muncher_match == "any" and "muncher_match" in deal.game.settings:
        text += " Any two Munchers count as the same card."
    if deal.settings.short_payer == "pass":
        text += " If they run out, the next player flips the rest."
    asks = {deal.game.deck.role(k, deal.settings).asks: k for k in samples.challenges}
    shown = min(asks, key=lambda cards: abs(cards - 2))
    paid = samples.pile(range(min(3, shown))) or ()
    example = Example((deal.game.deck.sample(asks[shown], 3), *paid), (0,))
    return Lesson(deal.game.challenge, title, text, (example,))


def slip_lesson(deal: Deal, samples: Samples) -> Lesson:
    text = "A slap at anything else is a Slip Slap. It costs one card, face up under the pile."
    if deal.settings.slip_turn == "left":
        text += " The player on your left flips next."
    cards = samples.pile(range(3))
    return Lesson(
        Kind.SLIP_SLAP, "Slip Slap", text, (Example(cards, right=False),) if cards else ()
    )


def win_lesson(deal: Deal) -> Lesson:
    text = "With no cards left, you are out."
    if deal.settings.slap_in and deal.patterns:
        text += " You may still slap, and win your way back in."
    text += " The last player with cards wins."
    if limit := deal.settings.limit:
        text += f" After {length_of(limit / SECOND)}, whoever has the most wins."
    return Lesson("win", "Winning", text, scene="win")


def shows(pattern: Pattern, pile: Pile) -> bool:
    return bool(pattern.shows(pile))


def shows_nothing(deal: Deal, pile: Pile) -> bool:
    return all(pattern.shows(pile) is False for pattern in deal.patterns)


def leave_alone(deal: Deal, samples: Samples) -> Drill:
    cards = samples.pile([3])  # the patterns' examples use the first three
    text = "Flip a card that makes nothing. Now keep your hands still."
    lesson = Lesson("leave", "Leave it alone", text, (Example(cards),) if cards else ())
    return Drill(lesson, partial(shows_nothing, deal), slap=False)


def guide(deal: Deal, kinds: Sequence[str]) -> Guide:
    samples = Samples(deal, kinds)
    taught = {p: lesson for p in deal.patterns if (lesson := pattern_lesson(deal, p, samples))}
    taught = dict(sorted(taught.items(), key=lambda each: each[0] is THIEF))
    awaited = [*taught.values(), *filter(None, [challenge_lesson(deal, samples)])]
    lessons = [deal_lesson(deal.steps), Lesson("flip", "Take turns", FLIP, scene="flip")]
    if deal.patterns:
        lessons += [slap_lesson(deal), *awaited, slip_lesson(deal, samples)]
    else:
        lessons += awaited
    drills = [
        Drill(
            replace(lesson, text=f"Find cards like these, and flip them. {lesson.text}"),
            partial(shows, pattern),
            slap=True,
        )
        for pattern, lesson in taught.items()
    ]
    return Guide(
        [*lessons, win_lesson(deal)],
        [*(drills or [TRY_THE_PADS]), leave_alone(deal, samples)],
        ("deal", "flip", "slap") if deal.patterns else ("deal", "flip"),
        [lesson.name for lesson in awaited],
        moments,
    )


def moments(table: TurnsTable, calls: Sequence[Call], _: int) -> Iterator[Moment]:
    """Yield each pattern that shows or has just been slapped, and a challenge card on top."""
    seen = [(call.patterns, call.shown, False) for call in calls if call.patterns]
    if table.race:
        seen.append((table.race.patterns, table.pile[-4:], True))
    for names, top, slap in seen:
        for pattern in (each for each in table.deal.patterns if each.name in names):
            # The bottom card may lie below those that are shown.
            near = min(pattern.cards) >= 0
            cards = top[-1 - max(pattern.cards) :]
            yield Moment(pattern.name, showing(pattern, cards) if near else None, True, slap)
    role = table.role(table.pile[-1]) if table.pile else None
    if table.debt and role and role.asks:
        yield Moment(table.deal.game.challenge, Example(table.pile[-1:], (0,)), stops=True)
