"""Asks the players to hit their pads, and measures what the pads make of it."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations, islice
from statistics import median

from slapref.core.clock import MS, SECOND
from slapref.core.errors import BadInputError
from slapref.devices.pads.bench import LONGEST, OVER, Bench, Blow
from slapref.devices.pads.calibration import MeasuredPad

SLAPS, STRIKES = 5, 20
PATIENCE = 30 * SECOND
THUMPING = 6 * SECOND
MOST_BIAS_MS = 1
WIDEST_TIE_MS = 50

Say = Callable[[str], None]


def next_blows(bench: Bench, patience: int, most: int) -> list[Blow]:
    blows = list(islice(bench.blows(patience), most))
    for blow in blows:
        for pad in blow.firsts:
            if blow.ringing(pad) > LONGEST - OVER:
                raise BadInputError(f"pad {pad + 1} keeps firing. Check its wires, and --pins.")
    return blows


def take_seat(bench: Bench, player: str, taken: Sequence[MeasuredPad], say: Say) -> MeasuredPad:
    say(f"{player}, slap your pad hard, {SLAPS} times, slowly.")
    blows = next_blows(bench, PATIENCE, SLAPS)
    if len(blows) < SLAPS:
        raise BadInputError(
            f"{len(blows)} of {player}'s {SLAPS} slaps were felt. Check the wires, and --pins."
        )
    felt = Counter(pad for blow in blows for pad in blow.firsts)
    pulses = Counter[int](edge.pad for blow in blows for edge in blow.edges)
    # The pad that was hit rings most, even if a keener one fires sooner.
    own = max(felt, key=lambda pad: (felt[pad], pulses[pad]))
    for seat in taken:
        if seat.pad == own + 1:
            raise BadInputError(
                f"{player} fired {seat.player}'s pad. Give each a pad, on foam, and try again."
            )
    lags = []
    for blow in blows:
        others = {pad: t for pad, t in blow.firsts.items() if pad != own}
        if others and min(others.values()) <= blow.firsts.get(own, math.inf):
            raise BadInputError(
                f"pad {next(iter(others)) + 1} fired before {player}'s own, pad {own + 1}, so it "
                "could steal a pile. Put the pads on foam and further apart, and try again."
            )
        if others:
            lags.append(min(others.values()) - blow.firsts[own])
    ringing = max(blow.ringing(own) for blow in blows)
    soonest = in_ms(min(lags)) if lags else None
    return MeasuredPad(player, own + 1, in_ms(ringing), len(lags) / SLAPS, soonest)


def with_thumps(bench: Bench, seats: Sequence[MeasuredPad], say: Say) -> list[MeasuredPad]:
    say("Now thump the table a few times, beside the pads. Then wait.")
    felt = Counter(pad for blow in next_blows(bench, THUMPING, 30) for pad in blow.firsts)
    return [replace(seat, thumps=felt[seat.pad - 1]) for seat in seats]


def with_fairness(bench: Bench, first: MeasuredPad, seat: MeasuredPad, say: Say) -> MeasuredPad:
    """Measure a seat's bias and spread. The pads swap ends half way, to cancel a ruler's tilt."""
    asks = (
        f"Lay a ruler across {first.player}'s pad and {seat.player}'s, and tap its middle",
        "Swap the two pads over, and tap another",
    )
    halves = []
    for ask in asks:
        say(f"{ask} {STRIKES // 2} times.")
        halves.append(gaps(bench, first, seat))
    bias = (median(halves[0]) + median(halves[1])) / 2
    errors = sorted(abs(gap - median(half)) for half in halves for gap in half)
    spread = errors[math.ceil(0.95 * len(errors)) - 1]
    return replace(seat, bias_ms=in_ms(bias), spread_ms=in_ms(spread))


def gaps(bench: Bench, first: MeasuredPad, seat: MeasuredPad) -> list[int]:
    found, one, other = [], first.pad - 1, seat.pad - 1
    for blow in islice(bench.blows(PATIENCE), 2 * STRIKES):
        if one in blow.firsts and other in blow.firsts:
            found.append(blow.firsts[other] - blow.firsts[one])
        if len(found) == STRIKES // 2:
            return found
    raise BadInputError(
        f"{first.player}'s pad and {seat.player}'s fired together only {len(found)} times. "
        "Tap harder, with the ruler resting on both, and try again."
    )


def tie_window(seats: Sequence[MeasuredPad], least_ms: float) -> float:
    """Return a window in which 95% of dead heats tie, for any two seats, in steps of 0.5 ms.

    It is never narrower than the device's default, since a ruler hits both pads equally hard.
    """
    widest = max(
        abs(one.bias_ms - other.bias_ms) + math.hypot(one.spread_ms, other.spread_ms)
        for one, other in combinations(seats, 2)
    )
    return max(least_ms, math.ceil(2 * widest) / 2)


def advice(seat: MeasuredPad, tie_ms: float) -> list[str]:
    troubles = {
        "fires when the table is thumped. Put it on thicker foam.": seat.thumps,
        "shakes another pad soon enough to tie. Put both on thicker foam.": (
            seat.crosstalk_ms is not None and seat.crosstalk_ms <= tie_ms
        ),
        "is not level with the first. Build them alike, with the discs the same way round.": (
            abs(seat.bias_ms) > MOST_BIAS_MS
        ),
    }
    return [f"{seat.player}'s pad {trouble}" for trouble, found in troubles.items() if found]


def in_ms(time: float) -> float:
    return round(time / MS, 3)
