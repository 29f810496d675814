"""The timed lines of a table script, to and from observations."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from slapref.core import observations as seen
from slapref.core.clock import format_time, parse_time
from slapref.core.errors import BadInputError, unknown
from slapref.core.observations import Observation
from slapref.rules.deal import Deal
from slapref.rules.games import SLAM

MAX_CARDS = 1_000
SEATS = ("player", "to")
CHOICES = {"source": (seen.CAMERA, seen.PADS), "trouble": tuple(map(str, seen.Trouble))}
MAY_BE_UNREAD = ("flip", "leftover", "play", "maybe")


@dataclass(frozen=True)
class Verb:
    kind: Callable[..., Observation]
    needs: tuple[str, ...] = ()  # the fields that the words after it fill
    may_have: tuple[str, ...] = ()


EVERY_GAME = {
    "shout": Verb(seen.Shout),
    "wait": Verb(seen.Wait),
    "card": Verb(seen.Named, ("card",)),
    "undo": Verb(seen.Undo),
    "count": Verb(seen.Count, ("player", "cards")),
    "give": Verb(seen.Give, ("player", "to", "cards")),
    "dismiss": Verb(seen.Dismiss),
    "pause": Verb(seen.Pause),
    "resume": Verb(seen.Resume),
    "end": Verb(seen.End),
    "pad": Verb(seen.Fault, ("trouble",), ("player",)),
    "timeout": Verb(seen.Timeout, ("source",)),
    "back": Verb(seen.Back, ("source",)),
}
IN_TURNS = {
    "flip": Verb(seen.Flip, ("card",), ("player",)),
    "slap": Verb(seen.Slap, ("player",)),
    "echo": Verb(partial(seen.Slap, echo=True), ("player",)),
    "clear": Verb(seen.Clear),
    "award": Verb(seen.Award, ("player",)),
    "change": Verb(seen.Change, ("depth", "card")),
    "insert": Verb(seen.Insert, ("depth", "card")),
    "remove": Verb(seen.Remove, ("depth",)),
    "penalty": Verb(seen.Penalty, ("depth",)),
    "forgive": Verb(seen.Forgive, ("player",)),
    "turn": Verb(seen.Turn, ("player",)),
    "leftover": Verb(seen.Leftover, ("card",)),
} | EVERY_GAME
IN_SLAM = {
    "spit": Verb(seen.Spit),
    "play": Verb(seen.Play, ("player", "pile", "card")),
    "maybe": Verb(partial(seen.Play, sure=False), ("player", "pile", "card")),
    "stuck": Verb(seen.Stuck),
    "slap": Verb(seen.Slap, ("player",), ("pile",)),
    "echo": Verb(partial(seen.Slap, echo=True), ("player",), ("pile",)),
    "clear": Verb(seen.Clear, (), ("pile",)),
    "award": Verb(seen.Award, ("player",), ("pile",)),
    "take-back": Verb(seen.TakeBack, ("pile",)),
    "must-play": Verb(seen.MustPlay, ("player", "card")),
    "doubt": Verb(seen.Doubt),
    "out": Verb(seen.Out, ("player",)),
    "allow": Verb(seen.Allow, ("pile",)),
    "top": Verb(seen.Top, ("pile", "card")),
} | EVERY_GAME
VERBS = IN_TURNS.keys() | IN_SLAM.keys()


def verbs_of(deal: Deal) -> dict[str, Verb]:
    return IN_SLAM if deal.game is SLAM else IN_TURNS


def parse_count(word: str, least: int = 0) -> int:
    if not re.fullmatch(r"[0-9]{1,4}", word) or not least <= int(word) <= MAX_CARDS:
        raise BadInputError(f"{word[:40]!r} is no count. Give {least} to {MAX_CARDS} cards.")
    return int(word)


def parse_observation(words: list[str], deal: Deal) -> Observation:
    t, verbs = parse_time(words[0]), verbs_of(deal)
    if len(words) < 2:
        raise BadInputError("a time with nothing after it. Say what happened, such as: slap Ana")
    name, rest = words[1].casefold(), words[2:]
    if name in VERBS and name not in verbs:
        mend = "Write play NAME PILE CARD." if deal.game is SLAM else "Begin with: game slam"
        raise BadInputError(f"{deal.game.name} has no {name}. {mend}")
    if name not in verbs:
        raise unknown("action", name, verbs)
    if name == "spit":
        return seen.Spit(t, parse_spit(rest, deal))
    verb = verbs[name]
    fields = verb.needs + verb.may_have
    if not len(verb.needs) <= len(rest) <= len(fields):
        form = [*(f.upper() for f in verb.needs), *(f"[{f.upper()}]" for f in verb.may_have)]
        raise BadInputError(
            f"write it as: TIME {' '.join([name, *form])}. Put a name with spaces in quotes."
        )
    may_be_unknown = name in MAY_BE_UNREAD
    values = {
        field: parse_word(field, word, deal, may_be_unknown)
        for field, word in zip(fields, rest, strict=False)
    }
    return verb.kind(t, **values)


def parse_spit(words: list[str], deal: Deal) -> tuple[str | None, ...]:
    if len(words) != len(deal.players):
        raise BadInputError(
            f"spit needs a card for each of the {len(deal.players)} piles. Write - for none."
        )
    marks = {"?": None} | dict.fromkeys("-\u2013\u2014", seen.NO_CARD)
    return tuple(marks[word] if word in marks else deal.game.spelling(word) for word in words)


def parse_word(field: str, word: str, deal: Deal, may_be_unknown: bool) -> str | int | None:
    if word == "?" and may_be_unknown and field != "pile":
        return None
    if word == "?" and field == "card":
        raise BadInputError("? names nothing here. Say which card it was, such as: card bacon")
    if field == "card":
        return deal.game.spelling(word)
    if field in ("cards", "depth"):
        return parse_count(word, least=int(field == "depth"))
    piles = [str(number + 1) for number in range(len(deal.players))]
    known = deal.players if field in SEATS else CHOICES.get(field, piles)
    for place, name in enumerate(known):
        if name.casefold() == word.casefold():
            return name if field in CHOICES else place
    raise unknown("player" if field in SEATS else field, word, known)


def quoted(word: str | None) -> str:
    if word is None:
        return "?"
    return word if re.fullmatch(r"[\w.=-]+", word) else '"' + word.replace('"', '""') + '"'


def line_for(observation: Observation, deal: Deal) -> str:
    verbs, time = verbs_of(deal), format_time(observation.t)
    match observation:
        case seen.Spit(cards=cards):
            return " ".join([time, "spit", *map(quoted, cards)])
        case seen.Slap(echo=True):
            name = "echo"
        case seen.Play(sure=False):
            name = "maybe"
        case _:
            name = next(name for name, verb in verbs.items() if verb.kind is type(observation))
    words = [time, name]
    for field in verbs[name].needs + verbs[name].may_have:
        value = getattr(observation, field)
        if value is None:
            words += ["?"] * (field in verbs[name].needs)
        elif field in SEATS:
            words.append(quoted(deal.players[value]))
        else:
            words.append(quoted(str(value + 1 if field == "pile" else value)))
    return " ".join(words)
