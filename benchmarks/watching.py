"""Processor time, on one core, to watch a 1280x720 frame and to read a card."""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np

from baseline import EveryFrame
from figures import Figure
from flips import pack
from rounds import CARD_PX, SIZE
from slapref.core.pictures import Picture
from slapref.simulator import deck, moves
from slapref.simulator.moves import Arm, Move
from slapref.simulator.stage import Sprite, Stage, wood
from slapref.vision.decks.deck_file import Lesson, lesson_from, reader_of
from slapref.vision.detect.finder import Detection, Outline
from slapref.vision.read.reading import Reader, Reading
from slapref.vision.read.standard import StandardReader
from slapref.vision.track.watcher import Watcher
from synthetic.picture_cards import picture_deck

FLIPS, PILE, PACE_S = 80, 8, 1.2


class Timed:
    def __init__(self, reader: Reader) -> None:
        self.reader, self.scan = reader, reader.scan
        self.times: list[float] = []

    def read(self, detection: Detection, outline: Outline, thorough: bool = False) -> Reading:
        began = time.process_time()
        reading = self.reader.read(detection, outline, thorough)
        self.times.append(time.process_time() - began)
        return reading


def measure(
    name: str, faces: dict[str, Picture], reader: Reader, kind: type[Watcher] = Watcher
) -> Iterator[Figure]:
    rng = np.random.default_rng(1)
    script: list[Move] = []
    t = 0.5
    for number in range(1, FLIPS + 1):
        arm = Arm(np.exp(2j * np.pi * number / 3), number % 3)
        face = faces[str(rng.choice(list(faces)))]
        card = Sprite(face, complex(*rng.normal(0, 0.09, 2)), rng.uniform(0, 7))
        script.append((t, partial(moves.flip, arm=arm, card=card)))
        t += PACE_S
        if number % PILE == 0:
            script.append((t, partial(moves.pick_up, arm=arm)))
            t += 2 * PACE_S
    timed = Timed(reader)
    watcher, frames, read = kind(timed), [], 0
    for frame in moves.filmed(Stage(wood(rng, SIZE), CARD_PX, 1), script):
        began = time.process_time()
        events = watcher.see(frame)
        frames.append(time.process_time() - began)
        read += sum(event.card is not None for event in events)
    watching = (sum(frames) - sum(timed.times)) / len(frames) * 1000
    reading, slow = np.mean(timed.times) * 1000, np.percentile(timed.times, 95) * 1000
    ours, name = kind is Watcher, name if kind is Watcher else f"baseline: {name}"
    note = f"{watching:.2f} without the reading; {read} of {FLIPS} flips named"
    both = float(np.mean(frames) * 1000)
    yield Figure(f"{name}, watching and reading a frame", both, "ms", 3 if ours else None, note)
    note = f"95% within {slow:.1f}; {sum(timed.times) / FLIPS * 1000:.1f} a flip"
    yield Figure(f"{name}, reading a card", float(reading), "ms", 10 if ours else None, note)


def lessons(faces: dict[str, Picture]) -> list[Lesson]:
    stage = Stage(np.full((400, 400, 3), (70, 80, 50), np.uint8), 260, 0)
    return [lesson_from(k, stage.photograph(0, [Sprite(face, 0j)])) for k, face in faces.items()]


def figures() -> Iterator[Figure]:
    rng = np.random.default_rng(2)
    sandwiches = {kind: deck.face(kind) for kind in deck.COUNTS}
    others = {f"other-{n}": picture_deck(rng, 1)[0].picture for n in range(200 - len(sandwiches))}
    taught = lessons(sandwiches | others)
    for kind in (Watcher, EveryFrame):
        yield from measure("standard cards", pack("tigullio")[0], StandardReader(), kind)
        for pictures in (20, 200):
            reader = reader_of(taught[:pictures])
            yield from measure(f"{pictures} taught pictures", sandwiches, reader, kind)
