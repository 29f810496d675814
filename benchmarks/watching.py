"""Processor time, on one core, to watch a 1280x720 frame and to read a card."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from copy import copy
from functools import partial

import numpy as np

from baseline import EveryFrame
from figures import Figure
from flips import pack
from rounds import CARD_PX, SIZE
from slam import PLAYERS
from slapref.core.pictures import Picture
from slapref.devices.camera.frames import Frame
from slapref.rules.deal import even_deal
from slapref.rules.settings import Settings
from slapref.rules.slam.description import SLAM
from slapref.simulator import deck, moves, standard_deck
from slapref.simulator.moves import Arm, Move
from slapref.simulator.slam_game import SlamGame, slam_table
from slapref.simulator.stage import Sprite, Stage, wood
from slapref.vision.decks.deck_file import Lesson, lesson_from, reader_of
from slapref.vision.detect.finder import Detection, Outline
from slapref.vision.mat import Mat
from slapref.vision.messages import WatchConfig
from slapref.vision.read.reading import Reader, Reading
from slapref.vision.read.standard import StandardReader
from slapref.vision.track.watcher import Watcher
from slapref.vision.worker import watcher_for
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


def flips(faces: dict[str, Picture]) -> Iterator[Frame]:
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
    return moves.filmed(Stage(wood(rng, SIZE), CARD_PX, 1), script)


def slam(mat: Mat) -> Iterator[Frame]:
    game = SlamGame(even_deal(SLAM, PLAYERS[: mat.players], Settings()), mat, 1, rounds=1)
    faces = pack("tigullio")[0]
    stage = slam_table(mat, 1, lambda card: faces.get(card, standard_deck.face(card)))
    return moves.filmed(stage, game.moves)


def measure(
    name: str, frames: Iterator[Frame], reader: Reader, mat: Mat | None = None
) -> Iterator[Figure]:
    """Give each frame to the watcher and to the baseline, so that both meet the same load."""
    timed, seconds, named = Timed(reader), defaultdict[Watcher, float](float), Counter[Watcher]()
    ours, baseline = watcher_for(WatchConfig(name, mat=mat), timed), EveryFrame(copy(reader))
    for number, frame in enumerate(frames, 1):
        for watcher in (ours, baseline)[:: 1 if number % 2 else -1]:
            began = time.process_time()
            events = watcher.see(frame)
            seconds[watcher] += time.process_time() - began
            named[watcher] += sum(event.card is not None for event in events)
    both, theirs = (seconds[each] / number * 1000 for each in (ours, baseline))
    note = (
        f"baseline {theirs:.1f}; {named[ours]} flips named, and by the baseline {named[baseline]}"
    )
    yield Figure(f"{name}, watching and reading a frame", both, "ms", min(3, theirs / 2), note)
    note = f"95% within {np.percentile(timed.times, 95) * 1000:.1f}"
    yield Figure(f"{name}, reading a card", float(np.mean(timed.times) * 1000), "ms", 10, note)


def lessons(faces: dict[str, Picture]) -> list[Lesson]:
    stage = Stage(np.full((400, 400, 3), (70, 80, 50), np.uint8), 260, 0)
    return [lesson_from(k, stage.photograph(0, [Sprite(face, 0j)])) for k, face in faces.items()]


def figures() -> Iterator[Figure]:
    rng = np.random.default_rng(2)
    sandwiches = {kind: deck.face(kind) for kind in deck.COUNTS}
    others = {f"other-{n}": picture_deck(rng, 1)[0].picture for n in range(200 - len(sandwiches))}
    taught = lessons(sandwiches | others)
    yield from measure("standard cards", flips(pack("tigullio")[0]), StandardReader(learns=True))
    for pictures in (20, 200):
        reader = reader_of(taught[:pictures])
        yield from measure(f"{pictures} taught pictures", flips(sandwiches), reader)
    for mat in (Mat(2), Mat(2, whole=True), Mat(4)):
        name = f"Slam for {mat.players}" + ", whole table" * mat.whole
        yield from measure(name, slam(mat), StandardReader(learns=True), mat)
