"""Calls as JSON for programs, and as sentences for people."""

import re
from collections.abc import Sequence
from typing import Any

from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import MS, SECOND
from slapref.core.observations import Trouble
from slapref.rules.deal import Deal
from slapref.rules.games import SLAM
from slapref.rules.rulebook import Table

PILE_CRIES = {
    "double-decker": "Double Decker!",
    "muncher": "The Muncher eats!",
    "challenge": "",
    "arbiter": "",
}
QUESTIONS: dict[str, str] = {
    Topic.UNREAD: "Stop! I could not read a card. Who gets the pile?",
    Topic.UNSEEN: "Stop! I could not see the pile. Who gets it?",
    Topic.SHOUT: "Stop! I heard no shout. Does {who} get the pile?",
    Topic.TIE: "Stop! Who gets the pile, {either}?",
    Topic.CROSSTALK: "Stop! Did {who} slap, or did the table shake?",
    Topic.TAKEN: "Stop! Who took the pile? Slap your pad.",
    Topic.FITS: "Does that {card} fit? If not, take it back.",
    Topic.WHO_OUT: "Stop! Is anyone out? If you are, slap twice.",
    Topic.COUNTS: "I may have miscounted. Count your cards, please.",
}
UNREAD_IN_SLAM = "I could not read a card. If it does not fit, take it back."
ILLEGAL = {
    "does-not-fit": "that {card} does not fit. Take it back.",
    "no-pile": "nothing goes on that pile. Take it back.",
    "no-stock": "you have no stock to turn. Take it back.",
    "round-over": "the round is over. Take it back.",
}
RANK_NAMES = {"A": "ace", "J": "jack", "Q": "queen", "K": "king", "JOKER": "joker"}
PADS_ONLY = "Pads only! Slap your pad, not the cards."
HOW_TO_ANSWER = "Slap twice to take it, or play on."
CORRECTIONS = {
    "change": "A card is put right. {next}",
    "insert": "I missed a card. {next}",
    "remove": "That card does not count. {next}",
    "penalty": "That was the penalty. It goes under the pile. {next}",
    "forgive": "No Slip Slap. {who}, take your card back. {next}",
    "turn": "{next}",
    "count": "{who} has {cards}.",
    "give": "{who} gives {to} {cards}.",
    "dismiss": "Play on. {next}",
    "pause": "Paused.",
    "resume": "Play! {next}",
    "end": "That is the end.",
    "out": "The round is over.",
    "allow": "That card stands.",
    "top": "A card is put right.",
    "nothing": "There is nothing to put right.",
}
SENTENCES = {
    Kind.TOO_LATE: "Too late, {who}. No penalty.",
    Kind.TIE: "A tie between {both}!",
    Kind.SLAP_OFF: "Slap!",
    Kind.OUT_OF_TURN: "{who} flipped out of turn. The card stands.",
    Kind.REMINDER: "{who}, take the pile that you won.",
    Kind.OUT: "{who} is out.",
    Kind.WINNER: "{who} wins the game!",
    Kind.TIMEOUT: "I am not hearing from the {reason} in time.",
    Kind.COUNT: "One, two, three!",
    Kind.TAKEN_BACK: "Taken back. Play on.",
    Kind.MUST_PLAY: "{who}, you can play your {card}.",
}
TROUBLES: dict[str, str] = {
    Trouble.STUCK: "{pad} is stuck, or held down. It is off until it is let go.",
    Trouble.CHATTERING: "{pad} keeps firing. It is off until it is still.",
    Trouble.LOST_EDGES: "{pad} may have lost a slap. Check its wires.",
    Trouble.UNPLUGGED: "{pad} is unplugged. Plug it back in.",
    Trouble.WORKING: "{pad} is working again.",
}
UNDONE = {
    "flip": "The last card does not count. {next}",
    "slap": "{who}'s slap does not count. {next}",
    "award": "{who} does not get that pile.",
    "correction": "That correction is taken back. {next}",
    "nothing": "There is nothing to undo.",
}


def trouble_line(trouble: str, pad: str | None) -> str:
    return TROUBLES[trouble].format(pad=pad or "The pad controller")


def counted(cards: int) -> str:
    return "1 card" if cards == 1 else f"{cards} cards"


def how_to_start(deal: Deal, names: Sequence[str]) -> str:
    if deal.game is SLAM:
        return f"Deal {deal.hands[0]} each, and lay out. {names[0]}, slap your pad for the count."
    spare = f", and lay {counted(len(deal.leftovers))} face up on the pile" * bool(deal.leftovers)
    return f"Deal {deal.hands[0]} each{spare}. {names[deal.leader]}, slap your pad to start."


def sentence(call: Call, names: Sequence[str]) -> str:
    people = [names[seat] for seat in (call.players if call.player is None else [call.player])]
    who = people[0] if people else ""
    if call.kind == Kind.PILE and call.pile is not None:
        cry, size = (
            "Slam! " * bool(call.patterns),
            counted(call.cards) if call.cards else "no cards",
        )
        return f"{cry}{who} takes pile {call.pile + 1}, with {size}."
    if call.kind == Kind.PILE:
        cry = PILE_CRIES.get(call.reason, f"{re.sub('[-_]', ' ', call.reason).capitalize()}!")
        return f"{cry} {who} takes {counted(call.cards or 0)}.".strip()
    if call.kind == Kind.SLIP_SLAP:
        penalty = "one card under" if call.cards else "no card to pay"
        next_up = "" if call.turn is None else f" {names[call.turn]} next."
        return f"Slip Slap! {who}, {penalty}.{next_up}"
    if call.kind == Kind.PAD:
        return trouble_line(call.reason, who and f"{who}'s pad")
    if call.kind == Kind.WINNER and call.player is None:
        return "The game is a draw."
    if call.kind == Kind.ROUND:
        held = ", ".join(f"{name} has {n}" for name, n in zip(names, call.hands, strict=True))
        return f"{held}. Lay out, then slap your pads."
    rank = (call.card or "").rstrip("CDHS")
    line = form_of(call).format(
        who=who,
        to=people[-1] if people else "",
        both=" and ".join(people),
        either=" or ".join(people),
        next="" if call.turn is None else f"{names[call.turn]} next.",
        cards=counted(call.cards or 0),
        card=RANK_NAMES.get(rank, rank) or "card",
        reason=call.reason,
    )
    return line.strip()


def form_of(call: Call) -> str:
    match call.kind:
        case Kind.CORRECTION:
            return CORRECTIONS["give" if call.players else call.reason]
        case Kind.UNDO:
            return UNDONE[call.reason]
        case Kind.ASK if call.reason == Topic.UNREAD and call.pile is not None:
            return UNREAD_IN_SLAM
        case Kind.ASK:
            return QUESTIONS[call.reason]
        case Kind.ILLEGAL:
            return ("Wait, " if call.player is None else "{who}, ") + ILLEGAL[call.reason]
        case Kind.NO_STOCK:
            return "No stock is left. " + (
                "Slam!" if call.player is None else "{who}, pick a pile."
            )
        case Kind.TIE if call.pile is not None:
            return f"{SENTENCES[call.kind]} Slam again!"
    return SENTENCES[call.kind]


def call_line(call: Call, names: Sequence[str]) -> str:
    margin = "" if call.margin is None else f" (by {call.margin / MS:.1f} ms)"
    return f"{call.t / SECOND:8.3f}  {sentence(call, names)}{margin}"


def call_fields(call: Call, names: Sequence[str]) -> dict[str, Any]:
    fields: dict[str, Any] = {"t": round(call.t / SECOND, 6), "call": str(call.kind)}
    if call.player is not None or call.kind in (Kind.WINNER, Kind.ILLEGAL):
        fields["player"] = None if call.player is None else names[call.player]
    optional = {
        "players": [names[seat] for seat in call.players] or None,
        "question": sentence(call, names) if call.kind == Kind.ASK else None,
        "reason": str(call.reason),
        "reasons": list(call.patterns) if len(call.patterns) > 1 else None,
        "pile": None if call.pile is None else call.pile + 1,
        "card": call.card,
        "hands": dict(zip(names, call.hands, strict=False)) or None,
        "cards": call.cards,
        "margin_ms": None if call.margin is None else round(call.margin / MS, 3),
        "after_ms": None if call.after is None else round(call.after / MS, 3),
    }
    return fields | {name: value for name, value in optional.items() if value is not None}


def stored_call(call: Call, names: Sequence[str]) -> dict[str, Any]:
    said = {} if call.kind == Kind.MARGIN else {"said": sentence(call, names), "shown": call.shown}
    return call_fields(call, names) | said


def state_fields(table: Table) -> dict[str, Any]:
    names = table.deal.players
    return {
        "call": "state",
        "hands": dict(zip(names, table.hands, strict=True)),
        "pile": table.pile_size,
        "turn": None if table.over or table.turn is None else names[table.turn],
        "winner": None if table.winner is None else names[table.winner],
    }


def state_line(table: Table) -> str:
    state = state_fields(table)
    hands = ", ".join(f"{name} {cards}" for name, cards in state["hands"].items())
    turn = f" {state['turn']} is next." if state["turn"] else ""
    where = "in the centre" if table.deal.game is SLAM else "on the pile"
    return f"Cards: {hands}; {state['pile']} {where}.{turn}"
