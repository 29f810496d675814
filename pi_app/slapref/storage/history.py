"""Stored matches as the page shows them: the list, a summary, and the photo finish of a call."""

import json
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import attrgetter
from statistics import median
from typing import Literal

from slapref.core.calls import FILMED, Kind
from slapref.core.clock import MS, SECOND, MatchTime
from slapref.core.errors import BadInputError
from slapref.core.log import logged
from slapref.core.observations import Flip, Join, Pad, Play, Seat, Slap, TieWindows, Wait
from slapref.notation import margins, words
from slapref.notation.script import Script, parse_script
from slapref.notation.words import CallFields, CallView, EarlierCall
from slapref.rules.race import tie_window
from slapref.rules.state import State
from slapref.storage import journal
from slapref.storage.journal import StoredMatch

LISTED = 50
IN_THE_AIR = 400 * MS

Occasion = Literal["game", "coached", "demo", "recording"]
# By the flag in a match's `table` entry. The first that is set holds.
OCCASIONS: dict[str, Occasion] = {
    "simulated": "demo", "headless": "recording", "recorded": "recording", "coached": "coached",
}  # fmt: skip


@dataclass(frozen=True)
class Heading:
    number: int
    started: str
    deck: str
    names: tuple[str, ...]
    pads: list[Pad]
    winner: str | None
    game: str  # its title
    occasion: Occasion
    missing: str  # what its file has lost, if anything


@dataclass(frozen=True)
class Unreadable:
    number: int
    trouble: str


@dataclass(frozen=True)
class PlayerSummary:
    races: int
    faults: int
    best_ms: float | None
    usual_ms: float | None
    timed: int  # the slaps that those two come from
    biggest_pile: int


@dataclass(frozen=True)
class Summary:
    match: Heading
    players: list[PlayerSummary]
    counts_cards: bool
    faults: str  # what the game calls them
    hands: list[tuple[float, list[int]]]  # at each time
    calls: list[CallView]


@dataclass(frozen=True)
class SlapNear:
    seat: Seat
    t: MatchTime
    ms: float  # from the call
    head_start_ms: float


@dataclass(frozen=True)
class PhotoFinish:
    match: Heading
    call: CallView
    slaps: list[SlapNear]
    early: list[Seat]  # who slapped before their own card had landed
    tie_ms: float
    frames: list[int]  # by match time, in milliseconds


def calls_of(stored: StoredMatch) -> list[CallFields]:
    """The calls as they were made, each slapped pile with its margin, and any overruled marked."""
    calls: list[CallFields] = []
    for call in map(json.loads, stored.bodies("call")):
        if call["call"] != Kind.MARGIN:
            mark(calls, call.get("overrules", ()), overruled=True)
            mark(calls, call.get("restores", ()), overruled=False)
            calls.append(call)
        elif "margin_ms" in call:
            for pile in (each for each in calls[-8:] if each["t"] == call["t"]):
                if "after_ms" in pile:
                    pile["margin_ms"] = call["margin_ms"]
    return calls


def find(calls: list[CallFields], earlier: EarlierCall) -> CallFields | None:
    """The latest of the calls that another names."""
    wanted = earlier["t"], earlier["call"], earlier["player"]
    return next(
        (c for c in reversed(calls) if (c["t"], c["call"], c.get("player")) == wanted), None
    )


def mark(calls: list[CallFields], named: Iterable[EarlierCall], overruled: bool) -> None:
    for earlier in named:
        if call := find([c for c in calls if c.get("overruled", False) != overruled], earlier):
            call["overruled"] = overruled


def standing(calls: list[CallFields]) -> list[CallFields]:
    return [call for call in calls if not call.get("overruled")]


def races_in(calls: list[CallFields]) -> list[CallFields]:
    """The piles that were slapped for, each as its call stands. An arbiter may have moved it."""
    races: list[CallFields] = []
    for call in (call for call in calls if call["call"] == Kind.PILE):
        if "after_ms" in call or any(find(races, each) for each in call.get("overrules", ())):
            races.append(call)
    return standing(races)


def hands_over_time(stored: StoredMatch, calls: list[CallFields]) -> list[tuple[float, list[int]]]:
    """The hands after each call, but for those that were overruled."""
    deal, marked = stored.with_newcomers, iter(calls)
    points, t, overruled = [(0.0, [*deal.hands])], 0.0, False
    for kind, body in stored.entries:
        if kind == "call" and json.loads(body)["call"] != Kind.MARGIN:
            call = next(marked)
            t, overruled = max(t, call.get("t", t)), overruled or call.get("overruled", False)
        elif kind == "state":
            hands = json.loads(body)["hands"]
            if not overruled:
                points.append((t, [hands.get(name, 0) for name in deal.players]))
            overruled = False
    return points


def heading(stored: StoredMatch) -> Heading:
    last, table = json.loads(next(reversed(stored.bodies("state")), "{}")), stored.table
    return Heading(
        stored.number, stored.started, table.get("deck", "standard"),
        stored.with_newcomers.players, stored.pads, last.get("winner"), stored.deal.game.title,
        next((occasion for flag, occasion in OCCASIONS.items() if table.get(flag)), "game"),
        stored.missing,
    )  # fmt: skip


def listing(before: int | None = None) -> Iterator[Heading | Unreadable]:
    """Yield a page of matches, newest first, from those numbered below `before`."""
    older = [each for each in journal.stored_matches().items() if not before or each[0] < before]
    for number, path in reversed(older[-LISTED:]):
        try:
            stored = journal.read_match(path)
            yield heading(stored)
        except BadInputError as error:
            yield Unreadable(number, str(error))


def slaps_near(script: Script, call: CallFields) -> list[SlapNear]:
    """Each player's first slap at the call's card."""
    t, deal, firsts = round(call["t"] * SECOND), script.with_newcomers, dict[Seat, Slap]()
    lead_up = max(0, call.get("after_ms", 0) * MS) + deal.settings.lead
    first = bisect_left(script.observations, t - lead_up, key=attrgetter("t"))
    last = bisect_right(script.observations, t + SECOND, key=attrgetter("t"))
    for seen in script.observations[first:last]:
        if isinstance(seen, Slap):
            firsts.setdefault(seen.player, seen)
    return [
        SlapNear(seat, slap.t, round((slap.t - t) / MS, 2), deal.head_start(seat) / MS)
        for seat, slap in firsts.items()
    ]


def tie_window_of(script: Script, slaps: list[SlapNear]) -> int:
    """The gap within which the best two of a race's slaps would have tied."""
    best = [(s.t, s.seat) for s in sorted(slaps, key=lambda slap: slap.ms - slap.head_start_ms)[:2]]
    given = (
        seen
        for seen in script.observations
        if isinstance(seen, TieWindows)
        or (isinstance(seen, Slap) and (seen.t, seen.player) in best)
    )
    queue = reduce(State.given, given, script.deal.game.engine.begin(script.deal)).queue
    return tie_window(script.deal, *queue)


def beat_own_card(script: Script, slap: SlapNear) -> bool:
    """Whether a player slapped with a card of their own still on its way down."""
    landing = (seen for seen in script.observations if isinstance(seen, Flip | Play))
    card = next((seen for seen in landing if 0 < seen.t - slap.t <= IN_THE_AIR), None)
    if not card or card.player is not None:
        return bool(card and card.player == slap.seat)
    engine = script.deal.game.engine
    state = engine.begin(script.deal)
    for seen in [*(seen for seen in script.observations if seen.t < slap.t), Wait(slap.t)]:
        state, _ = engine.step(state, seen)
    return bool(state.table.on_turn == slap.seat)


def slaps_of(stored: StoredMatch) -> Script:
    """A match's slaps and newcomers. Parsing its cards too would take several times as long."""
    verbs = {verb.word for verb in stored.deal.game.verbs if verb.kind in (Slap, Join)}
    lines = [line for line in stored.bodies("seen") if verbs.intersection(line.split()[1:2])]
    return parse_script([*stored.header, *lines], stored.path)


def player_summaries(stored: StoredMatch, calls: list[CallFields]) -> list[PlayerSummary]:
    """How each seat did, by the calls that stand."""
    script = slaps_of(stored)
    names = script.with_newcomers.players
    races, at_fault = races_in(calls), (Kind.SLIP_SLAP, Kind.ILLEGAL)
    faults = [call["player"] for call in standing(calls) if call["call"] in at_fault]
    piles = [call for call in standing(calls) if call["call"] == Kind.PILE]
    races += [call for call in calls if call["call"] == Kind.FIRST]
    times: list[dict[int, float]] = [{} for _ in names]  # by slap: one race may give several piles
    for race in (race for race in races if "after_ms" in race):
        for slap in slaps_near(script, race):
            if (ms := race["after_ms"] + slap.ms) > 0:  # any sooner is no reaction to the card
                times[slap.seat][slap.t] = ms
    return [
        PlayerSummary(
            sum(race["player"] == name for race in races), faults.count(name),
            min(own.values(), default=None), median(own.values()) if own else None, len(own),
            max((pile.get("cards", 0) for pile in piles if pile["player"] == name), default=0),
        )
        for name, own in zip(names, times, strict=True)
    ]  # fmt: skip


def summary(stored: StoredMatch) -> Summary:
    deal, calls = stored.with_newcomers, calls_of(stored)
    return Summary(
        heading(stored), player_summaries(stored, calls), deal.game.counts_cards,
        words.phrase_for(deal.game, "faults").sentence,
        hands_over_time(stored, calls), [words.call_view(call, deal) for call in calls],
    )  # fmt: skip


def photo_finish(stored: StoredMatch, t: float) -> PhotoFinish:
    script, calls = parse_script(stored.lines, stored.path), calls_of(stored)
    found = [call for call in calls if call["call"] in FILMED and abs(call["t"] - t) < 1e-6]
    if not found:
        raise BadInputError("there is no such call. Choose one from the match's list.")
    # A slam comes before the piles that it shared out, and then a call that stands.
    found.sort(key=lambda call: ("after_ms" in call, not call.get("overruled")))
    deal, slaps, clip = (
        stored.with_newcomers,
        slaps_near(script, found[-1]),
        journal.clip_path(stored.path, t),
    )
    frames = []
    if clip.exists():
        with logged(OSError, zipfile.BadZipFile), zipfile.ZipFile(clip) as archive:
            frames = [int(name.removesuffix(".jpg")) for name in archive.namelist()]
    call = margins.with_margin(words.call_view(found[-1], deal), deal, script.observations)
    return PhotoFinish(
        heading(stored), call, slaps,
        [slap.seat for slap in slaps if beat_own_card(script, slap)],
        tie_window_of(script, slaps) / MS, frames,
    )  # fmt: skip
