"""Slam: its deal, script lines, words and screen."""

from dataclasses import replace

from slapref.core import observations as seen
from slapref.core.calls import Healed, Kind, Topic
from slapref.core.errors import BadInputError
from slapref.rules import vocabulary
from slapref.rules.decks import Deck, plain_role, standard_card
from slapref.rules.game import Deal, Game
from slapref.rules.screen import (
    COUNT,
    NOBODY,
    Choice,
    LayoutGuide,
    PileView,
    Screen,
    Section,
    for_each,
)
from slapref.rules.slam import engine
from slapref.rules.slam.cards import chooser
from slapref.rules.slam.guide import guide
from slapref.rules.slam.landings import PLACES, SlamLandings
from slapref.rules.slam.table import LAYOUT, CentrePile, SlamState, SlamTable
from slapref.rules.vocabulary import ECHO, Phrase, Phrases, Verb, cards_text

VERBS = (
    Verb(seen.Spit),
    Verb(seen.Play, ("player", "pile", "card"), corrects=True),
    Verb(seen.Play, ("player", "pile", "card"), variant=("maybe", "sure", False)),
    Verb(seen.Stuck, corrects=True),
    Verb(seen.Slap, ("player",), ("pile",)),
    Verb(seen.Slap, ("player",), ("pile",), variant=ECHO),
    Verb(seen.Clear, (), ("pile",)),
    Verb(seen.Award, ("player",), ("pile",), corrects=True),
    Verb(seen.TakeBack, ("pile",)),
    Verb(seen.MustPlay, ("player", "card")),
    Verb(seen.Doubt),
    Verb(seen.NotOut),
    Verb(seen.MaybeOut),
    Verb(seen.Out, ("player",), corrects=True),
    Verb(seen.Allow, ("pile",), corrects=True),
    Verb(seen.Missed, ("player", "pile", "card"), corrects=True),
    Verb(seen.Top, ("pile", "card"), corrects=True),
    *vocabulary.VERBS,
)
MUST_FIT = "A card must be one above or one below the top card."
ILLEGAL = {
    "does-not-fit": ("that {card} does not fit", MUST_FIT),
    "no-pile": ("nothing goes on that pile", ""),
    "no-stock": ("you have no stock to turn", ""),
    "round-over": ("the round is over", ""),
}
CHECKS = {
    Topic.UNREAD: "I could not read a card. If it does not fit, take it back.",
    Topic.FITS: "Does that {card} fit? If not, take it back.",
    Topic.COUNTS: "I may have miscounted. Count your cards, please.",
}
PUT_RIGHT = {
    "out": "The round is over.",
    "allow": "That card stands.",
    "top": "A card is put right.",
    "missed": "I missed {who}'s {card}.",
}
HEALED = {
    Healed.BACK_IN: "{who} still has cards.",
    Healed.STOCK: "{who} had another card in stock.",
    Healed.FITTED: "Play went on from that {card}, so it stands.",
}
PICK = "Pick up the pile that you want, or slap for the smallest."
TAKES = "{cry} {who} takes pile {pile}, with {some}."
PHRASES: Phrases = {
    "start": Phrase("{who}, slap your pad for the count."),
    "middle": Phrase("in the centre"),
    "faults": Phrase("Taken back"),
    "other verb": Phrase("Write play NAME PILE CARD."),
    "next round": Phrase("Shuffle and lay out. Then everyone slap your pad."),
    Kind.PILE: Phrase(TAKES, "Slam!"),
    (Kind.PILE, "arbiter"): Phrase(TAKES, "Pile given."),
    Kind.TIE: Phrase("A tie between {both}! Slam again!", "A tie!", "Too close to call."),
    Kind.COUNT: Phrase("One, two, three!", "One, two, three!", "Turn a card from your stock."),
    Kind.TAKEN_BACK: Phrase("Taken back. Play on."),
    Kind.MUST_PLAY: Phrase(
        "{who}, you can play your {card}.", "You can play!", "Whoever can play, must."
    ),
    Kind.NO_STOCK: Phrase(
        "No stock is left. {who}, pick a pile.", unnamed="No stock is left. Slam!"
    ),
    # Where they race, to say who is out would start the race for them.
    Kind.OUT: Phrase("{who} is out.", "Out of cards!", aloud=PICK, only_with="choose"),
    **{(Kind.HEAL, reason): Phrase(said, quiet=True) for reason, said in HEALED.items()},
    Kind.ROUND: Phrase("{held}. Lay out, then slap your pads.", "Lay out!"),
    (Kind.ASK, Topic.WHO_OUT): Phrase("Stop! Is anyone out? If you are, slap twice.", "Stop!"),
    **{(Kind.ASK, topic): Phrase(said, "Check!") for topic, said in CHECKS.items()},
    **{(Kind.CORRECTION, verb): Phrase(said, "Put right.") for verb, said in PUT_RIGHT.items()},
    **{
        (Kind.ILLEGAL, reason): Phrase(f"{{you}}, {fault}. Take it back.", "Oops!", why)
        for reason, (fault, why) in ILLEGAL.items()
    },
}


def decks_of(deal: Deal) -> int:
    return deal.settings.decks or (1 if len(deal.players) == 2 else 2)


def deal_steps(deal: Deal) -> tuple[list[str], list[str]]:
    decks = "two decks together" if decks_of(deal) == 2 else "one deck"
    spare = 52 * decks_of(deal) - deal.total
    after = [f"Put {cards_text(spare)} back in the box."] if spare > 0 else []
    return [f"Shuffle {decks}, with no jokers."], [*after, "Lay out five heaps each."]


def hands(deal: Deal, _: int) -> Deal:
    """Deal one or two whole decks evenly, and set spare cards aside."""
    players, settings, decks = len(deal.players), deal.settings, decks_of(deal)
    if decks == 1 and players == 4:
        raise BadInputError("one deck leaves four players no stock. Set decks=2.")
    if settings.pile_pads and players > 2:
        raise BadInputError("a pad for each pile is for two players. Leave out pile_pads=on.")
    return replace(deal, hands=(52 * decks // players,) * players)


def screen(state: SlamState) -> Screen:
    table = state.table
    hidden = table.deal.settings.pile_pads
    piles = [
        PileView(top_of(pile), None if hidden else len(pile.cards), bool(pile.strays))
        for pile in table.piles
    ]
    laying_out = table.laying_out and not table.counted and not table.over
    guides = tuple(layout_guide(table, held) for held in table.hands) if laying_out else ()
    shown = Screen(piles, answers(table), corrections(table, laying_out), None, guides, table.round)
    if (player := chooser(table)) is None or table.question:
        return shown
    name, numbers = table.deal.players[player], (str(seat + 1) for seat in table.seats)
    picks = [Choice(f"Pile {number}", ("award", name, number)) for number in numbers]
    return replace(shown, answers=picks, prompt=f"{name} picks. {PICK}")


def top_of(pile: CentrePile) -> tuple[str | None, ...]:
    return tuple(each.card for each in pile.strays[-1:] or pile.cards[-1:])


def layout_guide(table: SlamTable, held: int) -> LayoutGuide:
    # Cards are dealt in rows, and each row starts one place further to the right.
    dealt = [place for row in range(PLACES) for place in range(row, PLACES)][:held]
    if held > LAYOUT:
        stock = f"Stock: {cards_text(held - LAYOUT)}"
    elif table.deal.settings.borrow == "live":
        stock = "No stock. Turn one of another's."
    else:
        stock = "No stock. Borrow one, face down."
    return LayoutGuide([dealt.count(place) for place in range(PLACES)], stock)


def answers(table: SlamTable) -> list[Choice]:
    names, about = table.deal.players, table.asked_about
    pile = () if about is None else (str(about + 1),)
    match table.question:
        case Topic.WHO_OUT:
            return [*for_each(names, table.seats, "out"), NOBODY]
        case Topic.COUNTS:
            return [COUNT, Choice("They are right", ("dismiss",))]
        case Topic.FITS | Topic.UNREAD:
            fits = ("allow", *pile) if table.question == Topic.FITS else ("dismiss",)
            return [Choice("It fits", fits), Choice("Name the card", ("top", *pile), ("card",))]
    return [*for_each(names, table.seats, "award", *pile), NOBODY]


def corrections(table: SlamTable, laying_out: bool) -> list[Section]:
    names = table.deal.players
    if table.over or laying_out:
        slammed = table.seats if table.over or table.round > 1 else []
        return [Section("The first to slam was", for_each(names, slammed, "award"))]
    sections = []
    for number, pile in ((str(n), pile) for n, pile in enumerate(table.piles, 1) if pile.cards):
        choices = [Choice("It is another card", ("top", number), ("card",))]
        if pile.strays:
            choices.append(Choice("It fits", ("allow", number)))
        choices += [Choice(f"I missed {n}'s card", ("missed", n, number), ("card",)) for n in names]
        sections.append(Section(f"Pile {number}", choices, top_of(pile)))
    return [*sections, Section("This player is out", for_each(names, table.seats, "out"))]


SLAM = Game(
    "slam", "Slam", engine, SlamLandings, Deck(standard_card, plain_role, lambda _: 52),
    range(2, 5),
    ("shout", "wrap", "choose", "pick_up", "borrow", "decks", "pile_pads", "limit_s", "heal"),
    hands, deal_steps, VERBS, PHRASES, screen, guide, pile_each=True, fewest_win=True,
)  # fmt: skip
