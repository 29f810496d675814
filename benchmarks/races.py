"""Simulated races between two recorded drum hits, judged by the real filter and rules.

Each race takes two hits on one pad, sets their onsets a known gap apart, turns them into edges
with a threshold, and adds an error in the gap that stamps.py measured for a gap like it.
"""

import argparse
import json
import math
import sys
from bisect import bisect
from collections import Counter
from pathlib import Path

import numpy as np

import piezo
from slapref.core.calls import Kind
from slapref.core.clock import MS, SECOND, DeviceTime, MatchTime
from slapref.core.observations import Flip, Hit, Pad, Seat, Slap
from slapref.devices.pads.edges import Edge, PadNews
from slapref.devices.pads.filter import SlapFilter
from slapref.rules.game import Deal
from slapref.rules.games import SLAMWICH
from slapref.rules.settings import Settings
from slapref.rules.turns import engine

THRESHOLD = 0.02  # of the recordings' full scale
ONSET = 0.05  # of a hit's own peak; a hard hit has begun by a quarter of the threshold
SEATS, LONGEST_MS = 6, 12
DEAL = Deal(SLAMWICH, tuple("ABCDEF"), Settings(), (9,) * SEATS)
RESULTS = ("right", "tied", "wrong")

Errors = list[tuple[int, int, int]]
Tally = Counter[tuple[int, str]]  # by the whole milliseconds of the gap


def pads_of_hits(folder: Path) -> list[list[list[int]]]:
    """For each recorded pad, each hit's edges, timed from its onset."""
    pads: dict[tuple[Path, int], list[list[int]]] = {}
    for hit in piezo.listed_hits(folder):
        if hit.height > THRESHOLD:
            signal = hit.signal[hit.peak - 80 : hit.peak + 480]
            level = min(ONSET * np.abs(signal).max(), THRESHOLD / 4)
            onset = piezo.rises(np.abs(signal), level)[0]
            edges = [t - onset for t in piezo.rises(signal, THRESHOLD)]
            pads.setdefault((hit.file, hit.channel), []).append(edges)
    return list(pads.values())


def run(races: int, pads: list[list[list[int]]], errors: Errors) -> tuple[Tally, Counter[int]]:
    rng, tally, wins = np.random.default_rng(1), Tally(), Counter[int]()
    by_order = [sorted(row[1:] for row in errors if row[0] == first) for first in (0, 1)]
    thief, _ = engine.step(engine.begin(DEAL), Flip(MatchTime(0), "thief"))
    for _ in range(races):
        hits, gap = pads[rng.integers(len(pads))], int(rng.integers(LONGEST_MS * MS))
        first, second = (int(seat) for seat in rng.choice(SEATS, 2, replace=False))
        alike = by_order[first > second]
        place = bisect(alike, gap, key=lambda row: row[0]) + int(rng.integers(-8, 8))
        error = alike[min(max(place, 0), len(alike) - 1)][1]
        edges = [
            Edge(DeviceTime(SECOND + start + t), Pad(seat))
            for seat, start in ((first, 0), (second, gap + error))
            for t in hits[rng.integers(len(hits))]
        ]
        state, calls = thief, []
        for hit in SlapFilter([True] * SEATS).hits(PadNews(sorted(edges), DeviceTime(2 * SECOND))):
            assert isinstance(hit, Hit)
            state, made = engine.step(state, Slap(MatchTime(hit.t), Seat(hit.pad), echo=hit.echo))
            calls += made
        call = (calls + engine.finish(state)[1])[0]
        result = "tied" if call.kind == Kind.TIE else "right" if call.player == first else "wrong"
        tally[gap // MS, result] += 1
        wins.update([] if call.player is None else [call.player])
    return tally, wins


def shares(tally: Tally, gaps: range) -> list[float]:
    counts = [sum(tally[gap, result] for gap in gaps) for result in RESULTS]
    return [100 * count / sum(counts) for count in counts]


def plot(tallies: dict[str, Tally], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((9, 3.2), layout="constrained")
    for axes, (name, tally) in zip(
        figure.subplots(1, 2, sharey=True), tallies.items(), strict=True
    ):
        rows = np.array([shares(tally, range(gap, gap + 1)) for gap in range(LONGEST_MS)])
        for n, colour in enumerate(("#3f8fc4", "#d9d9d9", "#b3261e")):
            floor, middles = rows[:, :n].sum(axis=1), np.arange(LONGEST_MS) + 0.5
            axes.bar(middles, rows[:, n], 0.9, floor, color=colour, label=RESULTS[n])
        axes.set(title=name, xlabel="true gap (ms)", xlim=(0, LONGEST_MS), ylim=(0, 100))
    figure.axes[0].set_ylabel("calls (%)")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right center")
    figure.savefig(path, dpi=90)


def is_fair(tally: Tally, wins: Counter[int]) -> bool:
    for gaps in (range(3), range(3, 5), range(5, LONGEST_MS)):
        found = zip(shares(tally, gaps), RESULTS, strict=True)
        print(f"  {gaps.start} to {gaps.stop} ms:", *(f"{n:.3f}% {result}" for n, result in found))
    even, counts = wins.total() / SEATS, [wins[seat] for seat in range(SEATS)]
    sigmas = max(abs(count - even) for count in counts) / math.sqrt(even * (1 - 1 / SEATS))
    print(f"  wins by seat: {counts}, at most {sigmas:.1f} standard deviations from even")
    return sigmas < 3 and not shares(tally, range(5, LONGEST_MS))[2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, help="the folder with hits.csv")
    parser.add_argument("stamps", type=Path, help="the file that stamps.py wrote")
    parser.add_argument("--races", type=int, default=100_000)
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    pads, tallies, fair = pads_of_hits(options.recordings), {}, {}
    apart = [abs(a[0] - b[0]) / MS for hits in pads for a in hits for b in hits]
    print("pad physics, gap error in ms at 50%, 95%, 100%:", np.percentile(apart, [50, 95, 100]))
    for name, errors in json.loads(options.stamps.read_text()).items():
        print(name)
        tallies[name], wins = run(options.races, pads, errors)
        fair[name] = is_fair(tallies[name], wins)
    if options.plot:
        plot(tallies, options.plot)
    if not fair["slapref"]:
        sys.exit("A call was wrong at 5 ms or more, or a seat was favoured.")


if __name__ == "__main__":
    main()
