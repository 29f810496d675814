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
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from recordings import Event, Recording, TrueGame, recordings_in
from slapref.core import observations as seen
from slapref.core.clock import SECOND
from slapref.devices.camera.frames import Frame
from slapref.notation.script import parse_script
from slapref.vision.track.watcher import cropped

WITHIN = {"flip": 0.75, "clear": 1.5}  # seconds; labels of real footage are good to about 0.5
STRIP = np.linspace(-1.2, 0.6, 10)  # seconds from a miss
TILE = 300
HARMLESS = ("flip right", "flip unknown", "clear right")

Film = Callable[[list[float]], Iterator[Frame]]  # gives the frames at some times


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
    script = parse_script(slapref("export", "last"), recording.name)
    return events_in(script.observations), [json.loads(line) for line in lines]


def events_in(observations: Iterable[seen.Observation]) -> list[Event]:
    verbs = ((o, "flip" if isinstance(o, seen.Leftover) else o.verb) for o in observations)
    return with_names([Event(o.t / SECOND, verb, getattr(o, "card", None)) for o, verb in verbs])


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
    out_of_turn = made["out-of-turn"] or any(line.get("reason") == "turn" for line in lines)
    right = alike and len(calls) == len(game.calls) and not out_of_turn
    counts = {"questions": made["ask"], "time-outs": made["timeout"], "healings": made["heal"]}
    counts["right winners"] = int(game.state.get("winner") == lines[-1].get("winner"))
    return Counter({"games": 1, "games right": int(right), **counts})


def filmed_at(recording: Recording, times: list[float]) -> Iterator[Frame]:
    video = cv2.VideoCapture(str(recording.video))
    for t in times:
        video.set(cv2.CAP_PROP_POS_MSEC, t * 1000)
        read, picture = video.read()
        if read:
            yield Frame(round(t * SECOND), picture)


def write_strip(recording: Recording, miss: Result, film: Film, folder: Path) -> None:
    tiles = []
    for frame in film(np.maximum(0, miss.t + STRIP).tolist()):
        picture, label = cropped(frame.picture, recording.pile), f"{frame.t / SECOND:.1f}"
        tile = cv2.resize(picture, (TILE, TILE * picture.shape[0] // picture.shape[1]))
        tiles.append(cv2.putText(tile, label, (4, 18), 0, 0.6, (0, 255, 255), 2))
    name = f"{recording.name} {miss.t:06.2f} {miss.verdict}.png".replace(" ", "-")
    folder.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(folder / name), np.hstack(tiles))


def counted(recording: Recording, events: list[Event], film: Film, strips: Path) -> Counter[str]:
    """Count the events by verdict. Print each miss, and write a strip of frames for it."""
    counts = Counter[str]()
    for result in sorted(compared(recording, events), key=lambda result: result.t):
        counts[result.verdict] += 1
        if not result.verdict.endswith("right"):
            during = [what for start, end, what in recording.doings if start <= result.t <= end]
            print(f"  {recording.name} at {result.t:.2f}: {result.verdict}", result.detail, *during)
            write_strip(recording, result, film, strips)
    return counts


def score(recording: Recording, strips: Path) -> Counter[str]:
    if recording.game:
        events, lines = refereed(recording, recording.game)
        counts = judged(recording.game, lines)
    else:
        events, counts = watched(recording), Counter()
    counts.update(counted(recording, events, partial(filmed_at, recording), strips))
    return counts


def summary(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count}" for name, count in sorted(counts.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--teach", type=Path, required=True, help="for games that name no deck")
    parser.add_argument("--strips", type=Path, default=Path("build/misses"))
    options = parser.parse_args()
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
