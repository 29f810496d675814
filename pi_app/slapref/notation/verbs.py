"""The timed lines of a table script, to and from observations."""

import re
from collections.abc import Sequence

from slapref.core import observations as seen
from slapref.core.clock import MatchTime, format_time, parse_time
from slapref.core.errors import BadInputError, unknown
from slapref.core.observations import Observation
from slapref.notation.words import phrase_for
from slapref.rules.game import Deal
from slapref.rules.games import GAMES
from slapref.rules.vocabulary import Verb

MAX_CARDS = 1_000
SEATS = ("player", "to")
CHOICES = {"source": (seen.CAMERA, seen.PADS), "trouble": tuple(map(str, seen.Trouble))}
MAY_BE_UNREAD = ("flip", "leftover", "play", "maybe")


VERBS = {verb.word for game in GAMES.values() for verb in game.verbs}


def parse_count(word: str, least: int = 0) -> int:
    if not re.fullmatch(r"[0-9]{1,4}", word) or not least <= int(word) <= MAX_CARDS:
        raise BadInputError(f"{word[:40]!r} is no count. Give {least} to {MAX_CARDS} cards.")
    return int(word)


def parse_observation(words: list[str], deal: Deal) -> Observation:
    t, verbs = MatchTime(parse_time(words[0])), deal.game.verb_named
    if len(words) < 2:
        raise BadInputError("a time with nothing after it. Say what happened, such as: slap Ana")
    name, rest = words[1].casefold(), words[2:]
    if name in VERBS and name not in verbs:
        mend = phrase_for(deal.game, "other verb").sentence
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
    if verb.variant:
        values[verb.variant[1]] = verb.variant[2]
    return verb.kind(t, **values)


def parse_spit(words: list[str], deal: Deal) -> tuple[str | None, ...]:
    if len(words) != len(deal.players):
        raise BadInputError(
            f"spit needs a card for each of the {len(deal.players)} piles. Write - for none."
        )
    marks = {"?": None} | dict.fromkeys("-\u2013\u2014", seen.NO_CARD)
    return tuple(marks[word] if word in marks else deal.game.deck.spelling(word) for word in words)


def parse_word(field: str, word: str, deal: Deal, may_be_unknown: bool) -> str | int | None:
    if word == "?" and may_be_unknown and field != "pile":
        return None
    if word == "?" and field == "card":
        raise BadInputError("? names nothing here. Say which card it was, such as: card bacon")
    if field == "card":
        return deal.game.deck.spelling(word)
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
    verb, words = verb_of(observation, deal), [format_time(observation.t)]
    words.append(verb.word)
    if isinstance(observation, seen.Spit):
        words += map(quoted, observation.cards)
    for field in verb.needs + verb.may_have:
        value = getattr(observation, field)
        if value is None and field in verb.may_have:
            continue
        if value is not None and field in SEATS:
            value = deal.players[value]
        words.append(
            quoted(None if value is None else str(value + 1 if field == "pile" else value))
        )
    return " ".join(words)


def verb_of(observation: Observation, deal: Deal) -> Verb:
    usual = deal.game.verb_named[observation.verb]
    for verb in deal.game.verbs:
        if verb.variant and verb.kind is usual.kind:
            return verb if getattr(observation, verb.variant[1]) == verb.variant[2] else usual
    return usual


def parse_correction(words: Sequence[str], deal: Deal) -> Observation:
    """Read a correction that the page sent, which is a line with no time."""
    corrections = [verb.word for verb in deal.game.verbs if verb.corrects]
    if words[0] not in corrections:
        raise unknown("correction", words[0], corrections)
    return parse_observation(["0", *words], deal)
