"""What the games that take turns share: their deal, script lines, words and screen."""

from dataclasses import replace

from slapref.core import observations as seen
from slapref.core.calls import Healed, Kind, Topic
from slapref.core.errors import BadInputError
from slapref.rules import vocabulary
from slapref.rules.decks import Deck
from slapref.rules.game import Deal, Game
from slapref.rules.patterns import ANY, Pattern
from slapref.rules.screen import NOBODY, Choice, PileView, Screen, Section, for_each
from slapref.rules.settings import Settings
from slapref.rules.state import added
from slapref.rules.turns import doubts, engine, seating
from slapref.rules.turns.guide import guide
from slapref.rules.turns.landings import FlipAttribution
from slapref.rules.turns.table import TurnsState, TurnsTable
from slapref.rules.vocabulary import ECHO, Phrase, Phrases, Verb

SHOWN = 8  # cards that can be put right
VERBS = (
    Verb(seen.Flip, ("card",), ("player",)),
    Verb(seen.Slap, ("player",)),
    Verb(seen.Slap, ("player",), variant=ECHO),
    Verb(seen.Clear),
    Verb(seen.Award, ("player",), corrects=True),
    Verb(seen.Overrule, ("called", "player"), corrects=True),
    Verb(seen.SitOut, ("player",), corrects=True),
    Verb(seen.Leave, ("player",), corrects=True),
    Verb(seen.Join, ("name",), corrects=True),
    Verb(seen.Change, ("depth", "card"), corrects=True),
    Verb(seen.Insert, ("depth", "card"), corrects=True),
    Verb(seen.Confirm, ("depth",), corrects=True),
    Verb(seen.Remove, ("depth",), corrects=True),
    Verb(seen.Penalty, ("depth",), corrects=True),
    Verb(seen.Forgive, ("player",), corrects=True),
    Verb(seen.Turn, ("player",), corrects=True),
    Verb(seen.Leftover, ("card",)),
    *vocabulary.VERBS,
)
PUT_RIGHT = {
    "change": "A card is put right. {next}",
    "insert": "I missed a card. {next}",
    "confirm": "That card counts. {next}",
    "remove": "That card does not count. {next}",
    "penalty": "That was the penalty. It goes under the pile. {next}",
    "forgive": "No Slip Slap. {who}, take your card back. {next}",
    "turn": "{next}",
    "sit-out": "{who} sits out, and keeps their cards. {next}",
    "leave": "{who} leaves. Put their {cards} under the pile. {next}",
    "join": "{who} joins in.",
}
HEALED = {
    Healed.PENALTY: "That card is the penalty. Put it under the pile.",
    Healed.FALSE_PICK_UP: "The pile is still there. Play on.",
    Healed.BACK_IN: "{who} is back in.",
    Healed.NO_CARD: "I miscounted. {who} has no cards.",
}
HEALED_QUIETLY = {
    Healed.MISSED_FLIP: "I missed {who}'s card.",
    Healed.ONE_FLIP: "I counted a card too many.",
    Healed.CHALLENGE: "A card that I could not read asks for cards.",
    Healed.TURN: "Play goes on from {who}.",
    Healed.LIFTED: "The pile was only lifted.",
    Healed.LEFT_BEHIND: "{who} left a card behind. It starts the pile.",
    Healed.MISSED_PICK_UP: "{who} has taken the pile.",
    Healed.TAKER: "That pile was {who}'s.",
}
UNSURE = {
    Topic.UNSURE_TWIN: "Look under {which}. Is there another one just the same?",
    Topic.UNSURE_FLIP: "I am not sure that I saw {which}. Was it really flipped?",
    Topic.UNSURE_CARD: "I may have misread {which}. Which card is it?",
}
PHRASES: Phrases = {
    "start": Phrase("{who}, slap your pad to start."),
    "prompt": Phrase("{who}, it is your turn to flip.", "Your turn!"),
    "middle": Phrase("on the pile"),
    "faults": Phrase("Slip Slaps"),
    "other verb": Phrase("Begin with: game slam"),
    Kind.PILE: Phrase("{cry} {who} takes {cards}.", "{cry}", "{why}"),
    (Kind.PILE, "muncher"): Phrase(
        "The Muncher eats! {who} takes {cards}.",
        "The Muncher eats!",
        "Its cards were paid, and nothing stopped it.",
    ),
    (Kind.PILE, "challenge"): Phrase(
        "{who} takes {cards}.", "Pile won!", "The cards that were owed were paid."
    ),
    (Kind.PILE, "arbiter"): Phrase("{who} takes {cards}.", "Pile given."),
    Kind.SLIP_SLAP: Phrase(
        "Slip Slap! {who}, {penalty}. {next}", "Slip Slap!", "There was nothing to slap."
    ),
    Kind.TOO_LATE: Phrase(
        "Too late, {who}. No penalty.", "Too late!", "The card had just been covered."
    ),
    Kind.TIE: Phrase("A tie between {both}!", "A tie!", "Too close to call."),
    Kind.SLAP_OFF: Phrase("Slap!", "Slap!"),
    Kind.OUT_OF_TURN: Phrase("{who} flipped out of turn. The card stands.", "Out of turn!"),
    Kind.REMINDER: Phrase("{who}, take the pile that you won."),
    Kind.OUT: Phrase("{who} is out.", "Out of cards!", by_pad="Any cards left? Slap your pad."),
    (Kind.ASK, Topic.UNREAD): vocabulary.stop("I could not read a card. Who gets the pile?"),
    (Kind.ASK, Topic.UNSEEN): vocabulary.stop("I could not see the pile. Who gets it?"),
    (Kind.ASK, Topic.HAS_CARD): Phrase("{who}, have you any cards? If so, play on.", "Any cards?"),
    **{(Kind.HEAL, reason): Phrase(said) for reason, said in HEALED.items()},
    **{(Kind.HEAL, reason): Phrase(said, quiet=True) for reason, said in HEALED_QUIETLY.items()},
    (Kind.ASK, Topic.TIE): vocabulary.stop("Who gets the pile, {either}?"),
    **{
        (Kind.ASK, topic): vocabulary.stop(asked, "If the pile is yours, slap twice. Or play on.")
        for topic, asked in UNSURE.items()
    },
    **{(Kind.CORRECTION, verb): Phrase(said, "Put right.") for verb, said in PUT_RIGHT.items()},
}


def hands(deal: Deal, cards: int) -> Deal:
    """Deal evenly. Leftovers that are not named lie unread beneath those that are."""
    for kind in (kind for own in deal.settings.slap_on for kind in own.split("/") if kind != ANY):
        if deal.game.deck.spelling(kind) != kind and kind[-1] in "cdhs":
            raise BadInputError(f"slap_on takes no suits. Write {kind[:-1]} for {kind}.")
    each, spare = divmod(cards, len(deal.players))
    unread = (None,) * (spare - len(deal.leftovers))
    return replace(deal, hands=(each,) * len(deal.players), leftovers=unread + deal.leftovers)


def deal_steps(deal: Deal) -> tuple[list[str], list[str]]:
    before, offered = [], deal.game.settings
    if "munchers" in offered and not deal.settings.munchers:
        before.append("Leave out the Munchers.")
    if not deal.game.deck.taught:
        jokers = deal.game.deck.size(deal.settings) > deal.game.deck.size(Settings())
        before.append("Shuffle in two jokers." if jokers else "Leave out the jokers.")
    spare = len(deal.leftovers)
    return before, [f"Lay {vocabulary.cards_text(spare)} face up on the pile."] if spare else []


def screen(state: TurnsState) -> Screen:
    table = state.table
    if table.asks_about_flip:
        return unsure_screen(table, *doubts.in_question(state))
    names, top = table.deal.players, table.pile[-SHOWN:]
    answers = [*for_each(names, table.seats, "award"), NOBODY]
    if table.question == Topic.UNREAD:
        answers.append(Choice("Name the card", ("card",), ("card",)))
    if table.question == Topic.HAS_CARD and table.asked:
        (player,) = table.asked.players
        held, largest = table.hands[player], table.largest_hand(but=player)
        hands = map(str, added(added(table.hands, player, -held), largest, held))
        answers = [Choice("Yes", ("dismiss",)), Choice("No, they are out", ("recount", *hands))]
    pile = PileView(top, table.pile_size)
    if table.over:
        return Screen([pile], answers, [])
    owed = table.debt.owed if table.debt and not table.debt.guessed else None
    return Screen([pile], answers, corrections(table), owed, seating=comings_and_goings(table))


def comings_and_goings(table: TurnsTable) -> tuple[Section, ...]:
    names, seats = table.deal.players, table.seats
    resting = for_each(names, (s for s in seats if seating.may_sit_out(table, s)), "sit-out")
    leaving = for_each(names, (s for s in seats if seating.may_leave(table, s)), "leave")
    joining = for_each(names, (s for s in seats if seating.may_join(table, s)), "join")
    if seating.may_deal_in(table) and len(names) + 1 in table.deal.game.players:
        joining.append(Choice("Someone new", ("join",), ("name",)))
    return Section("Sits out", resting), Section("Leaves", leaving), Section("Joins in", joining)


def unsure_screen(table: TurnsTable, flip: seen.Flip, depth: int) -> Screen:
    """The card in question, on those that lie under it, and an answer for each reading."""
    stands, goes = ("confirm", str(depth)), ("remove", str(depth))
    if table.question == Topic.UNSURE_TWIN:
        answers = [Choice("Yes, there are two", stands), Choice("No, only one", goes)]
    elif table.question == Topic.UNSURE_FLIP:
        answers = [Choice("Yes, it was a card", stands), Choice("No card was flipped", goes)]
    else:
        change = ("change", str(depth))
        answers = [
            Choice(card, (*change, card), card=card) for card in (flip.card, flip.rival) if card
        ]
        answers.append(Choice("Another card", change, ("card",)))
    cards = (*table.pile[:-depth][-SHOWN:], flip.card)
    return Screen([PileView(cards, table.pile_size, unsure=depth)], answers, corrections(table))


def corrections(table: TurnsTable) -> list[Section]:
    names, top = table.deal.players, table.pile[-SHOWN:]
    of_a_card = [
        Choice("It is another card", ("change",), ("depth", "card")),
        Choice("It was never flipped", ("remove",), ("depth",)),
        Choice("It was the penalty", ("penalty",), ("depth",)),
        Choice("One on top of it was missed", ("insert",), ("depth", "card")),
    ]
    if not top:
        of_a_card = [Choice("A card was missed", ("insert",), ("depth", "card"))]
    slipped = (seat for seat in table.seats if table.slips[seat])
    holding = (seat for seat in table.seats if table.can_flip(seat))
    return [
        Section("Give the pile to", for_each(names, table.seats, "award")),
        Section("Forgive the last Slip Slap of", for_each(names, slipped, "forgive")),
        Section("A card of the pile", of_a_card, top),
        Section("The turn is", for_each(names, holding, "turn")),
    ]


def turn_game(
    name: str, title: str, deck: Deck, patterns: tuple[Pattern, ...],
    settings: tuple[str, ...] = (), challenge: str = "challenge",
) -> Game:  # fmt: skip
    settings += tuple(pattern.option for pattern in patterns if pattern.option)
    if patterns:
        settings += ("slap_in", "slip_turn")
    return Game(
        name, title, engine, FlipAttribution, deck, range(2, 7),
        (*settings, "limit_s", "tie", "late_ms", "slap_on", "heal"),
        hands, deal_steps, VERBS, PHRASES, screen, guide, patterns, challenge,
    )  # fmt: skip
