"""slapref's own drawing of a standard deck. Places are in millimetres from the top left."""

from functools import cache

import cv2
import numpy as np

from slapref.core.observations import BACK
from slapref.core.pictures import Picture
from slapref.rules.patterns import RANKS
from slapref.simulator.deck import bgr
from slapref.vision.detect.views import SUITS, Points

WIDTH, HEIGHT, PX = 63, 88, 4  # a poker card, and the pixels to a millimetre
MIDDLE = WIDTH / 2
PAPER, BLACK, RED, BLUE, GOLD = "f3f2ed", "17171c", "cf1f2b", "24489c", "efbb2d"
JOKER = "JOKER"
CARDS = tuple(rank + suit for suit in SUITS for rank in RANKS)


def path(*xy: float) -> Points:
    return np.reshape(xy, (-1, 2)).astype(float)


def arc(x: float, y: float, across: float, down: float, start: int = 0, end: int = 360) -> Points:
    """Return points on an ellipse. Degrees run clockwise from the right."""
    angles = np.radians(np.linspace(start, end, 40))
    return np.column_stack([x + across * np.cos(angles), y + down * np.sin(angles)])


def joined(*parts: Points) -> Points:
    return np.vstack(parts)


# Pen strokes, in a box 6 wide and 10 high.
LETTERS: dict[str, list[Points]] = {
    "A": [path(0.4, 10, 3, 0, 5.6, 10), path(1.3, 7, 4.7, 7)],
    "2": [joined(arc(3, 2.7, 2.7, 2.7, 180, 395), path(0.3, 10, 5.8, 10, 5.8, 8.8))],
    "3": [joined(path(0.5, 1, 0.5, 0, 5.4, 0), arc(3, 6.9, 2.8, 3.1, 260, 515))],
    "4": [path(4.5, 10, 4.5, 0, 0, 7, 6.2, 7)],
    "5": [joined(path(5.4, 0, 0.9, 0), arc(2.9, 6.7, 2.9, 3.3, 220, 510))],
    "6": [arc(3, 6.9, 2.8, 3.1), arc(4.4, 6.6, 4.2, 6.6, 180, 275)],
    "7": [path(0.2, 1.2, 0.2, 0, 5.8, 0, 3.5, 5, 2.3, 10)],
    "8": [arc(3, 2.3, 2.3, 2.3), arc(3, 7.3, 2.8, 2.7)],
    "9": [arc(3, 3.1, 2.8, 3.1), arc(1.6, 3.4, 4.2, 6.6, 0, 95)],
    "10": [path(-0.7, 0, -0.7, 10), arc(4.4, 5, 2.2, 5)],
    "J": [joined(path(4.8, 0), arc(2.6, 7.6, 2.2, 2.4, 0, 180)), path(3.2, 0, 6.2, 0)],
    "Q": [arc(3, 5, 2.9, 5), path(2.6, 7, 6.2, 11)],
    "K": [path(0.6, 0, 0.6, 10), path(5.6, 0, 0.6, 6), path(2.4, 4, 5.8, 10)],
    "O": [arc(3, 5, 2.9, 5)],
    "E": [path(5.5, 0, 0.6, 0, 0.6, 10, 5.5, 10), path(0.6, 5, 4.4, 5)],
    "R": [joined(path(0.6, 10, 0.6, 0), arc(3, 2.7, 2.5, 2.7, -90, 90), path(2, 5.4, 5.8, 10))],
}

# Filled shapes, about one unit high, around their middle.
HEART = joined(
    arc(-0.225, -0.24, 0.235, 0.26, 150, 360),
    arc(0.225, -0.24, 0.235, 0.26, 180, 390),
    path(0.17, 0.24, 0, 0.5, -0.17, 0.24),
)
STEM = path(0, 0, 0.05, 0.36, 0.17, 0.5, -0.17, 0.5, -0.05, 0.36)
HALF_DIAMOND = path(0, -0.54, 0.18, -0.25, 0.4, 0, 0.18, 0.25)
LEAVES = ((0, -0.28), (-0.25, 0.09), (0.25, 0.09))
PIPS: dict[str, list[Points]] = {
    "C": [*(arc(x, y, 0.22, 0.22) for x, y in LEAVES), arc(0, 0, 0.12, 0.12), STEM],
    "D": [joined(HALF_DIAMOND, -HALF_DIAMOND)],
    "H": [HEART],
    "S": [HEART * (0.92, -0.82) - (0, 0.1), STEM],
}

# How far below the middle the pips are: in each side column, and in the centre one.
ROWS: dict[str, tuple[tuple[float, ...], tuple[float, ...]]] = {
    "2": ((), (-27, 27)),
    "3": ((), (-27, 0, 27)),
    "4": ((-27, 27), ()),
    "5": ((-27, 27), (0,)),
    "6": ((-27, 0, 27), ()),
    "7": ((-27, 0, 27), (-13.5,)),
    "8": ((-27, 0, 27), (-13.5, 13.5)),
    "9": ((-27, -9, 9, 27), (0,)),
    "10": ((-27, -9, 9, 27), (-18, 18)),
}


class Sheet:
    def __init__(self, colour: str) -> None:
        self.page: Picture = np.full((HEIGHT * PX, WIDTH * PX, 3), bgr(colour), np.uint8)

    def fill(self, colour: str, points: Points, edge: bool = False) -> None:
        cv2.fillPoly(self.page, [sixteenths(points)], bgr(colour), cv2.LINE_AA, 4)
        if edge:
            self.line(BLACK, 0.25, joined(points, points[:1]))

    def line(self, colour: str, width: float, points: Points) -> None:
        thickness = max(1, round(width * PX))
        cv2.polylines(
            self.page, [sixteenths(points)], False, bgr(colour), thickness, cv2.LINE_AA, 4
        )

    def pip(self, suit: str, x: float, y: float, size: float) -> None:
        """Draw a suit's symbol, upside down if `size` is negative."""
        for part in PIPS[suit]:
            self.fill(ink_of(suit), part * size + (x, y))

    def letter(self, colour: str, letter: str, x: float, top: float, size: float) -> None:
        for stroke in LETTERS[letter]:
            self.line(colour, size / 7, (stroke - (3, 0)) * size / 10 + (x, top))

    def double(self) -> None:
        """Copy the upper half onto the lower, turned about."""
        half = len(self.page) // 2
        self.page[half:] = self.page[:half][::-1, ::-1]


def sixteenths(points: Points) -> Points:
    return np.array(np.rint((points * PX - 0.5) * 16), np.int32)


def box(left: float, top: float) -> Points:
    right, bottom = WIDTH - left, HEIGHT - top
    return path(left, top, right, top, right, bottom, left, bottom, left, top)


def ink_of(suit: str) -> str:
    return RED if suit in "DH" else BLACK


def head(sheet: Sheet, x: float, y: float) -> None:
    sheet.fill(PAPER, arc(x, y, 5, 6.5), edge=True)
    for side in (-2.2, 2.2):
        sheet.line(BLUE, 0.25, arc(x + side, y - 1.4, 1.4, 1, 200, 340))
        sheet.fill(BLUE, arc(x + side, y - 1, 0.5, 0.5))
    sheet.line(BLUE, 0.25, path(x, y - 1, x - 0.9, y + 1.8, x + 0.4, y + 1.8))
    sheet.line(RED, 0.5, arc(x, y + 3, 1.5, 0.8, 20, 160))


def robe(sheet: Sheet, cloth: str, trim: str) -> None:
    sheet.fill(cloth, path(11, 45, 13, 35, 27, 28, 40, 28, 50, 34, 52, 45), edge=True)
    sheet.fill(trim, path(26, 29, 41, 29, 37, 45, 26, 45), edge=True)
    for y in (34, 38, 42):
        sheet.line(PAPER, 0.5, path(27, y, 29.5, y - 2, 32, y, 34.5, y - 2, 37, y))
        for x in (16, 47):
            sheet.fill(PAPER, arc(x, y + 1.5, 1.1, 1.1), edge=True)
    for sash in (path(22, 31, 26, 29, 26, 45, 21, 45), path(41, 29, 44, 31, 42, 45, 37, 45)):
        sheet.fill(GOLD, sash, edge=True)
        for along in np.linspace(0.1, 0.9, 6):
            sheet.line(BLACK, 0.25, sash[:2] + (sash[:1:-1] - sash[:2]) * along)


def court(sheet: Sheet, rank: str, suit: str) -> None:
    """Draw the upper half of a court card."""
    cloth, trim = (RED, BLUE) if suit in "HC" else (BLUE, RED)
    robe(sheet, cloth, trim)
    hair = 32 if rank == "Q" else 27
    sheet.fill(GOLD, path(28, 15, 40, 15, 42.5, hair, 25.5, hair), edge=True)
    if rank == "K":
        sheet.fill(PAPER, path(29, 24, 39, 24, 38, 31, 34, 33, 30, 31), edge=True)
    head(sheet, 34, 21.5)
    if rank == "J":
        sheet.fill(RED, path(28, 16.5, 25, 10, 43, 10, 40, 16.5), edge=True)
    else:
        crown = path(28, 16.5, 25.5, 9, 30.5, 12.5, 34, 9, 37.5, 12.5, 42.5, 9, 40, 16.5)
        sheet.fill(GOLD, crown, edge=True)
    sheet.line(trim, 1, path(28.5, 15.5, 39.5, 15.5))
    sheet.line(BLACK, 0.75, path(48, 36, 48, 22))
    if rank == "Q":
        sheet.fill(RED, arc(48, 21, 2.4, 2.4), edge=True)
    else:
        sheet.fill(GOLD, path(48, 10, 49.5, 14, 49.5, 28, 46.5, 28, 46.5, 14), edge=True)
    sheet.line(BLUE, 0.4, box(10.5, 8))
    sheet.pip(suit, 17.5, 16, 11.5)


def suited(sheet: Sheet, rank: str, suit: str) -> None:
    if rank in ("J", "Q", "K"):
        court(sheet, rank, suit)
    sheet.letter(ink_of(suit), rank, 5.6, 5, 7.5)
    sheet.pip(suit, 5.6, 17.8, 6)
    sheet.double()
    if rank == "A":
        sheet.pip(suit, MIDDLE, HEIGHT / 2, 26 if suit == "S" else 17)
    sides, centre = ROWS.get(rank, ((), ()))
    for x, rows in ((MIDDLE - 13, sides), (MIDDLE, centre), (MIDDLE + 13, sides)):
        for row in rows:
            sheet.pip(suit, x, HEIGHT / 2 + row, -13.5 if row > 0 else 13.5)


def joker(sheet: Sheet) -> None:
    for place, letter in enumerate(JOKER):
        sheet.letter(BLACK, letter, 5.6, 4.5 + 5.6 * place, 4.2)
    sheet.double()
    for side, colour in ((-1, RED), (1, BLUE)):
        leg = path(0, 54, 9, 54, 12, 64, 8, 73, 15, 76, 4, 76, 6, 64)
        coat = path(0, 33, 8, 34, 18, 43, 16, 46, 8, 41, 11, 58, 5, 54, 0, 59)
        cap = path(0, 24, 0, 11, 3, 19, 10, 15, 14, 22, 8, 20, 5, 25)
        for part, cloth in ((leg, GOLD), (coat, colour), (cap, colour), (arc(14, 23, 2, 2), GOLD)):
            sheet.fill(cloth, part * (side, 1) + (MIDDLE, 0), edge=True)
    head(sheet, MIDDLE, 28.5)


def back(sheet: Sheet) -> None:
    sheet.fill(BLUE, box(4, 4))
    for x in np.linspace(8, WIDTH - 8, 13):
        for y in np.linspace(8, HEIGHT - 8, 19):
            sheet.line(PAPER, 0.25, path(x, y - 2, x + 2, y, x, y + 2, x - 2, y, x, y - 2))


@cache
def face(card: str) -> Picture:
    """Draw a card, in BGRA."""
    sheet, shape = Sheet(PAPER), Sheet("000000")
    if card == BACK:
        back(sheet)
    elif card == JOKER:
        joker(sheet)
    else:
        suited(sheet, card[:-1], card[-1])
    corners = enumerate(box(3.5, 3.5)[:4], 2)
    rim = joined(*(arc(x, y, 3.5, 3.5, 90 * n, 90 * n + 90) for n, (x, y) in corners))
    sheet.line("b4b2aa", 0.25, joined(rim, rim[:1]))
    shape.fill("ffffff", rim)
    return np.dstack([sheet.page, shape.page[..., 0]])
