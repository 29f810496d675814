"""Stored matches as the page shows them: the list, a summary, and the photo finish of a call."""

import json
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import median

from slapref.core.calls import FILMED, Kind
from slapref.core.clock import MS, SECOND, MatchTime
from slapref.core.errors import BadInputError
from slapref.core.log import logged
from slapref.core.observations import Flip, Pad, Play, Seat, Slap, TieWindows, Wait
from slapref.notation import words
from slapref.notation.script import Script, parse_script
from slapref.notation.words import CallFields, CallView, EarlierCall
from slapref.rules.race import tie_window
from slapref.storage import journal
from slapref.storage.journal import StoredMatch

LISTED = 50
IN_THE_AIR = 400 * MS


@dataclass(frozen=True)
class Heading:
    number: int
    started: str
    deck: str
    names: tuple[str, ...]
    pads: list[Pad]
    winner: str | None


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
    last = json.loads(next(reversed(stored.bodies("state")), "{}"))
    return Heading(
        stored.number, stored.started, stored.table.get("deck", "standard"),
        stored.with_newcomers.players, stored.pads, last.get("winner"),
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
    for seen in script.observations:
        if isinstance(seen, Slap) and -lead_up <= seen.t - t <= SECOND:
            firsts.setdefault(seen.player, seen)
    return [
        SlapNear(seat, slap.t, round((slap.t - t) / MS, 2), deal.head_start(seat) / MS)
        for seat, slap in firsts.items()
    ]


def best_two(script: Script, slaps: list[SlapNear]) -> Iterator[Slap]:
    """The best two of a race's slaps, each with the tie windows that held for it."""
    for slap in sorted(slaps, key=lambda slap: slap.ms - slap.head_start_ms)[:2]:
        earlier = [o for o in script.observations if isinstance(o, TieWindows) and o.t <= slap.t]
        yield Slap(slap.t, slap.seat, tie_windows=earlier[-1].windows if earlier else ())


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


def summary(stored: StoredMatch) -> Summary:
    script, calls = parse_script(stored.lines, stored.path), calls_of(stored)
    deal = stored.with_newcomers
    races, at_fault = races_in(calls), (Kind.SLIP_SLAP, Kind.ILLEGAL)
    faults = [call["player"] for call in standing(calls) if call["call"] in at_fault]
    races += [call for call in calls if call["call"] == Kind.FIRST]
    times: list[list[float]] = [[] for _ in deal.players]
    for race in (race for race in races if "after_ms" in race):
        for slap in slaps_near(script, race):
            times[slap.seat].append(race["after_ms"] + slap.ms)
    players = [
        PlayerSummary(
            sum(race["player"] == name for race in races), faults.count(name),
            min(own, default=None), median(own) if own else None,
        )
        for name, own in zip(deal.players, times, strict=True)
    ]  # fmt: skip
    return Summary(
        heading(stored), players, deal.game.counts_cards,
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
    return PhotoFinish(
        heading(stored), words.call_view(found[-1], deal), slaps,
        [slap.seat for slap in slaps if beat_own_card(script, slap)],
        tie_window(deal, *best_two(script, slaps)) / MS, frames,
    )  # fmt: skip
