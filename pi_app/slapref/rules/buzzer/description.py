"""The buzzer's script lines and words."""

from dataclasses import replace

from slapref.core import observations as seen
from slapref.core.calls import Kind
from slapref.rules.buzzer import engine
from slapref.rules.decks import SANDWICHES
from slapref.rules.game import Game, Landings
from slapref.rules.guide import TRY_THE_PADS, Guide, Lesson
from slapref.rules.screen import Screen
from slapref.rules.vocabulary import ECHO, Phrase, Phrases, Verb

VERBS = (
    Verb(seen.Slap, ("player",)),
    Verb(seen.Slap, ("player",), variant=ECHO),
    Verb(seen.Wait),
    Verb(seen.TieWindows),
    Verb(seen.Fault, ("trouble",), ("player",)),
    Verb(seen.Timeout, ("source",)),
    Verb(seen.Back, ("source",)),
)
PHRASES: Phrases = {
    "start": Phrase("Slap when you like! I say who was first.", "Slap when you like!"),
    "other verb": Phrase("It knows only slaps. Begin with: game slamwich"),
    Kind.FIRST: Phrase("{who} was first{by}.", "First!", "You judge the cards."),
    Kind.TIE: Phrase("A tie between {both}!", "A tie!", "Too close to call."),
}
HOW = Lesson(
    "slap", "Slap your pad",
    "With no camera I cannot see the cards. Play any slap game that you know, and slap your own "
    "pad. I say who was first, and you judge whether it was right to slap.",
    scene="pads",
)  # fmt: skip
GUIDE = Guide([HOW], [TRY_THE_PADS], (), (), lambda *_: iter(()))

BUZZER = Game(
    "buzzer", "Buzzer", engine, Landings, SANDWICHES,
    range(2, 7), (), lambda deal, _: replace(deal, hands=(0,) * len(deal.players)),
    lambda _: ([], []), VERBS, PHRASES, lambda _: Screen([], [], []), lambda *_: GUIDE,
    counts_cards=False,
)  # fmt: skip
