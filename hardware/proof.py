"""Cuts the cards out of a render of deck.pdf, flips them on tables, and has the referee read them.

Needs pdftoppm, from poppler-utils.
"""

import subprocess
import tempfile
from collections import Counter
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np

from slapref.core.clock import SECOND
from slapref.core.pictures import Picture
from slapref.devices.camera.frames import SIZE
from slapref.simulator import deck, moves
from slapref.simulator.game import FLIGHT, arm_of
from slapref.simulator.stage import Sprite, Stage, wood
from slapref.vision.decks import catalog, deck_file
from slapref.vision.mat import Mat
from slapref.vision.track.watcher import Watcher
from workshop.card_art import CARD_MM
from workshop.views import FAR, NEAR, sheet_places

PRINT = Path(__file__).with_name("print")
PX = 4  # to a millimetre
LEFT_MM, TOP_MM = 10.5, 10.5  # of the first card on a page
APART_S = 1.0
GREEN_PAPER = np.array([0.42, 0.62, 0.35])
Card = tuple[str, Picture]


@cache
def pages(name: str) -> list[Picture]:
    with tempfile.TemporaryDirectory() as folder:
        command = ["pdftoppm", "-r", f"{25.4 * PX}", str(PRINT / name), f"{folder}/page"]
        subprocess.run(command, check=True)
        return [np.asarray(cv2.imread(str(path))) for path in sorted(Path(folder).iterdir())]


def squares(name: str, rng: np.random.Generator, crooked_mm: float = 1) -> list[Picture]:
    """Every one that is not blank, with each corner cut a little off its mark."""
    side, found = CARD_MM * PX, []
    for page in pages(name):
        for row, column in np.ndindex(4, 3):
            x, y = round(LEFT_MM * PX) + column * side, round(TOP_MM * PX) + row * side
            square = page[y - PX : y + side + PX, x - PX : x + side + PX]
            corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * side + PX
            corners = np.rint(corners + rng.uniform(-1, 1, (4, 2)) * crooked_mm * PX)
            alpha = cv2.fillPoly(np.zeros(square.shape[:2], np.uint8), [corners.astype(int)], 255)
            if square[side // 4 : -side // 4, side // 4 : -side // 4].min() < 200:
                found.append(np.dstack([square, alpha]))
    return found


def cut(rng: np.random.Generator, around_the_crust: bool = False) -> list[Card]:
    kinds = [kind for kind, count in deck.COUNTS.items() for _ in range(count)]
    cards = squares("deck.pdf", rng, 0 if around_the_crust else 1)
    for card in cards if around_the_crust else []:
        inked = (card[..., 0] < 150) & (card[..., 3] > 0)
        edges, _ = cv2.findContours(inked.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        slice_ = max(edges, key=cv2.contourArea)
        card[..., 3] = cv2.fillPoly(np.zeros(inked.shape, np.uint8), [slice_], 255)
    return list(zip(kinds, cards, strict=True))


def printed(card: Picture, dullness: float) -> Picture:
    """A printer's colours are greyer than a screen's, its black is paler, and its white darker."""
    colours = card[..., :3].astype(float)
    colours += dullness * (colours.mean(axis=2, keepdims=True) - colours)
    colours = 25 + 215 * (colours / 255) ** (1 + dullness)
    return np.dstack([colours.astype(np.uint8), card[..., 3]])


def table(name: str, rng: np.random.Generator, size: tuple[int, int], px_per_mm: float) -> Picture:
    top = wood(rng, size)
    if name in ("dark cloth", "white"):
        top[:] = (60, 70, 35) if name == "dark cloth" else (228, 230, 230)
    return with_mat(top, None, px_per_mm) if name == "the mat" else top


def with_mat(top: Picture, mat: Mat | None, px_per_mm: float) -> Picture:
    """Slam's, or with None the one for a single pile. Each sheet has a shadow round it."""
    sheets = pages("slam-mats.pdf" if mat else "mat.pdf")
    for sheet, (x, y, across, down) in zip(sheets, sheet_places(mat), strict=False):
        sheet = np.rot90(sheet, 0 if across < down else 1 if x > 0 else -1)
        size = (round(across * 10 * px_per_mm), round(down * 10 * px_per_mm))
        sheet = cv2.resize(sheet, size, interpolation=cv2.INTER_AREA)
        cv2.rectangle(sheet, (0, 0), (size[0] - 1, size[1] - 1), (200, 200, 200))
        sheet = (sheet * GREEN_PAPER).astype(np.uint8)
        corner = (np.array([x, y]) * 20 * px_per_mm + top.shape[1::-1] - size) / 2
        onto = np.column_stack([np.eye(2), corner.round()])
        cv2.warpAffine(sheet, onto, top.shape[1::-1], top, borderMode=cv2.BORDER_TRANSPARENT)
    return top


def flipped(
    cards: list[Card], top: Picture, px_per_mm: float, rng: np.random.Generator
) -> Counter[str]:
    """How many flips were right, unknown, wrong, missed and false. Piles are taken now and then."""
    script: list[moves.Move] = []
    due, t = [], 0.5
    for number, (kind, picture) in enumerate(cards, 1):
        sprite = Sprite(picture, complex(*rng.normal(0, 0.12, 2)), rng.uniform(0, 2 * np.pi))
        script.append((t, partial(moves.flip, arm=arm_of(number % 3, 3), card=sprite)))
        due.append((t + FLIGHT, kind))
        t += APART_S
        if number % 11 == 0:
            script.append((t, partial(moves.pick_up, arm=arm_of(0, 3))))
            t += 1.5
    watcher = Watcher(deck_file.open_reader(catalog.PRINTED), None)
    film = moves.filmed(Stage(top, (CARD_MM + 2) * px_per_mm, 0), script)
    flips: list[tuple[float, str | None]] = []
    for event in (event for frame in film for event in watcher.see(frame)):
        if event.event == "flip":
            flips.append((event.t / SECOND, event.card))
        elif event.event == "card" and flips:
            flips[-1] = (flips[-1][0], event.card)
    tally = Counter(false=len(flips))
    for landing, kind in due:
        read = [card for seen, card in flips if abs(seen - landing) < APART_S / 3][:1]
        verdicts: dict[str | None, str] = {kind: "right", None: "unknown"}
        tally[verdicts.get(read[0], "wrong") if read else "missed"] += 1
        tally["false"] -= len(read)
    return +tally


def main() -> None:
    trials = [(name, NEAR, False, 0.2) for name in ("wood", "dark cloth", "white", "the mat")]
    trials += [("wood", FAR, False, 0.2), ("wood", NEAR, True, 0.2), ("wood", NEAR, False, 0.4)]
    for seed, (name, view, crust, dullness) in enumerate(trials):
        rng, px_per_mm = np.random.default_rng(seed), SIZE[0] / view.across_cm / 10
        cards = [(kind, printed(card, dullness)) for kind, card in cut(rng, crust)]
        cards = [cards[n] for n in rng.permutation(len(cards))]
        tally = flipped(cards, table(name, rng, SIZE, px_per_mm), px_per_mm, rng)
        how = f"cut {'around the crust' if crust else 'square'}, {dullness:.0%} greyer"
        print(f"{name}, from {view.height_cm()} cm, {how}: {dict(tally)}", flush=True)


if __name__ == "__main__":
    main()
