"""What the page is told of a match. Nothing here says whether the pile can be slapped."""

from typing import Any

from slapref.core.calls import FILMED, Kind
from slapref.core.clock import SECOND
from slapref.host.match import Match
from slapref.notation import words
from slapref.notation.script import parse_script
from slapref.referee.steward import Steward
from slapref.rules.slam.table import Table as SlamTable
from slapref.rules.turns.table import Table
from slapref.storage.journal import Record

SHOWN = 8  # cards, for corrections
HINT = 4 * SECOND

Fields = dict[str, Any]


def match_view(match: Match, now: int) -> Fields:
    table, deal = match.table, match.table.deal
    calls = [
        words.stored_call(call, deal.players)
        | {"id": number, "seat": call.player, "seats": call.players, "filmed": call.kind in FILMED}
        for number, call in match.calls
    ]
    asked = [call for call in calls if call["call"] == Kind.ASK]
    question: Fields = {"said": "Who gets the pile?", "seats": [], "reason": table.question}
    clock = table.stopped_since or match.referee.state.now
    view = {
        "number": int(match.journal.path.stem),
        "game": deal.game.name,
        "deck": match.seating.deck,
        "phase": "over" if table.over else "play" if match.started else "deal",
        "players": [
            {"name": name, "pad": pad, "cards": cards}
            for name, pad, cards in zip(deal.players, match.seating.pads, table.hands, strict=True)
        ],
        "turn": None if table.over else table.turn,
        "winner": table.winner,
        "pile": table.pile_size,
        "paused": table.paused,
        "counting": vars(counting) if (counting := match.gestures.counting) else None,
        "question": table.question and (asked[-1] if asked else question),
        "calls": calls,
        "stale": bool(calls) and match.card_at > match.calls[-1][1].t + SECOND,
        "hint": match.hint[1] if match.hint and now - match.hint[0] < HINT else "",
        "left_s": max(0, table.ends_at - clock) // SECOND if deal.settings.limit else None,
        "total": sum(deal.hands) + len(deal.leftovers),
    }
    if isinstance(table, SlamTable):
        return with_centre(view, table, match.referee.steward)
    return with_one_pile(view, table)


def with_one_pile(view: Fields, table: Table) -> Fields:
    for seat, player in enumerate(view["players"]):
        player |= {"out": seat in table.out, "slipped": bool(table.slips[seat])}
    return view | {
        "top": table.pile[-SHOWN:],
        "owed": table.debt.owed if table.debt else None,
        "munchers": table.deal.settings.munchers,
    }


def with_centre(view: Fields, table: SlamTable, steward: Steward | None) -> Fields:
    """Where the players pick a pile, judging which is smaller is left to them."""
    settings = table.deal.settings
    for seat, player in enumerate(view["players"]):
        player["waiting"] = bool(steward and seat in steward.waiting)
    piles = [
        {
            "top": [laid.card for laid in pile.cards[-1:]],
            "strays": [stray.card for stray in pile.strays[-1:]],
            "cards": None if settings.pile_pads else len(pile.cards),
        }
        for pile in table.piles
    ]
    return view | {
        "piles": piles,
        "round": table.round,
        "laying_out": table.laying_out and not table.counted and not table.over,
        "borrow": settings.borrow,
    }


def offer_view(record: Record) -> Fields:
    names = parse_script(record.header, record.path).deal.players
    return {"players": list(zip(names, record.table["pads"], strict=True))}
