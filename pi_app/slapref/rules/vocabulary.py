"""The forms in which a game gives its script lines and its words, and the lines that all share."""

from collections.abc import Mapping
from dataclasses import dataclass

from slapref.core import observations as seen


@dataclass(frozen=True)
class Verb:
    """A timed line of a table script."""

    kind: type[seen.Observation]
    needs: tuple[str, ...] = ()  # the fields that the words after it fill
    may_have: tuple[str, ...] = ()
    corrects: bool = False  # the page may send it
    variant: tuple[str, str, bool] | None = None  # another word, and the flag that it sets

    @property
    def word(self) -> str:
        return self.variant[0] if self.variant else self.kind.verb


@dataclass(frozen=True)
class Phrase:
    """How a call is put. `notation/words.py` fills in the braces."""

    sentence: str
    headline: str = ""
    why: str = ""
    aloud: str = ""  # only the voice adds it
    by_pad: str = ""  # how to answer, where pads may
    unnamed: str = ""  # the sentence, if the call names nobody
    only_with: str = ""  # without this house rule, it is stored and printed but not announced
    quiet: bool = False  # it is shown, but the players need not hear it


# By kind, or by kind and reason; and by name for what is no call.
Phrases = Mapping[str | tuple[str, str], Phrase]

ECHO = ("echo", "echo", True)
VERBS = (
    Verb(seen.Shout),
    Verb(seen.Wait),
    Verb(seen.Named, ("card",), corrects=True),
    Verb(seen.Undo, corrects=True),
    Verb(seen.Count, ("player", "cards"), corrects=True),
    Verb(seen.Recount, corrects=True),
    Verb(seen.Give, ("player", "to", "cards"), corrects=True),
    Verb(seen.Dismiss, corrects=True),
    Verb(seen.Pause, corrects=True),
    Verb(seen.Resume, corrects=True),
    Verb(seen.End, corrects=True),
    Verb(seen.TieWindows),
    Verb(seen.Fault, ("trouble",), ("player",)),
    Verb(seen.Timeout, ("source",)),
    Verb(seen.Back, ("source",)),
)


def stop(question: str, by_pad: str = "Slap twice to take it, or play on.") -> Phrase:
    """A question about who gets the pile."""
    return Phrase(f"Stop! {question}", "Stop!", by_pad=by_pad)


def cards_text(cards: int) -> str:
    return "1 card" if cards == 1 else f"{cards} cards"
