"""How Slam is taught."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from slapref.core.calls import Call, Kind
from slapref.core.clock import SECOND
from slapref.rules.game import Deal
from slapref.rules.guide import (
    Drill,
    Example,
    Guide,
    Lesson,
    Moment,
    Pile,
    deal_lesson,
    length_of,
)
from slapref.rules.settings import Settings
from slapref.rules.slam.table import SlamTable, beside, ranks_of

SEEM_STUCK = 5 * SECOND
LAYOUT = Lesson(
    "layout", "Lay out five heaps",
    "Lay a row of five cards, face down. Put a card on the last four, then on the last three, "
    "the last two and the last. Turn each top card up. The rest are your stock.",
    scene="layout",
)  # fmt: skip
COUNT = Lesson(
    "count", "One, two, three!",
    "When I count, everyone turns their top stock card into the middle, each on a pile of their "
    "own. Then play as fast as you can, on any pile. There are no turns.",
    scene="flip",
)  # fmt: skip
STUCK = Lesson(
    "stuck", "Stuck?",
    "If you have a card that fits, you must play it. If you have none, slap your pad once. "
    "When everyone has, I count to three, and you each turn another stock card.",
    scene="pads",
)  # fmt: skip


def fits_lesson(settings: Settings) -> Lesson:
    ends = "An ace fits a two or a king." if settings.wrap else "An ace does not fit a king."
    examples = (
        Example(("7H", "8S"), (1,), right=True),
        Example(("7H", "6D"), (1,), right=True),
        Example(("7H", "9C"), right=False),
        Example(("KS", "AD"), (1,) * settings.wrap, right=settings.wrap),
    )
    text = f"Play a face-up card that is one higher or one lower than a pile's top card. {ends}"
    return Lesson("fits", "What fits", f"{text} Suits do not matter.", examples)


def uncover_lesson(settings: Settings) -> Lesson:
    text = (
        "Turn up any card of your heaps that is uncovered. You may put a card on its like, "
        "or move it into a gap."
    )
    if settings.pick_up:
        text += " You may hold your last five in your hand."
    return Lesson("uncover", "Reach your hidden cards", text, (Example(("3S", "3H"), right=True),))


def out_lesson(settings: Settings) -> Lesson:
    shout = " and shout Slam!" if settings.shout else "."
    if settings.choose:
        race = "Whoever is out picks a pile. Take the smallest!"
    elif settings.pile_pads:
        race = f"Then everyone races to slap the pad of the smaller pile{shout}"
    else:
        race = f"Then everyone races to slap their pad{shout} The quickest gets the smallest pile."
    text = f"When your five heaps are gone, you are out, which is good. {race}"
    return Lesson("out", "Out? Slam!", text, scene="pads")


def win_lesson(settings: Settings) -> Lesson:
    text = (
        "Shuffle your pile into your cards, and lay out again. With 15 or fewer you have no stock"
    )
    if settings.borrow == "live":
        text += ", and turn a borrowed card. Go out then, and slam first, to win."
    else:
        text += ", and your pile stays empty. Go out then, and take that empty pile, to win."
    if settings.limit:
        text += f" After {length_of(settings.limit / SECOND)}, the fewest cards wins."
    return Lesson("win", "Winning", text, scene="win")


def top_fits(settings: Settings, pile: Pile) -> bool:
    ranks = [ranks_of(role.kind) for role in pile[:2] if role]
    return len(ranks) == 2 and bool(ranks[0] & beside(ranks[1], settings))


def guide(deal: Deal, _: Sequence[str]) -> Guide:
    rules = deal.settings
    fits, out = fits_lesson(rules), out_lesson(rules)
    text = "Lay a card on a centre pile, then one that is one higher or lower. Do not slap."
    drills = [
        Drill(
            replace(fits, text=text, examples=fits.examples[:1]), partial(top_fits, rules), False
        ),
        Drill(replace(out, text="Pretend that someone is out. Everyone, slap!"), None, True),
    ]
    lessons = [deal_lesson(deal.steps), LAYOUT, COUNT, fits, uncover_lesson(rules), STUCK, out]
    opening = ("deal", LAYOUT.name, fits.name, COUNT.name)
    return Guide([*lessons, win_lesson(rules)], drills, opening, (STUCK.name, out.name), moments)


def moments(table: SlamTable, calls: Sequence[Call], idle: int) -> Iterator[Moment]:
    """Yield a standstill, and the end of a round. Neither stops play, since pads must be heard."""
    if table.race and table.race.gone_out is not None:
        yield Moment("out", slap=True)
    elif not table.race and not table.laying_out:
        counted = any(call.kind == Kind.COUNT for call in calls)
        if counted or idle >= SEEM_STUCK:
            yield Moment(STUCK.name)
