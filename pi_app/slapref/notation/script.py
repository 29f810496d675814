"""Table scripts: what happened at a table, in a form that a person can type."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property, reduce
from pathlib import Path

from slapref.core import observations as seen
from slapref.core.clock import MS, NUMBER, SECOND, MatchTime, format_time, parse_time
from slapref.core.errors import BadInputError, unknown
from slapref.core.files import located, read_lines
from slapref.core.names import folded
from slapref.core.observations import Observation
from slapref.notation.quoting import Quoted
from slapref.notation.quoting import quoted as quoted
from slapref.notation.quoting import words_of as words_of
from slapref.notation.words import phrase_for
from slapref.rules.deal import checked, even_deal, seated, with_head_starts
from slapref.rules.game import Deal
from slapref.rules.games import GAMES, USUAL, game_of_script
from slapref.rules.settings import Settings, house_rules, with_house_rules
from slapref.rules.vocabulary import Verb

MAX_CARDS = 1_000
SEATS = ("player", "to")
CHOICES = {"source": (seen.CAMERA, seen.PADS), "trouble": tuple(map(str, seen.Trouble))}
MAY_BE_UNREAD = ("flip", "leftover", "play", "maybe")
NOTHING = "nothing"
DASHES = ("-", "\u2013", "\u2014")


VERBS = {verb.word for game in GAMES.values() for verb in game.verbs}
VERSION = 1
MAX_LINES = 200_000
HEADERS = ("version", "game", "players", "hands", "pile", "set", "head_start")
GAME_LINE = re.compile(r"[^\w#]*game\W+\w+\W*(#|$)", re.I)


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
    if name == "tie-windows":
        return seen.TieWindows(t, parse_windows(rest, deal))
    if name == "recount":
        return parse_recount(t, rest, deal)
    if name == "join" and len(rest) == 1:
        return parse_join(t, rest[0], deal)
    if name == "flip" and len(rest) > 2 and rest[-2].casefold() == "or":
        return parse_unsure_flip(words, deal)
    verb = verbs[name]
    fields = verb.needs + verb.may_have
    if not len(verb.needs) <= len(rest) <= len(fields):
        form = [*(f.upper() for f in verb.needs), *(f"[{f.upper()}]" for f in verb.may_have)]
        if name == "flip":
            form.append("[or RIVAL]")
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


def parse_unsure_flip(words: list[str], deal: Deal) -> seen.Flip:
    """Read a flip that ends in `or RIVAL`. No sure flip has as many words."""
    if len(words) > len(("TIME", "flip", "CARD", "NAME", "or", "RIVAL")):
        raise BadInputError("a flip has one rival. Write it as: TIME flip CARD [NAME] or RIVAL")
    flip, rival = parse_observation(words[:-2], deal), words[-1]
    assert isinstance(flip, seen.Flip)
    if rival == "?":
        raise BadInputError("? is no rival. Name a card, or write: or nothing")
    if rival in DASHES or (rival.casefold() == NOTHING and not isinstance(rival, Quoted)):
        return replace(flip, rival=seen.NO_CARD)
    return replace(flip, rival=deal.game.deck.spelling(rival))


def parse_spit(words: list[str], deal: Deal) -> tuple[str | None, ...]:
    if len(words) != len(deal.players):
        raise BadInputError(
            f"spit needs a card for each of the {len(deal.players)} piles. Write - for none."
        )
    marks = {"?": None} | dict.fromkeys(DASHES, seen.NO_CARD)
    return tuple(marks[word] if word in marks else deal.game.deck.spelling(word) for word in words)


def parse_windows(words: list[str], deal: Deal) -> tuple[int, ...]:
    windows = tuple(parse_time(word, MS) for word in words)
    if len(windows) > len(deal.players) or max(windows, default=0) > SECOND:
        raise BadInputError(
            "tie-windows takes at most one time for each player. Give milliseconds, up to 1000."
        )
    return windows


def parse_recount(t: MatchTime, words: list[str], deal: Deal) -> seen.Recount:
    hands = len(deal.players)
    piles = hands if deal.game.pile_each else 1
    if len(words) not in (hands, hands + piles):
        then = "one for each pile" if piles > 1 else "one for the pile"
        raise BadInputError(
            f"recount has {len(words)} counts for {hands} players. "
            f"Give one for each hand and then, if you like, {then}."
        )
    counts = tuple(map(parse_count, words))
    return seen.Recount(t, counts[:hands], counts[hands:])


def parse_join(t: MatchTime, name: str, deal: Deal) -> seen.Join:
    for seat, player in zip(deal.seats, deal.players, strict=True):
        if player.casefold() == name.casefold():
            return seen.Join(t, seat, player)
    if len(deal.players) == deal.game.players[-1]:
        raise BadInputError(
            f"all {len(deal.players)} seats are taken. Join under the name of one who has left."
        )
    return seen.Join(t, seen.Seat(len(deal.players)), checked([str(name)])[0])


def parse_word(field: str, word: str, deal: Deal, may_be_unknown: bool) -> str | int | None:
    if word == "?" and may_be_unknown and field != "pile":
        return None
    if word == "?" and field == "card":
        raise BadInputError("? names nothing here. Say which card it was, such as: card bacon")
    if field == "card":
        return deal.game.deck.spelling(word)
    if field == "called":
        return parse_time(word)
    if field in ("cards", "depth"):
        return parse_count(word, least=int(field == "depth"))
    piles = [str(number + 1) for number in range(len(deal.players))]
    known = deal.players if field in SEATS else CHOICES.get(field, piles)
    for spelt in (str.casefold, folded):  # two players' names may differ only by an apostrophe
        for place, name in enumerate(known):
            if spelt(name) == spelt(word):
                return name if field in CHOICES else place
    raise unknown("player" if field in SEATS else field, word, known)


def line_for(observation: Observation, deal: Deal) -> str:
    verb, words = verb_of(observation, deal), [format_time(observation.t)]
    words.append(verb.word)
    if isinstance(observation, seen.Spit):
        words += map(quoted, observation.cards)
    if isinstance(observation, seen.TieWindows):
        words += (format_time(window, MS) for window in observation.windows)
    if isinstance(observation, seen.Recount):
        words += map(str, observation.hands + observation.piles)
    for field in verb.needs + verb.may_have:
        value = getattr(observation, field)
        if value is None and field in verb.may_have:
            continue
        if value is not None and field in SEATS:
            value = deal.players[value]
        if field == "called":
            value = format_time(value)
        words.append(
            quoted(None if value is None else str(value + 1 if field == "pile" else value))
        )
    if isinstance(observation, seen.Flip) and (rival := observation.rival):
        words += ("or", {seen.NO_CARD: NOTHING, NOTHING: f'"{NOTHING}"'}.get(rival, quoted(rival)))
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


@dataclass(frozen=True)
class Script:
    deal: Deal
    observations: list[Observation]

    @cached_property
    def with_newcomers(self) -> Deal:
        """The deal, with a seat for everyone who joined later."""
        return reduce(Deal.after, self.observations, self.deal)


def read_script(path: Path) -> Script:
    return parse_script(read_lines(path), path, typed=True)


def parse_script(lines: list[str], origin: Path | str, typed: bool = False) -> Script:
    """Read a script. If a person may have `typed` it, a misspelt Thief or Muncher is refused."""
    if len(lines) > MAX_LINES:
        raise BadInputError(f"{origin}: the limit is {MAX_LINES:,} lines. Give one match.")
    headers: list[tuple[int, str, list[str]]] = []
    timed: list[tuple[int, list[str]]] = []
    for number, words in without_title(lines, origin):
        first = words[0].casefold().rstrip(":")
        with located(origin, number):
            if first in HEADERS and timed:
                raise BadInputError(f"{first} comes after play began. Move it above the times.")
            if first in HEADERS:
                headers.append((number, first, [str(word) for word in words[1:]]))
            elif first in VERBS:
                raise BadInputError(f"{first} has no time. Start the line with one, such as 2.5.")
            elif first[:1].isalpha() and not timed:
                raise unknown("header", first, HEADERS)
            else:
                timed.append((number, words))
    deal = parse_deal(headers, origin)
    script = Script(deal, parse_timed(timed, deal, origin))
    if typed and not is_exported(headers):  # an export's cards must keep the roles that they had
        for number, cards in cards_named(headers, timed, script.with_newcomers):
            with located(origin, number):
                check_roles(cards, deal)
    return script


def is_exported(headers: list[tuple[int, str, list[str]]]) -> bool:
    """Whether a header spells out every setting on one line, as only slapref does."""
    every = {rule.partition("=")[0] for rule in house_rules(Settings())}
    lines = (words for _, header, words in headers if header == "set")
    return any(every <= {word.partition("=")[0] for word in words} for words in lines)


def cards_named(
    headers: list[tuple[int, str, list[str]]], timed: list[tuple[int, list[str]]], deal: Deal
) -> Iterator[tuple[int, Sequence[str | None]]]:
    """Yield the cards on each line of a script that has been read."""
    yield from ((number, words) for number, header, words in headers if header == "pile")
    for number, words in timed:
        if words[1].casefold() != "recount":  # which needs the seats as they then were
            observation = parse_observation(words, deal)
            yield number, [getattr(observation, field, None) for field in ("card", "rival")]


def check_roles(cards: Sequence[str | None], deal: Deal) -> None:
    for card in filter(None, cards):
        if (meant := deal.game.deck.meant(card)).casefold() != card.casefold():
            raise BadInputError(f"{card!r} would be a food. Did you mean {quoted(meant)}?")


def parse_timed(
    lines: Iterable[tuple[int, list[str]]], deal: Deal, origin: Path | str
) -> list[Observation]:
    """Read the words of numbered lines, and return them in time order."""
    observations, joined_at = [], 0
    for number, words in lines:
        with located(origin, number):
            observation = parse_observation(words, deal)
            if observation.t < joined_at:
                raise BadInputError("this is earlier than the join above it. Move it above that.")
            if (larger := deal.after(observation)) is not deal:
                deal, joined_at = larger, observation.t
            observations.append(observation)
    return sorted(observations, key=lambda observation: observation.t)


def without_title(lines: list[str], origin: Path | str) -> Iterator[tuple[int, list[str]]]:
    """Yield the lines that have words, but for any title above the `game` line."""
    opens = (n for n, line in enumerate(lines, 1) if GAME_LINE.match(line))
    game_line, mistyped = next(opens, 0), list[str]()
    for number, line in enumerate(lines, 1):
        with located(origin, number):
            words = [word for word in words_of(line, in_title=number < game_line) if word]
        if not words:
            continue
        first = words[0].casefold().rstrip(":")
        timed = NUMBER.fullmatch(first) and len(words) > 1 and words[1].casefold() in VERBS
        if number >= game_line or timed or first in HEADERS[:1] + HEADERS[2:]:
            if number >= game_line and mistyped:
                raise BadInputError(
                    f"{origin}, {'; '.join(mistyped[:5])}. Mend that, or start a title with #."
                )
            if number < game_line:
                with located(origin, number):
                    words_of(line)  # it is no title, so its quotes must pair
            yield number, words
        elif len(mistyped) < 5 and (like := resembled(words)):
            mistyped.append(f"line {number}: {line.strip()[:40]!r} looks like a mistyped {like}")


def resembled(words: list[str]) -> str | None:
    """Return the header or action that a line in a title's place may have been meant for."""
    words = [word.casefold().rstrip(":")[:40] for word in words]
    if re.match(r"(\w+ )?[a-z_]+ ?= ?\w", " ".join(words[:4])):
        return "set"
    for start in (words[0], "_".join(words[:2])) if len(words) > 1 else ():
        if near := get_close_matches(start, ("hands", "pile", "head_start"), 1, 0.8):
            return near[0]
    if len(words) > 1 and re.match(r"[-+.]?\d", words[0]) and words[1] not in GAMES:
        return next(iter(get_close_matches(words[1], VERBS, 1, 0.75)), None)
    return "flip" if words[0] == "flip" else None


def parse_deal(headers: list[tuple[int, str, list[str]]], origin: Path | str) -> Deal:
    settings, given = Settings(), {}
    for number, header, words in headers:
        with located(origin, number):
            if header == "set":
                settings = with_house_rules(
                    settings, re.sub(r" ?= ?", "=", " ".join(words)).split()
                )
            elif header in given:
                raise BadInputError(f"this is a second {header} line. Keep one.")
            elif header == "version" and words != [str(VERSION)]:
                raise BadInputError(f"only version {VERSION} is known here. Upgrade slapref.")
            given[header] = (number, words)
    if "players" not in given:
        raise BadInputError(f"{origin}: no players are named. Add a line: players Ana Ben")

    number, words = given.get("game", (0, [USUAL.name]))
    with located(origin, number):
        game = game_of_script(" ".join(words))
    number, words = given["players"]
    with located(origin, number):
        players = seated(game, words)
    number, words = given.get("pile", (0, []))
    with located(origin, number):
        if words and game.pile_each:
            raise BadInputError(f"{game.name} starts with no pile. Leave this line out.")
        if len(words) > MAX_CARDS:
            raise BadInputError(f"the pile is too big. The limit is {MAX_CARDS:,} cards.")
        pile = tuple(None if word == "?" else game.deck.spelling(word) for word in words)
    with located(origin, given["set"][0] if "set" in given else None):
        deal = even_deal(game, players, settings, pile)
    if "head_start" in given:
        number, words = given["head_start"]
        with located(origin, number):
            deal = with_head_starts(deal, words)
    if "hands" not in given or not game.counts_cards:
        return deal
    number, words = given["hands"]
    with located(origin, number):
        return replace(deal, hands=parse_hands(words, len(players)), leftovers=pile)


def parse_hands(words: list[str], players: int) -> tuple[int, ...]:
    if len(words) != players:
        raise BadInputError(f"{len(words)} hands for {players} players. Give a count for each.")
    return tuple(map(parse_count, words))


def header_lines(deal: Deal) -> list[str]:
    lines = [
        f"version {VERSION}",
        f"game {deal.game.name}",
        f"players {' '.join(map(quoted, deal.players))}",
        *([f"hands {' '.join(map(str, deal.hands))}"] if deal.game.counts_cards else []),
        f"set {' '.join(house_rules(deal.settings))}",
    ]
    if any(deal.head_starts):
        lines.append(f"head_start {' '.join(format_time(t, MS) for t in deal.head_starts)}")
    if deal.leftovers:
        lines.append(f"pile {' '.join(map(quoted, deal.leftovers))}")
    return lines


def script_lines(deal: Deal, observations: Iterable[Observation]) -> list[str]:
    lines = header_lines(deal)
    for observation in observations:
        deal = deal.after(observation)
        lines.append(line_for(observation, deal))
    return lines
