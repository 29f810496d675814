"""Scores the installed command on labelled recordings: flips, pick-ups and whole games.

A recording with pad edges is refereed by `play`, from its first frame to its last with nobody to
put it right. Any other is given to `watch`. It fails if anything is missed, false or misread, or
if a game is not wholly right.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from recordings import Event, Recording, TrueGame, recordings_in
from slapref.core import observations as seen
from slapref.core.clock import SECOND
from slapref.notation.script import parse_script

WITHIN = {"flip": 0.75, "clear": 1.5}  # seconds; labels of real footage are good to about 0.5
STRIP = np.linspace(-1.2, 0.6, 10)  # seconds from a miss
TILE = 300
HARMLESS = ("flip right", "flip unknown", "clear right")


@dataclass(frozen=True)
class Result:
    t: float
    verdict: str
    detail: str = ""


def slapref(*arguments: object) -> list[str]:
    command = [sys.executable, "-m", "slapref", *map(str, arguments)]
    return subprocess.check_output(command, text=True).splitlines()


def options_for(recording: Recording) -> list[str]:
    deck = recording.deck
    if isinstance(deck, Path):
        slapref("deck", "teach", "scored", deck)
        deck = "scored"
    pile = ["--pile", ",".join(map(str, recording.pile))] if recording.pile else []
    return ["--deck", deck, *pile]


def with_names(events: list[Event]) -> list[Event]:
    """Give each unread flip the name that followed it."""
    named: list[Event] = []
    for event in events:
        if event.kind in WITHIN:
            named.append(event)
        elif event.kind == "card" and named:
            named[-1] = replace(named[-1], card=event.card)
    return named


def watched(recording: Recording) -> list[Event]:
    lines = map(json.loads, slapref("watch", recording.video, *options_for(recording)))
    return with_names([Event(line["t"], line["event"], line.get("card")) for line in lines])


def refereed(recording: Recording, game: TrueGame) -> tuple[list[Event], list[dict[str, Any]]]:
    """Return what the referee saw, and the lines that it printed."""
    table = ["--camera", recording.video, "--pads", game.pads, *options_for(recording)]
    players = ",".join(game.players)
    lines = slapref(
        "play", "--headless", "--json", "--game", game.name, "--players", players, *table
    )
    events = [
        Event(
            o.t / SECOND,
            "flip" if isinstance(o, seen.Leftover) else o.verb,
            getattr(o, "card", None),
        )
        for o in parse_script(slapref("export", "last"), recording.name).observations
    ]
    return with_names(events), [json.loads(line) for line in lines]


def compared(recording: Recording, events: list[Event]) -> Iterator[Result]:
    """Pair true events with seen ones, those that agree on the card first, then the nearest."""
    start, end = recording.span
    kinds = WITHIN if recording.has_clears else ("flip",)
    truths = list(recording.events)
    events = [event for event in events if start <= event.t <= end and event.kind in kinds]
    pairs = [
        (true, event)
        for true in truths
        for event in events
        if true.kind == event.kind and abs(true.t - event.t) <= WITHIN[true.kind]
    ]
    for true, event in sorted(pairs, key=lambda p: (not is_same(*p), abs(p[0].t - p[1].t))):
        if true in truths and event in events:
            truths.remove(true)
            events.remove(event)
            verdict = "right" if is_same(true, event) else "misread" if event.card else "unknown"
            yield Result(true.t, f"{true.kind} {verdict}", f"{true.card} as {event.card}")
    yield from (Result(true.t, f"{true.kind} missed", true.card or "") for true in truths)
    yield from (Result(event.t, f"{event.kind} false", event.card or "") for event in events)


def is_same(true: Event, event: Event) -> bool:
    return str(true.card).casefold() == str(event.card).casefold()


def judged(game: TrueGame, lines: list[dict[str, Any]]) -> Counter[str]:
    """Count a game's questions and time-outs, and whether every call and the hands were right."""
    made = Counter(line["call"] for line in lines)
    calls = [line for line in lines if line["call"] in ("pile", "slip-slap")]
    pairs = [*zip(game.calls, calls, strict=False), (game.state, lines[-1])]
    alike = all(true.items() <= line.items() for true, line in pairs)
    right = alike and len(calls) == len(game.calls) and not made["out-of-turn"]
    counts = {"questions": made["ask"], "time-outs": made["timeout"]}
    return Counter({"games": 1, "games right": int(right), **counts})


def write_strip(recording: Recording, miss: Result, folder: Path) -> None:
    video, tiles = cv2.VideoCapture(str(recording.video)), []
    x, y, width, height = recording.pile or (0, 0, 9999, 9999)
    for t in np.maximum(0, miss.t + STRIP):
        video.set(cv2.CAP_PROP_POS_MSEC, t * 1000)
        read, picture = video.read()
        if read:
            picture = picture[y : y + height, x : x + width]
            tile = cv2.resize(picture, (TILE, TILE * picture.shape[0] // picture.shape[1]))
            tiles.append(cv2.putText(tile, f"{t:.1f}", (4, 18), 0, 0.6, (0, 255, 255), 2))
    name = f"{recording.name} {miss.t:06.2f} {miss.verdict}.png".replace(" ", "-")
    cv2.imwrite(str(folder / name), np.hstack(tiles))


def score(recording: Recording, strips: Path) -> Counter[str]:
    if recording.game:
        events, lines = refereed(recording, recording.game)
        counts = judged(recording.game, lines)
    else:
        events, counts = watched(recording), Counter()
    for result in sorted(compared(recording, events), key=lambda result: result.t):
        counts[result.verdict] += 1
        if not result.verdict.endswith("right"):
            during = [what for start, end, what in recording.doings if start <= result.t <= end]
            print(f"  {recording.name} at {result.t:.2f}: {result.verdict}", result.detail, *during)
            write_strip(recording, result, strips)
    return counts


def summary(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count}" for name, count in sorted(counts.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--teach", type=Path, required=True, help="for games that name no deck")
    parser.add_argument("--strips", type=Path, default=Path("build/misses"))
    options = parser.parse_args()
    options.strips.mkdir(parents=True, exist_ok=True)
    failed = False
    with tempfile.TemporaryDirectory() as os.environ["SLAPREF_HOME"]:
        for folder in options.folders:
            total = Counter[str]()
            for recording in recordings_in(folder, options.teach):
                total.update(counts := score(recording, options.strips))
                print(f"{recording.name}: {summary(counts)}", flush=True)
            print(f"== {folder}: {summary(total)}", flush=True)
            faults = [n for n in +total if n.startswith(tuple(WITHIN)) and n not in HARMLESS]
            failed |= not total or bool(faults) or total["games right"] < total["games"]
    sys.exit(failed)


if __name__ == "__main__":
    main()
