"""Standard cards: those of the installed decks, and new ones drawn in endless styles."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from slapref.core.pictures import Picture
from slapref.vision.detect.views import COURT_LETTERS, NUMBERS, SUITS

from . import artwork
from .artwork import HEIGHT, WIDTH, Face
from .paint import Colour, any_colour, clouds, one_of, rounded, stamp

SIDES = {rows: [(x, y) for x in (-1, 1) for y in np.linspace(-1, 1, rows)] for rows in (2, 3, 4)}
LAYOUTS: dict[str, Sequence[tuple[float, float]]] = {
    "A": [(0, 0)],
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": SIDES[2],
    "5": [*SIDES[2], (0, 0)],
    "6": SIDES[3],
    "7": [*SIDES[3], (0, -0.5)],
    "8": [*SIDES[3], (0, -0.5), (0, 0.5)],
    "9": [*SIDES[4], (0, 0)],
    "10": [*SIDES[4], (0, -0.66), (0, 0.66)],
}
TALL = WIDTH / HEIGHT


def standard_face(rng: Generator, courts: float = 0.25) -> Face:
    """Any card of any deck. `courts` is their share among the drawn ones."""
    if rng.random() < 0.3:
        face = one_of(rng, artwork.deck(one_of(rng, list(artwork.DECKS))))
    elif rng.random() < 0.05:
        face = Face(joker(rng), "JOKER")
    else:
        index = one_of(rng, (*COURT_LETTERS, *"JQK") if rng.random() < courts else NUMBERS)
        suit = one_of(rng, SUITS)
        face = Face(drawn(rng, index, suit), index, suit)
    return cut(rng, face)


def cut(rng: Generator, face: Face) -> Face:
    outline = rounded((WIDTH, HEIGHT), int(rng.integers(5, 15)))
    return Face(np.dstack([face.picture, outline]), face.index, face.suit)


def any_deck(rng: Generator) -> list[Face]:
    return artwork.deck(one_of(rng, (*artwork.DECKS, *artwork.FIGURE_DECKS)))


def ink_for(rng: Generator, suit: str) -> Colour:
    if suit in "DH":
        return (rng.uniform(0, 75), rng.uniform(0, 65), rng.uniform(160, 250))
    return tuple(rng.uniform(0, 45) + rng.uniform(0, 14, 3))


def box(page: Picture, x: float, y: float, colour: Colour, thickness: int) -> None:
    left, top = round(x * WIDTH), round(y * HEIGHT)
    cv2.rectangle(page, (left, top), (WIDTH - left, HEIGHT - top), colour, thickness)


def drawn(rng: Generator, index: str, suit: str) -> Picture:
    page = np.full((HEIGHT, WIDTH, 3), 255, np.uint8)
    ink, pip = ink_for(rng, suit), one_of(rng, artwork.pips())[suit]
    jumbo = rng.random() < 0.22
    margin = (rng.uniform(0.21, 0.29), rng.uniform(0.15, 0.25))
    if not jumbo:
        margin = (rng.uniform(0.11, 0.19), rng.uniform(0.06, 0.13))
    if index in COURT_LETTERS:
        # The figure is unrelated to the letter, so that only the letter can be learnt.
        figure = any_deck(rng)[13 * SUITS.index(suit) + int(rng.integers(10, 13))].picture
        inset = int(rng.integers(28, 36))
        stamp(page, figure[18:-18, inset:-inset], 0.5, 0.5, 1 - 2 * margin[0], 1 - 2 * margin[1])
    elif jumbo and rng.random() < 0.7:
        box(page, *margin, (rng.uniform(170, 255), rng.uniform(240, 255), 255), -1)
    if rng.random() < (0.75 if jumbo or index in COURT_LETTERS else 0.04):
        box(page, *margin, one_of(rng, (ink, (40, 40, 40), (150, 70, 40))), 1)
    if index in NUMBERS:
        lay_pips(rng, page, index, pip, ink, jumbo)
    letter(rng, page, index, pip, ink, jumbo)
    return page


def lay_pips(
    rng: Generator, page: Picture, index: str, pip: Picture, ink: Colour, jumbo: bool
) -> None:
    across, down = rng.uniform(0.17, 0.24), rng.uniform(0.27, 0.345)
    width = rng.uniform(0.16, 0.235)
    height = width * TALL * rng.uniform(1, 1.3)
    if jumbo:
        less = rng.uniform(0.55, 0.72)
        across, down, width, height = across * less, down * less, width * less, height * less
    spots = LAYOUTS[index]
    if index not in "A23" and rng.random() < 0.2:
        spots = unusual_layout(rng, int(index))
    elif index == "8" and rng.random() < 0.15:
        spots = SIDES[4]
    elif index == "7" and rng.random() < 0.3:
        spots = [*SIDES[3], (0, -rng.uniform(0, 0.5))]
    if index == "A" and rng.random() < 0.25:  # a picture, as on Dutch and souvenir decks
        picture_ace(rng, page, pip, ink)
        return
    if index == "A" and rng.random() < 0.45:
        ornate_ace(rng, page, pip, ink)
        return
    for x, y in spots:
        shape = pip[::-1] if y > 0.01 else pip
        stamp(page, shape, 0.5 + x * across, 0.5 + y * down, width, height, ink)


def unusual_layout(rng: Generator, pips: int) -> list[tuple[float, float]]:
    """Rows of one or two, the same from either end: the pips have to be counted."""
    while True:
        half = list(rng.integers(1, 3, rng.integers(1, 4)))
        rows = half + list(rng.integers(1, 3, rng.integers(2))) + half[::-1]
        if sum(rows) == pips and rows.count(2) < 5:
            levels = zip(rows, np.linspace(-1, 1, len(rows)), strict=True)
            return [(x, y) for row, y in levels for x in ((0,), (-1, 1))[row - 1]]


def picture_ace(rng: Generator, page: Picture, pip: Picture, ink: Colour) -> None:
    width, height = rng.uniform(0.6, 0.85), rng.uniform(0.3, 0.42)
    x, y = rng.integers(0, 200, 2)
    view = one_of(rng, artwork.photographs())[y : y + 400, x : x + 400]
    for _ in range(2):
        stamp(page, view, 0.5, 0.5 - height / 2, width, height)
        page[:] = page[::-1, ::-1]
    for art in [one_of(rng, artwork.clip_art()) for _ in range(int(rng.integers(1, 4)))]:
        x = rng.uniform(0.35, 0.65)
        for _ in range(2):
            stamp(page, art, x, 0.5 - height / 2, width * 0.7, height)
            page[:] = page[::-1, ::-1]
    size = rng.uniform(0.18, 0.28)
    cv2.circle(page, (WIDTH // 2, HEIGHT // 2), int(size * WIDTH * 0.7), (255, 255, 255), -1)
    stamp(page, pip, 0.5, 0.5, size, size * TALL * 1.1, ink)


def ornate_ace(rng: Generator, page: Picture, pip: Picture, ink: Colour) -> None:
    size, y = rng.uniform(0.3, 0.66), rng.uniform(0.4, 0.5)
    stamp(page, pip, 0.5, y, size, size * TALL * 1.15, ink)
    if rng.random() < 0.7:
        art = one_of(rng, artwork.clip_art())
        lines = cv2.dilate(cv2.Canny(art[..., 1], 30, 90), np.ones((2, 2), np.uint8))
        stamp(page, lines, 0.5, y, size * 0.8, size * 0.7, (255, 255, 255))
        for line in range(int(rng.integers(5))):
            word = one_of(rng, ("PLAYING CARD CO", "MADE IN", "No 92 Club", "Finest Linen"))
            text = artwork.glyph(word, one_of(rng, artwork.fonts()))
            stamp(page, text, 0.5, 0.72 + 0.05 * line, rng.uniform(0.25, 0.55), 0.03, ink)


def letter(
    rng: Generator, page: Picture, index: str, pip: Picture, ink: Colour, jumbo: bool
) -> None:
    font = one_of(rng, artwork.fonts())
    text = artwork.glyph("1" if index == "A" and rng.random() < 0.12 else index, font)
    if index == "10" and rng.random() < 0.6:  # card makers squeeze the 1 to a bar
        nought = artwork.glyph("0", font)
        bar = np.zeros((len(nought), int(rng.integers(13, 20))), np.uint8)
        bar[:, :7] = 255
        text = np.hstack([bar, nought])
    if index == "3" and rng.random() < 0.5:
        text = flat_topped_three(rng)
    if rng.random() < 0.6:
        text = bent(rng, text)
    if rng.random() < 0.3:
        text = cv2.dilate(np.pad(text, 2), np.ones((3, 3), np.uint8))
    height = rng.uniform(0.14, 0.21) if jumbo else rng.uniform(0.065, 0.13)
    width = min(height / TALL * text.shape[1] / len(text), 0.23 if jumbo else 0.15)
    width *= rng.uniform(0.62, 1.05)
    small = rng.uniform(0.12, 0.18) if jumbo else rng.uniform(0.065, 0.115)
    x = max(width, small) / 2 + rng.uniform(0.02, 0.06)
    y = height / 2 + rng.uniform(0.025, 0.065)
    pip_y = y + height / 2 + small * TALL * 0.6 + rng.uniform(0.006, 0.025)
    columns = (x, 1 - x) if rng.random() < 0.3 else (x,)
    blank = np.full((4, 4), 255, np.uint8)
    for _ in range(2):
        for column in columns:
            stamp(page, blank, column, y, width + 0.02, height + 0.02, (255, 255, 255))
            stamp(page, text, column, y, width, height, ink)
            stamp(page, pip, column, pip_y, small, small * TALL * 1.2, ink)
        page[:] = page[::-1, ::-1]


def flat_topped_three(rng: Generator) -> Picture:
    """Few fonts have it, and most decks do."""
    waist, squareness = rng.uniform(19, 27), rng.uniform(0.5, 1)
    turn = np.linspace(-np.pi / 2, np.pi * rng.uniform(0.75, 1), 20)
    x, y = (np.sign(wave) * np.abs(wave) ** squareness for wave in (np.cos(turn), np.sin(turn)))
    bowl = np.column_stack([22 + 15 * x, (54 + waist) / 2 + (54 - waist) / 2 * y])
    top = [(8, 6 + rng.choice([0, 8])), (8, 6), (35, 6), (rng.uniform(15, 22), waist)]
    stroke = np.vstack([top, bowl]).astype(np.int32)
    page = np.zeros((62, 46), np.uint8)
    return artwork.trimmed(cv2.polylines(page, [stroke], False, 255, int(rng.integers(4, 9))))


def bent(rng: Generator, text: Picture) -> Picture:
    """Card makers draw their own letters, so no font's exact shape should be learnt."""
    text = np.pad(text, 6)
    places = np.mgrid[: text.shape[0], : text.shape[1]].astype(np.float32)[::-1]
    x, y = (along + clouds(rng, text.T.shape, 3, 3) * rng.uniform(0.5, 2.2) for along in places)
    return artwork.trimmed(cv2.remap(text, x, y, cv2.INTER_LINEAR))


def joker(rng: Generator) -> Picture:
    if rng.random() < 0.5:
        return any_deck(rng)[52 + int(rng.integers(2))].picture
    page = np.full((HEIGHT, WIDTH, 3), 255, np.uint8)
    figure = one_of(rng, (any_deck(rng)[52].picture[30:-30, 30:-30], *artwork.clip_art()[::300]))
    stamp(page, figure, 0.5, 0.5, rng.uniform(0.5, 0.7), rng.uniform(0.5, 0.75))
    font, ink = one_of(rng, artwork.fonts()), ink_for(rng, one_of(rng, SUITS))
    step, x = rng.uniform(0.055, 0.09), rng.uniform(0.07, 0.11)
    for _ in range(2):
        for place, character in enumerate("JOKER"):
            text = artwork.glyph(character, font)
            stamp(page, text, x, 0.08 + place * step, step * 1.1, step * 0.8, ink)
        page[:] = page[::-1, ::-1]
    return page


def back(rng: Generator) -> Face:
    page = any_deck(rng)[54].picture[..., rng.permutation(3)].copy("C")
    if rng.random() < 0.5:
        page[:] = any_colour(rng)
        step, colour = int(rng.integers(5, 40)), one_of(rng, ((255, 255, 255), any_colour(rng)))
        for x in range(-HEIGHT, WIDTH, step):
            cv2.line(page, (x, 0), (x + HEIGHT, HEIGHT), colour, 1 + step // 20, cv2.LINE_AA)
            cv2.line(page, (x, HEIGHT), (x + HEIGHT, 0), colour, 1 + step // 20, cv2.LINE_AA)
        box(page, 0, 0, (255, 255, 255), int(rng.integers(1, 26)))
    return cut(rng, Face(page, "back"))
