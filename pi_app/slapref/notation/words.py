"""Every word that is said or shown about a call, and its JSON.

A game's description has the phrases that are its own, and those here are the rest.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Required, TypedDict, cast

from slapref.core.calls import FILMED, Call, CallKey, Kind, Topic
from slapref.core.clock import MS, SECOND
from slapref.core.observations import Seat, Trouble
from slapref.rules.game import Deal, Game
from slapref.rules.patterns import BOTTOM, title_of
from slapref.rules.state import Table
from slapref.rules.vocabulary import Phrase, Phrases, cards_text, stop

Tone = Literal["good", "bad", "level", "ask", "note"]

PUT_RIGHT = {
    "count": "{who} has {cards}.",
    "recount": "{held}. {balance}",
    "give": "{who} gives {to} {cards}.",
    "dismiss": "Play on. {next}",
    "nothing": "There is nothing to put right.",
}
UNDONE = {
    "flip": "The last card does not count. {next}",
    "slap": "{who}'s slap does not count. {next}",
    "award": "{who} does not get that pile.",
    "correction": "That correction is taken back. {next}",
    "nothing": "There is nothing to undo.",
}
TROUBLES: dict[str, str] = {
    Trouble.STUCK: "{pad} is stuck, or held down. It is off until it is let go.",
    Trouble.CHATTERING: "{pad} keeps firing. It is off until it is still.",
    Trouble.LOST_EDGES: "{pad} may have lost a slap. Check its wires.",
    Trouble.UNPLUGGED: "{pad} is unplugged. Plug it back in.",
    Trouble.OFFLINE: "{pad} is not answering. Wake it, or scan its code again.",
    Trouble.LATE: "{pad} sent a slap too late to count. Move nearer to the Wi-Fi.",
    Trouble.WORKING: "{pad} is working again.",
}
PHRASES: Phrases = {
    Kind.WINNER: Phrase("{who} wins the game!", "Game over!", unnamed="The game is a draw."),
    Kind.TIMEOUT: Phrase("I am not hearing from the {reason} in time."),
    (Kind.ASK, Topic.SHOUT): stop("I heard no shout. Does {who} get the pile?"),
    (Kind.ASK, Topic.CROSSTALK): stop("Did {who} slap, or did the table shake?"),
    (Kind.ASK, Topic.TAKEN): Phrase("Stop! Who took the pile? Slap your pad.", "Stop!"),
    (Kind.CORRECTION, "pause"): Phrase("Paused."),
    (Kind.CORRECTION, "resume"): Phrase("Play! {next}"),
    (Kind.CORRECTION, "end"): Phrase("That is the end."),
    **{(Kind.CORRECTION, verb): Phrase(said, "Put right.") for verb, said in PUT_RIGHT.items()},
    **{(Kind.UNDO, verb): Phrase(said, "Undone.") for verb, said in UNDONE.items()},
    **{(Kind.PAD, trouble): Phrase(said) for trouble, said in TROUBLES.items()},
}
TONES: dict[str, Tone] = {
    Kind.PILE: "good",
    Kind.FIRST: "good",
    Kind.WINNER: "good",
    Kind.COUNT: "good",
    Kind.SLIP_SLAP: "bad",
    Kind.ILLEGAL: "bad",
    Kind.TIE: "level",
    Kind.ASK: "ask",
}
RANK_NAMES = {"A": "ace", "J": "jack", "Q": "queen", "K": "king", "JOKER": "joker"}
PLACES = {1: "the top card", 2: "the second card from the top", 3: "the third card from the top"}
PADS_ONLY = Phrase("Pads only! Slap your pad, not the cards.", "Pads only!")


class EarlierCall(TypedDict):
    t: float
    call: str
    player: str | None


class CallFields(TypedDict, total=False):
    """A call as it is printed and stored: see docs/commands.md."""

    t: Required[float]
    call: Required[str]
    player: str | None
    players: list[str]
    question: str
    reason: str
    reasons: list[str]
    pile: int
    card: str
    depth: int
    hands: dict[str, int]
    cards: int
    margin_ms: float
    after_ms: float
    missing: int
    overrules: list[EarlierCall]
    restores: list[EarlierCall]
    said: str
    shown: Sequence[str | None]
    overruled: bool  # never stored: it follows from later calls


class StateFields(TypedDict):
    call: str
    hands: dict[str, int]
    pile: int
    turn: str | None
    winner: str | None


@dataclass(frozen=True)
class CallView:
    """A call as the page shows it."""

    t: float
    call: str
    reason: str
    seats: list[Seat]  # of those whom it names
    said: str
    headline: str
    rest: str  # of what was said
    why: str
    tone: Tone
    shown: Sequence[str | None]  # the top cards, top last
    matched: list[int]  # the depths of those that the call rests on; the top is 1 deep
    filmed: bool
    cards: int | None
    pile: int | None  # from 1, where there are several
    margin_ms: float | None
    after_ms: float | None
    overruled: bool


def phrase_for(game: Game, kind: str, reason: str = "") -> Phrase:
    """The phrase for a kind of call. A call that another release stored may have none."""
    found = (
        phrases.get(key) for key in ((kind, reason), kind) for phrases in (game.phrases, PHRASES)
    )
    return next(filter(None, found), Phrase(""))


def phrase_of(call: Call, game: Game) -> Phrase:
    moved = call.kind == Kind.CORRECTION and call.players  # whatever the correction was
    return phrase_for(game, call.kind, "give" if moved else call.reason)


def cry(pattern: str) -> str:
    return f"{title_of(pattern)}!"


def miscount(missing: int) -> str:
    """What to say of a total that differs from the deal's."""
    if missing > 0:
        return f"{cards_text(missing)} {'is' if missing == 1 else 'are'} missing."
    return f"That is {cards_text(-missing)} too many." if missing else ""


def balance(call: Call, game: Game) -> str:
    """Where the difference that a recount found has gone."""
    where, moved = phrase_for(game, "middle").sentence, call.cards or 0
    gone = f"That leaves {abs(moved)} {'more' if moved > 0 else 'fewer'} {where}." if moved else ""
    return f"{gone} {miscount(call.missing or 0)}".strip()


def sentence(call: Call, game: Game, names: Sequence[str]) -> str:
    phrase = phrase_of(call, game)
    people = [names[seat] for seat in (call.players if call.player is None else [call.player])]
    who, rank = people[0] if people else "", (call.card or "").rstrip("CDHS")
    form = phrase.sentence if people else phrase.unnamed or phrase.sentence
    return form.format(
        who=who,
        you=who or "Wait",
        to=people[-1] if people else "",
        both=" and ".join(people),
        either=" or ".join(people),
        next="" if call.turn is None else f"{names[call.turn]} next.",
        cry=cry(call.reason) if call.patterns else "",
        cards=cards_text(call.cards or 0),
        some=cards_text(call.cards) if call.cards else "no cards",
        penalty="one card under" if call.cards else "no card to pay",
        held=", ".join(f"{name} has {n}" for name, n in zip(names, call.hands, strict=False)),
        balance=balance(call, game),
        card=RANK_NAMES.get(rank, rank) or "card",
        which=PLACES.get(call.depth or 1, f"card {call.depth} from the top"),
        pile=(call.pile or 0) + 1,
        pad=f"{who}'s pad" if who else "The pad controller",
        reason=call.reason,
        by="" if call.margin is None else f", by {round(call.margin / MS)} milliseconds",
    ).strip()


def is_announced(call: Call, deal: Deal) -> bool:
    rule = phrase_of(call, deal.game).only_with
    return call.kind != Kind.MARGIN and (not rule or getattr(deal.settings, rule))


def is_spoken(call: Call, deal: Deal) -> bool:
    return is_announced(call, deal) and not phrase_of(call, deal.game).quiet


def spoken(call: Call, game: Game, names: Sequence[str], pads_correct: bool) -> str:
    phrase = phrase_of(call, game)
    parts = (sentence(call, game, names), phrase.aloud, phrase.by_pad if pads_correct else "")
    return " ".join(filter(None, parts))


def how_to_start(deal: Deal, names: Sequence[str]) -> Phrase:
    if not deal.game.counts_cards:
        return phrase_for(deal.game, "start")
    start = phrase_for(deal.game, "start").sentence.format(who=names[0])
    return Phrase(" ".join([*deal.steps, start]), "The deal")


def after_headline(said: str, headline: str) -> str:
    """What was said, less the headline where it began with that."""
    return said.removeprefix(headline).lstrip(". ") if headline else said


def trouble_line(trouble: str, pad: str | None) -> str:
    return TROUBLES[trouble].format(pad=pad or "The pad controller")


def call_line(call: Call, deal: Deal) -> str:
    said = "{by}" in phrase_of(call, deal.game).sentence
    margin = "" if said or call.margin is None else f" (by {call.margin / MS:.1f} ms)"
    return f"{call.t / SECOND:8.3f}  {sentence(call, deal.game, deal.players)}{margin}"


def earlier_call(key: CallKey, deal: Deal) -> EarlierCall:
    t, kind, player = key
    name = None if player is None else deal.players[player]
    return {"t": round(t / SECOND, 6), "call": str(kind), "player": name}


def call_fields(call: Call, deal: Deal) -> CallFields:
    names = deal.players
    fields: CallFields = {"t": round(call.t / SECOND, 6), "call": str(call.kind)}
    if call.player is not None or call.kind in (Kind.WINNER, Kind.ILLEGAL):
        fields["player"] = None if call.player is None else names[call.player]
    optional = {
        "players": [names[seat] for seat in call.players] or None,
        "question": sentence(call, deal.game, names) if call.kind == Kind.ASK else None,
        "reason": str(call.reason),
        "reasons": list(call.patterns) if len(call.patterns) > 1 else None,
        "pile": None if call.pile is None else call.pile + 1,
        "card": call.card,
        "depth": call.depth,
        "hands": dict(zip(names, call.hands, strict=False)) or None,
        "cards": call.cards,
        "margin_ms": None if call.margin is None else round(call.margin / MS, 3),
        "after_ms": None if call.after is None else round(call.after / MS, 3),
        "missing": call.missing,
        "overrules": [earlier_call(key, deal) for key in call.overrules] or None,
        "restores": [earlier_call(key, deal) for key in call.restores] or None,
    }
    return cast(CallFields, fields | {name: v for name, v in optional.items() if v is not None})


def stored_call(call: Call, deal: Deal) -> CallFields:
    fields = call_fields(call, deal)
    if call.kind != Kind.MARGIN:
        fields["said"], fields["shown"] = sentence(call, deal.game, deal.players), call.shown
    return fields


def matched(call: CallFields, deal: Deal) -> list[int]:
    """The depths of the shown cards that made the call's pattern, or that asked to be paid."""
    deck, reason = deal.game.deck, call.get("reason")
    top = [deck.role(c, deal.settings) if c else None for c in reversed(call.get("shown", ()))]
    if call["call"] == Kind.PILE and reason == deal.game.challenge:
        return [depth for depth, role in enumerate(top, 1) if role and role.asks][:1]
    if not (pattern := next((each for each in deal.patterns if each.name == reason), None)):
        return []
    covering = 0
    if call["call"] == Kind.TOO_LATE:
        covering = next((n for n in range(1, len(top)) if pattern.shows(top[n:])), 1)
    # The bottom card may lie below those that are shown.
    whole = pattern.shows(top[covering:])
    depths = [
        len(top) if d == BOTTOM else covering + d + 1 for d in pattern.cards if whole or d >= 0
    ]
    return [depth for depth in depths if depth <= len(top)]


def call_view(call: CallFields, deal: Deal) -> CallView:
    """Lay a stored call out for the page, in the words in which it was said."""
    kind, reason, player = call["call"], call.get("reason", ""), call.get("player")
    phrase, said = phrase_for(deal.game, kind, reason), call.get("said", player or "")
    pattern = next((each for each in deal.patterns if each.name == reason), None)
    headline = phrase.headline.format(cry=cry(reason))
    named = call.get("players", [player])
    return CallView(
        call["t"], kind, reason, [seat for seat in deal.seats if deal.players[seat] in named],
        said, headline, after_headline(said, headline),
        phrase.why.format(why=pattern.why if pattern else ""), TONES.get(kind, "note"),
        call.get("shown", ()), matched(call, deal),
        kind in FILMED, call.get("cards"), call.get("pile"),
        call.get("margin_ms"), call.get("after_ms"), call.get("overruled", False),
    )  # fmt: skip


def state_fields(table: Table) -> StateFields:
    names = table.deal.players
    return {
        "call": "state",
        "hands": dict(zip(names, table.hands, strict=True)) if table.deal.game.counts_cards else {},
        "pile": table.pile_size,
        "turn": None if table.on_turn is None else names[table.on_turn],
        "winner": None if table.winner is None else names[table.winner],
    }


def state_line(table: Table) -> str:
    if not table.deal.game.counts_cards:
        return "No cards were counted."
    state, where = state_fields(table), phrase_for(table.deal.game, "middle").sentence
    hands = ", ".join(f"{name} {cards}" for name, cards in state["hands"].items())
    turn = f" {state['turn']} is next." if state["turn"] else ""
    return f"Cards: {hands}; {state['pile']} {where}.{turn}"
