"""Flips the printed deck under a simulated Pi camera, through the real driver, worker and reader.

Needs pdftoppm, from poppler-utils, and hardware/ on PYTHONPATH. Seeds below 100 were used to tune.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import product
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np

import proof
from fake_picamera2 import PIS, FakePicamera2
from slapref.core.clock import SECOND, DeviceTime
from slapref.core.errors import BadInputError
from slapref.core.observations import Clear, Flip, Named, Observation, Top
from slapref.devices.camera.frames import SIZE, Frame
from slapref.devices.camera.pi_camera import PiCamera
from slapref.simulator import moves
from slapref.simulator.game import FLIGHT, arm_of
from slapref.simulator.stage import Sprite, Stage
from slapref.vision.decks.catalog import PRINTED
from slapref.vision.mat import Mat
from slapref.vision.messages import WatchConfig
from slapref.vision.worker import VisionWorker
from workshop.card_art import CARD_MM
from workshop.views import NEAR

GOAL = 0.98
TABLES = ("dark cloth", "wood", "white")
LIGHTS = {"steady": 1, "doubles": 2, "halves": 0.5, "x8": 8, "/8": 0.125}
BLACK = (32, 30, 30)
PX_PER_MM = SIZE[0] / NEAR.across_cm / 10
VIEW = (720, 480)  # the middle of the picture, which is quicker to draw
START_S, APART_S, PILE = 2.0, 1.0, 11


@contextmanager
def pi_camera(fake: FakePicamera2) -> Iterator[Iterator[Frame]]:
    """Open the real driver on a fake, and give its frames until the scene ends."""

    def frames(camera: PiCamera) -> Iterator[Frame]:
        with suppress(BadInputError):
            yield from camera.frames()

    with (
        patch.dict("os.environ", SLAPREF_MAINS="50"),
        patch("slapref.devices.camera.frames.monotonic_ns", lambda: fake.t),
    ):
        with patch.dict(sys.modules, picamera2=SimpleNamespace(Picamera2=fake)):
            camera = PiCamera()
        yield frames(camera)


def stage_of(table: str, rng: np.random.Generator, size: tuple[int, int] = VIEW) -> Stage:
    top = proof.table(table, rng, size, PX_PER_MM)
    if table == "black":
        top[:] = BLACK
    return Stage(top, (CARD_MM + 2) * PX_PER_MM, 0)


def lighting(lux: float, times: float, at_s: float) -> Callable[[int], float]:
    return lambda t: lux * (times if t >= at_s * SECOND else 1)


@dataclass(frozen=True)
class Trial:
    pi: str
    table: str
    light: str
    seed: int
    cards: int = 55
    piles: int = 1  # with two, they are Slam's, and are not picked up

    def run(self) -> Counter[str]:
        """Count the flips that were right, unknown, wrong, missed and false, and the pick-ups."""
        rng = np.random.default_rng([self.seed, *f"{self.pi}{self.table}{self.light}".encode()])
        script, due, pick_ups = self._play(rng)
        # The light changes early, at any moment: in a flip, between two, or over a bare table.
        changes_at = rng.uniform(START_S - 0.5, START_S + self.cards / 4 * APART_S)
        lux = lighting(rng.uniform(150, 600), LIGHTS[self.light], changes_at)
        scene = moves.filmed(stage_of(self.table, rng), script)
        fake = FakePicamera2(PIS[self.pi], scene, lux, rng.uniform(0.38, 0.6))
        config = WatchConfig(PRINTED, mat=Mat(2) if self.piles > 1 else None)
        with pi_camera(fake) as frames, closing(VisionWorker(config)) as worker:
            seen = [each for report in worker.reports(frames) for each in report.observations]
        return tally(seen, due, pick_ups)

    def _play(
        self, rng: np.random.Generator
    ) -> tuple[list[moves.Move], list[tuple[float, str]], int]:
        """Return the moves, when each card lands, and the number of pick-ups."""
        deck = proof.cut(rng)
        script: list[moves.Move] = []
        due, t = [], START_S
        for number, place in enumerate(rng.permutation(len(deck))[: self.cards], 1):
            kind, picture = deck[place]
            at = complex(*rng.normal(0, 0.12, 2)) + (self.piles - 1) * 1.1 * (-1) ** number
            card = Sprite(proof.printed(picture, 0.2), at, rng.uniform(0, 2 * np.pi))
            seats = 3 if self.piles == 1 else 2
            script.append((t, partial(moves.flip, arm=arm_of(number % seats, seats), card=card)))
            due.append((t + FLIGHT, kind))
            t += APART_S
            if self.piles == 1 and (number % PILE == 0 or number == self.cards):
                script.append((t, partial(moves.pick_up, arm=arm_of(0, 3))))
                t += 2
        return script, due, len(script) - len(due)


def tally(
    seen: Sequence[Observation[DeviceTime]], due: list[tuple[float, str]], pick_ups: int
) -> Counter[str]:
    flips: list[tuple[float, str | None]] = []
    for each in seen:
        if isinstance(each, Flip):
            flips.append((each.t / SECOND, each.card))
        elif isinstance(each, Named | Top) and flips:
            flips[-1] = (flips[-1][0], each.card)
    clears = sum(isinstance(each, Clear) for each in seen)
    counts = Counter(false=len(flips))
    counts["false pick-ups"], counts["missed pick-ups"] = clears - pick_ups, pick_ups - clears
    for landing, kind in due:
        read = [card for t, card in flips if abs(t - landing) < APART_S / 3][:1]
        verdicts: dict[str | None, str] = {kind: "right", None: "unknown"}
        counts[verdicts.get(read[0], "wrong") if read else "missed"] += 1
        counts["false"] -= len(read)
    return +counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pi", nargs="+", choices=PIS, default=[*PIS])
    parser.add_argument("--table", nargs="+", choices=(*TABLES, "black"), default=TABLES)
    parser.add_argument("--light", nargs="+", choices=LIGHTS, default=[*LIGHTS][:3])
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--cards", type=int, default=55)
    parser.add_argument("--piles", type=int, choices=(1, 2), default=1)
    chosen, failed = parser.parse_args(), False
    for pi, table, light in product(chosen.pi, chosen.table, chosen.light):
        counts = Trial(pi, table, light, chosen.seed, chosen.cards, chosen.piles).run()
        short = counts["right"] < GOAL * chosen.cards or counts["false"] or counts["false pick-ups"]
        print(f"{pi}, {table}, {light}: {dict(counts)}{' MISSES' * bool(short)}", flush=True)
        failed |= bool(short)
    sys.exit(failed)


if __name__ == "__main__":
    main()
