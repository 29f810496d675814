"""Films simulated flips, with everything that is not a flip mixed in, and scores the watcher.

The decks (the sandwich deck, and Aisleriot's neoclassical and tigullio), the tables and the hands
are none of those that the networks were trained on.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache, partial
from multiprocessing import Pool
from typing import Any

import cv2
import numpy as np

from disturbances import UnsteadyStage, bump, nudge, pass_shadow, switch_light
from slapref.core.clock import SECOND
from slapref.core.pictures import Picture
from slapref.devices.camera.frames import Frame
from slapref.simulator import deck, moves
from slapref.simulator.game import sandwich_deck
from slapref.simulator.moves import Arm, Move, Steps
from slapref.simulator.stage import Sprite, Stage, moved, wood
from slapref.vision.decks.deck_file import reader_of
from slapref.vision.read.reading import Reader
from slapref.vision.read.standard import StandardReader
from slapref.vision.track.decoder import PileEvent
from slapref.vision.track.watcher import Watcher
from synthetic import artwork, standard

DECKS = ("sandwich", "neoclassical", "sandwich", "tigullio")
FLIPS_A_SCENE = 50


@cache
def pack(name: str) -> tuple[dict[str, Picture], Reader]:
    if name == "sandwich":
        return {kind: deck.face(kind) for kind in deck.COUNTS}, reader_of(sandwich_deck().lessons)
    rng = np.random.default_rng(0)
    faces = {f"{f.index}{f.suit}": standard.cut(rng, f).picture for f in artwork.deck(name)[:52]}
    return faces, StandardReader()


def table(rng: np.random.Generator, size: tuple[int, int]) -> Picture:
    colours = [(60, 105, 40), (225, 228, 230), (35, 30, 30), (140, 80, 50), (50, 50, 140)]
    if rng.random() < 0.35:
        return wood(rng, size)
    weave = cv2.GaussianBlur(rng.normal(0, 0.06, size[::-1]), (0, 0), 1.2)
    return cv2.convertScaleAbs((1 + weave[..., None]) * colours[rng.integers(len(colours))])


@dataclass
class Scene:
    seed: int
    size: tuple[int, int] = (640, 480)
    flips: list[tuple[float, float, str, str]] = field(default_factory=list)  # from, to, card, how
    others: list[tuple[float, str]] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.rng = rng = np.random.default_rng([7, self.seed])
        self.faces, reader = pack(DECKS[self.seed % len(DECKS)])
        self.reader = copy(reader)  # so that no scene learns from another
        self.stage = UnsteadyStage(
            table(rng, self.size), self.size[1] * rng.uniform(0.33, 0.42), self.seed
        )
        self.t, self.middle = 0.5, 0j
        self.top: tuple[str, Sprite] | None = None
        while len(self.flips) < FLIPS_A_SCENE:
            self.flip()
            self.disturb()

    def frames(self) -> Iterator[Frame]:
        return moves.filmed(self.stage, self.moves)

    def arm(self) -> Arm:
        return Arm(np.exp(2j * np.pi * self.rng.random()), int(self.rng.integers(4)))

    def card(self) -> tuple[str, Sprite]:
        kind = str(self.rng.choice(list(self.faces)))
        at = self.middle + complex(*self.rng.normal(0, 0.1, 2))
        return kind, Sprite(self.faces[kind], at, self.rng.uniform(0, 7))

    def lay(self, how: str, card: tuple[str, Sprite], arm: Arm, **pace: Any) -> None:
        pace = {"flight": self.rng.uniform(0.2, 0.35), "hold": 0.1, "leave": 0.22} | pace
        self.moves.append((self.t, partial(moves.flip, arm=arm, card=card[1], **pace)))
        latest = 0.3 if how == "missed the pile" else 0.1  # after it lands, that it may be stamped
        self.flips.append((self.t, self.t + pace["flight"] + latest, card[0], how))
        self.t += pace["flight"] + pace["hold"] + pace["leave"]
        self.top = card

    def flip(self) -> None:
        luck, arm = self.rng.random(), self.arm()
        if luck < 0.06 and self.top:
            self.lay("square twin", self.top, arm)
        elif luck < 0.12 and self.top:
            kind, under = self.top
            self.lay("twin", (kind, Sprite(under.picture, self.card()[1].at, under.angle + 1)), arm)
        elif luck < 0.18:
            for _ in range(3):
                self.lay("quick", self.card(), arm, flight=0.133, hold=0.067, leave=0.1, reach=1.1)
        elif luck < 0.22:
            self.lay("slow", self.card(), arm, flight=1.5, hold=0.5)
        elif luck < 0.24 and self.top:
            kind, card = self.card()
            aside = Sprite(card.picture, -np.sign(self.middle.real or 1) * 1.2 + 0j, card.angle)
            self.lay("missed the pile", (kind, aside), arm)
            self.t += 0.6
            self.happen("pick-up", partial(moves.pick_up, arm=arm), 0.9)
            self.top = None
        else:
            self.lay("plain", self.card(), arm)
        self.t += self.rng.uniform(0.1, 0.4)

    def happen(self, what: str, move: Callable[[Stage], Steps], seconds: float) -> None:
        self.moves.append((self.t, move))
        self.others.append((self.t, what))
        self.t += seconds + 0.2

    def disturb(self) -> None:
        rng, arm, choice = self.rng, self.arm(), int(self.rng.integers(30))
        if not self.top:
            return
        kind, top = self.top
        if choice < 3:
            by = complex(*rng.normal(0, 0.08, 2)) * (choice > 0) - 0.3 * self.middle * (choice > 0)
            turn, tidy = rng.normal(0, 0.15) * (choice > 0), 0.9 * (choice == 2)
            push = partial(nudge, arm=arm, by=by, turn=turn, tidy=tidy, seconds=0.4)
            self.happen(("hand on the pile", "nudge", "squaring up")[choice], push, 0.95)
            self.top, self.middle = (kind, moved(top, by, turn)), self.middle + by
        elif choice < 5:
            self.happen("penalty", partial(moves.slide_under, arm=arm, card=self.card()[1]), 1)
        elif choice == 5:
            left = rng.uniform(0.45, 0.8)
            shadow = partial(pass_shadow, side=arm.side, light_left=left, seconds=0.9)
            self.happen("shadow", shadow, 0.9 * rng.random())
        elif choice == 6:
            light = rng.uniform(0.4, 1) * rng.uniform([0.75, 0.9, 1], 1.05)
            flicker = float(rng.choice([0, 0, 0.12]))
            self.happen("light", partial(switch_light, light=light, flicker=flicker), 0.1)
        elif choice == 7:
            self.happen("bump", partial(bump, aim=complex(*rng.normal(0, 20, 2))), 0.3)
        elif choice < 11:
            self.happen("pick-up", partial(moves.pick_up, arm=arm), 0.9)
            self.top = None


def watched(scene: Scene) -> list[PileEvent]:
    """The flips, each with the last name that it was given."""
    watcher = Watcher(scene.reader)
    events = [event for frame in scene.frames() for event in watcher.see(frame)] + watcher.finish()
    flips: list[PileEvent] = []
    for event in events:
        if event.event == "flip":
            flips.append(event)
        elif event.event == "card":
            flips[-1] = replace(flips[-1], card=event.card)
    return flips


def score(seed: int) -> tuple[Counter[str], list[str]]:
    cv2.setNumThreads(1)
    scene, counts, faults = Scene(seed), Counter[str](), []
    seen = watched(scene)
    for start, end, card, how in scene.flips:
        event = next((e for e in seen if start <= e.t / SECOND <= end), None)
        if event is None:
            result = "missed"
        else:
            seen.remove(event)
            result = "right" if event.card == card else "misread" if event.card else "unknown"
            if result == "misread" and card.isupper() and str(event.card)[:-1] == card[:-1]:
                result = "wrong suit"
        counts[result] += 1
        if result != "right":
            faults.append(
                f"scene {seed} at {start:.2f}: {result} {how} {card} {event and event.card}"
            )
    for event in seen:
        t = event.t / SECOND
        doings = [*scene.others, *((start, how) for start, _, _, how in scene.flips)]
        during = max(doing for doing in [(0, ""), *doings] if doing[0] <= t)[1]
        counts["false"] += 1
        faults.append(f"scene {seed} at {t:.2f}: false during {during} {event.card}")
    return counts, faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--flips", type=int, default=10_000)
    parser.add_argument("--first-seed", type=int, default=3000)
    parser.add_argument("--processes", type=int, default=2)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.flips // FLIPS_A_SCENE)
    total = Counter[str]()
    with Pool(options.processes) as pool:
        for counts, faults in pool.imap(score, seeds):
            total += counts
            print(*faults, sep="\n", end="\n" * bool(faults), flush=True)
    flips = total.total() - total["false"]
    print(f"{flips} flips, {total['right'] / flips:.2%} right:", dict(total))


if __name__ == "__main__":
    main()
