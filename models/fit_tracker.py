"""Fits the weights by which the tracker tells a flip from anything else, and replaces its file.

It watches each labelled recording once, and keeps the evidence in `--work`. Delete that folder
after a change to what is measured.
"""

import argparse
import json
import pickle
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from flips import Scene
from recordings import Event, Recording, recordings_in
from slapref.core.clock import SECOND
from slapref.core.observations import Due
from slapref.devices.camera.frames import Frame
from slapref.devices.camera.opencv import VideoFile
from slapref.vision.decks import deck_file
from slapref.vision.decks.learning import NullReader
from slapref.vision.messages import Crop
from slapref.vision.read.reading import Reader
from slapref.vision.track.decoder import Decoder, PileEvent
from slapref.vision.track.evidence import Evidence, Sighting
from slapref.vision.track.watcher import Watcher
from slapref.vision.track.weighing import WEIGHTS, Features

EARLY, LATE = 1.3, 0.75  # seconds from its landing within which a flip is stamped
WON = 2.5  # seconds before a pile has gone from which it is taken to be won
TEACHING = 5  # one scene in so many is watched with no card known, as when a deck is taught
RIDGE = 0.01

Example = tuple[Features, bool]


@dataclass(frozen=True)
class Watched:
    truth: list[Event]
    evidence: list[tuple[int, list[Evidence]]]  # each frame's


class EvidenceLog(Decoder):
    def __init__(self) -> None:
        super().__init__()
        self.frames: list[tuple[int, list[Evidence]]] = []

    def decide(self, now: int, evidence: list[Evidence]) -> list[PileEvent]:
        self.frames.append((now, evidence))
        return []


def watched(
    truth: list[Event], frames: Iterable[Frame], reader: Reader, box: Crop | None
) -> Watched:
    watcher = Watcher(reader, box)
    watcher.decoder = log = EvidenceLog()
    for frame in frames:
        watcher.see(frame)
    watcher.finish()
    return Watched(truth, log.frames)


def watched_recording(recording: Recording) -> Watched:
    deck = recording.deck
    if isinstance(deck, Path):
        reader: Reader = deck_file.reader_of(deck_file.lessons_in(deck))
    else:
        reader = deck_file.open_reader(deck)
    return watched(recording.events, VideoFile(recording.video).frames(), reader, recording.pile)


def watched_scene(seed: int) -> Watched:
    scene = Scene(seed)
    truth = [Event(end - 0.1, "flip", card) for _, end, card, _ in scene.flips]
    return watched(truth, scene.frames(), scene.reader if seed % TEACHING else NullReader(), None)


def kept(path: Path, watch: Callable[[], Watched]) -> Watched:
    if not path.exists():
        path.write_bytes(pickle.dumps(watch()))
    found: Watched = pickle.loads(path.read_bytes())
    return found


def due_at(t: float, recording: Recording | None) -> Due | None:
    """Return what a referee would have expected of the pile."""
    if not recording:
        return None
    last = max((e for e in recording.events if e.t < t - LATE), key=lambda e: e.t, default=None)
    coming = any(e.kind == "clear" and -LATE < e.t - t < WON for e in recording.events)
    if coming or (last and last.kind == "clear"):
        return Due.PICK_UP
    lifts = (start < t < end for start, end, what in recording.doings if what.startswith("lift"))
    return Due.PENALTY if any(lifts) else None


def examples(clip: Watched, recording: Recording | None) -> list[tuple[str, Example]]:
    """Replay the evidence, with the truth making each decision."""
    flips = [true for true in clip.truth if true.kind == "flip"]
    found: list[tuple[str, Example]] = []

    def truly(case: str, features: Features, seen: Sighting) -> float:
        on_time = (true for true in flips if -EARLY < seen.t / SECOND - true.t < LATE)
        landed = (true for true in on_time if now / SECOND > true.t - 0.2)
        true = next((true for true in landed if names(seen.card, true.card)), None)
        if true:
            flips.remove(true)
        # The lead after a pick-up that was missed looks like a penalty, and would teach wrongly.
        if not (true and decoder.due == Due.PICK_UP and features["bared"] > 0.5):
            found.append((case, (features, bool(true))))
        return float(bool(true))

    decoder = Decoder(truly)
    for now, evidence in clip.evidence:
        decoder.due = due_at(now / SECOND, recording)
        decoder.decide(now, evidence)
    return found


def names(read: str | None, card: str | None) -> bool:
    return read is None or read.casefold()[:-1] == str(card).casefold()[:-1]


def fitted(cases: list[Example]) -> tuple[Features, int]:
    """Return the weights of a logistic regression, by Newton's method, and its errors."""
    labels = sorted(cases[0][0])
    x = np.array([[features[name] for name in labels] for features, _ in cases], float)
    y, weights = np.array([flip for _, flip in cases]), np.zeros(len(labels))
    for _ in range(50):
        chance = 0.5 + 0.5 * np.tanh(x @ weights / 2)
        curvature = (x.T * chance * (1 - chance)) @ x + RIDGE * np.eye(len(labels))
        weights += np.linalg.solve(curvature, x.T @ (y - chance) - RIDGE * weights)
    errors = int(((x @ weights > 0) != y).sum())
    return dict(zip(labels, weights.round(3).tolist(), strict=True)), errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*", help="of labelled recordings")
    parser.add_argument("--teach", type=Path, default=Path(), help="for games that name no deck")
    parser.add_argument("--scenes", type=int, default=20, help="of benchmarks/flips.py")
    parser.add_argument("--work", type=Path, default=Path(__file__).with_name("work") / "evidence")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    options.work.mkdir(parents=True, exist_ok=True)
    found = []
    for seed in range(options.scenes):
        found += examples(kept(options.work / f"scene-{seed}", partial(watched_scene, seed)), None)
    for folder in options.folders:
        for recording in recordings_in(folder, options.teach):
            path = options.work / f"{folder.name}-{recording.name}"
            found += examples(kept(path, partial(watched_recording, recording)), recording)
    weights = {}
    for case in sorted({case for case, _ in found}):
        cases = [example for each, example in found if each == case]
        weights[case], errors = fitted(cases)
        flips = sum(flip for _, flip in cases)
        print(f"{case}: {len(cases)} sightings, of which {flips} are flips; {errors} misjudged")
    WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n")


if __name__ == "__main__":
    main()
