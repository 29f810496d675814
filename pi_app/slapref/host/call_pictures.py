"""A call in pictures, for a player who cannot read: why it was made, and who does what next.

Only what has been called is pictured, so nothing here says whether the pile can be slapped.
"""

from collections.abc import Iterable, Sequence

from slapref.core.calls import Call, Healed, Kind
from slapref.core.observations import Forgive, Leave, Seat
from slapref.notation import words
from slapref.notation.words import CallView
from slapref.protocol.match_views import Icon, Mark, Part, Picture
from slapref.rules.game import Deal
from slapref.rules.state import Table

COMPARED = 3  # cards, which is as deep as the usual patterns look


def picture(caption: str, *parts: Part | Icon) -> Picture:
    drawn = [part if isinstance(part, Part) else Part(shows=part) for part in parts]
    return Picture(caption=caption, parts=drawn)


def players(seats: Iterable[Seat]) -> list[Part]:
    return [Part(shows="player", seat=seat) for seat in seats]


def card(kind: str | None, mark: Mark | None = None) -> Part:
    return Part(shows="card", card=kind, mark=mark)


def heap(cards: int) -> Part:
    return Part(shows="heap", number=cards)


def slaps(caption: str, seats: Iterable[Seat]) -> Picture:
    return picture(caption, *players(seats), "slap")


def pattern(call: CallView, caption: str) -> list[Picture]:
    """The cards from the deepest that the call rests on up to the top, with those marked."""
    deepest = max(call.matched, default=COMPARED)
    lying = call.shown[-deepest:]
    cards = [
        card(kind, "good" if len(lying) - place in call.matched else None)
        for place, kind in enumerate(lying)
    ]
    return [picture(caption, *cards)] if cards else []


def takes(call: CallView) -> Picture:
    caption = f"Pile {call.pile}" if call.pile else f"Takes {call.cards}"
    return picture(caption, heap(call.cards or 0), "arrow", *players(call.seats))


def pile_won(made: Call, call: CallView, deal: Deal) -> list[Picture]:
    if call.pile:  # it was raced for with no pattern
        first = [picture("First", *players(call.seats), "slap", "good")] if made.patterns else []
        return [*first, takes(call)]
    if made.patterns:
        return [*pattern(call, words.cry(call.reason)), takes(call)]
    paid = pattern(call, "All paid") if call.reason == deal.game.challenge else []
    return [*paid, takes(call)]


def slip_slap(call: CallView, deal: Deal) -> list[Picture]:
    cards = [card(kind, "bad") for kind in call.shown[-COMPARED:]]
    why = [picture("Nothing to slap", *cards)] if cards else []
    if not call.cards:
        return [*why, picture("No card to pay", *players(call.seats), "empty")]
    return [*why, picture("One card under", *players(call.seats), "arrow", "under")]


def illegal(made: Call, call: CallView) -> list[Picture]:
    beneath = [card(kind) for kind in call.shown[:-1][-1:]] if made.card else []
    why = picture("It cannot go there", *beneath, card(made.card, "bad"))
    taker: Sequence[Part | Icon] = players(call.seats) or ["hand"]
    return [why, picture("Take it back", card(made.card), "arrow", *taker)]


def tie(call: CallView, deal: Deal) -> list[Picture]:
    first, *others = players(call.seats)
    level = picture("At the same time", first, "level", *others)
    if deal.game.pile_each:
        return [level, slaps("Slam again", call.seats)]
    why = pattern(call, words.cry(call.reason)) if call.matched else []
    if deal.game.counts_cards and deal.settings.tie == "slap-off":
        return [*why, level, picture("Slap at the beep", "sound", "arrow", "slap")]
    return [*why, level]


def cards_moved(made: Call, deal: Deal) -> list[Picture]:
    """The cards that a correction has the players move."""
    if len(made.players) == 2 and made.cards:
        giver, taker = players(made.players)
        caption = f"{made.cards} to {deal.players[made.players[1]]}"
        return [picture(caption, giver, heap(made.cards), "arrow", taker)]
    if made.reason == Leave.verb and made.cards:
        return [picture("Under the pile", heap(made.cards), "arrow", "under")]
    if made.reason == Forgive.verb and made.player is not None:
        return [picture("Take it back", "under", "arrow", *players([made.player]))]
    return []


def of_call(made: Call, call: CallView, deal: Deal) -> list[Picture]:
    """Why a call was made, and what it has the players do."""
    who, name = players(call.seats), deal.players[call.seats[0]] if call.seats else ""
    match made.kind:
        case Kind.PILE:
            return pile_won(made, call, deal)
        case Kind.SLIP_SLAP:
            return slip_slap(call, deal)
        case Kind.TOO_LATE:
            return [*pattern(call, "It was covered"), picture("Too late", *who, "slap", "clock")]
        case Kind.TIE:
            return tie(call, deal)
        case Kind.SLAP_OFF:
            return [slaps("Now!", call.seats)]
        case Kind.OUT_OF_TURN:
            return [picture(f"Not {name}'s turn", *who, "flip", "bad")]
        case Kind.REMINDER:
            return [picture("Pick it up", "pile", "arrow", *who)]
        case Kind.OUT:
            return [picture(f"{name} has no cards", *who, "empty")]
        case Kind.FIRST:
            return [picture(name, *who, "slap", "good")]
        case Kind.COUNT:
            stuck = [picture("All stuck", "hand", "bad")] if made.reason == "stuck" else []
            return [*stuck, picture("Everyone turns a card", *players(deal.seats), "flip")]
        case Kind.ILLEGAL:
            return illegal(made, call)
        case Kind.TAKEN_BACK:
            return [picture("Play on", "good")]
        case Kind.MUST_PLAY:
            return [picture(f"{name} can play", *who, card(made.card, "good"), "arrow", "pile")]
        case Kind.NO_STOCK:
            slam = slaps(f"{name} picks" if who else "Slam!", call.seats or deal.seats)
            return [picture("No stock", "empty"), slam]
        case Kind.HEAL if made.reason == Healed.PENALTY:
            return [picture("One card under", "arrow", "under")]
        case Kind.CORRECTION:
            return cards_moved(made, deal)
    return []


def who_flips(table: Table) -> list[Picture]:
    if (seat := table.on_turn) is None:
        return []
    return [picture(f"{table.deal.players[seat]} flips", *players([seat]), "flip")]


def awaits_slap(call: CallView, deal: Deal) -> bool:
    """Whether the call asks for a slap next, so that nobody should be shown to flip."""
    return call.call == Kind.SLAP_OFF or (call.call == Kind.TIE and deal.settings.tie == "slap-off")
