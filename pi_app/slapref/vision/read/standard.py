"""Reads standard cards by weighing three readings: the whole face, and two index corners."""

import cv2
import numpy as np

from slapref.core.observations import BACK
from slapref.core.pictures import Picture
from slapref.vision.detect.finder import Detection, Outline
from slapref.vision.detect.network import network
from slapref.vision.detect.views import (
    COURT_LETTERS,
    FACE,
    FACES,
    INDEX,
    INDICES,
    NUMBERS,
    SUITS,
    UNIT_CARD,
    Points,
    View,
    carried,
    cut_out,
    placing,
    turning,
)
from slapref.vision.read.reading import Reading

WIDTH = 0.68  # of a card's length
LENGTHS = 96 * 0.9 ** np.arange(12)

SURE = 0.95
CAUTION = 1.5  # the networks are surer on drawn cards than they should be on real ones
SLIP = 0.003  # the chance that a reading is sure and wrong
# The chance that a corner shows no index: in plain view, and under a finger or out of frame.
BLANK, HIDDEN = 0.01, 0.5
ODD_FACE = 0.02  # that a card is laid out like none that the face network knows
ODD_PRINT = 0.003  # that both corners are misread alike, being in the same odd lettering
ONE_PRINT = 0.35  # how much less than two readings two corners are
RARE = 0.2  # jokers, which any ornament can look like
STRAY = 0.03  # that a given index lies in the corner of something that is no top card
GOLDEN_ANGLE = 2.4  # turning by it again and again never repeats a direction
SCANNED, FITTED = 900, 24  # poses that a scan tries, and that it goes on to read

RANKS = {"B": "J", "D": "Q", "H": "K", "R": "K"}
V_BESIDE = {"R": "J", "H": "Q"}

NAMES = (*NUMBERS, "J", "Q", "K", "V", "JOKER")
COURTS = slice(len(NUMBERS), NAMES.index("JOKER"))
INDEX_NAMES = np.array([[RANKS.get(i, i) == name for i in INDICES] for name in NAMES], np.float32)
FACE_NAMES = np.array(
    [[face == ("court" if name in COURT_LETTERS else name) for face in FACES] for name in NAMES],
    np.float32,
)
FACE_NAMES[0, FACES.index("court")] = 0.2  # some aces carry a picture
NO_FACE = [FACES.index(BACK), FACES.index("other")]


def oblongs(detection: Detection, most: int) -> list[Points]:
    """Return the ways that a card could lie in the pile, those that best follow its edge first."""
    found: list[tuple[float, Points]] = []
    turns = list(detection.window.turns(detection.cards))
    sizes = 0
    for length in LENGTHS:
        box = (round(length * WIDTH), round(length))
        step = max(2, round(length * 0.09))
        for _, cards, to_picture in turns:
            inside = cv2.blur(cards, box, borderType=cv2.BORDER_CONSTANT)[::step, ::step]
            around = cv2.blur(cards, (box[0] + 10, box[1] + 10))[::step, ::step]
            for y, x in np.argwhere(inside > 0.92):
                corners = (UNIT_CARD - 0.5) * box + (x * step, y * step)
                found.append((inside[y, x] - around[y, x], carried(to_picture, corners)))
        sizes += bool(found)
        if sizes == 6:  # a card is never much smaller than its pile is wide
            break
    return [corners for _, corners in sorted(found, key=lambda each: -each[0])[:most]]


def chances(logits: Picture) -> Picture:
    odds = np.exp((logits - logits.max()) / CAUTION)
    shares: Picture = odds / odds.sum()
    return shares


def shown(picture: Picture, corners: Points, view: View) -> Picture:
    return cut_out(picture, view.from_card @ np.linalg.inv(placing(corners)), view.size)


def fitted(picture: Picture, corners: Points) -> tuple[Points, Picture]:
    """Move the corners onto the card by the face network. Return them, and its last answer."""
    for _ in range(4):
        answer = network("face")(shown(picture, corners, FACE))
        astray = np.clip(answer[-8:].reshape(4, 2) / 10, -0.2, 0.2)
        corners = np.roll(carried(placing(corners), UNIT_CARD + astray), 2, axis=0)
        if np.abs(astray).max() < 0.03:
            break
    return corners, answer


def in_plain_view(detection: Detection, corners: Points) -> bool:
    """Whether the index in the first corner can be seen."""
    spot = carried(detection.window.from_picture @ placing(corners), np.array([[0.1, 0.1]]))[0]
    x, y = np.clip(np.nan_to_num(spot), 0, len(detection.clear) - 1).astype(int)
    return bool(detection.clear[y, x])


def likeliest(picture: Picture, poses: list[Points], most: int) -> list[Points]:
    def doubt(corners: Points) -> float:
        answer = network("face")(shown(picture, corners, FACE))
        return float(chances(answer[: len(FACES)])[NO_FACE].sum())

    return sorted(poses, key=doubt)[:most]


def laid_within(outline: Outline, card: Points, attempt: int) -> list[Points]:
    """Return a card's corners at every turn, in an outline that may hold several cards."""
    centres = [outline.centre]
    if outline.size > 1.04 * Outline(card).size:
        aside = carried(turning(attempt * GOLDEN_ANGLE), np.array([[1.0, 0], [-1, 0]]))
        centres += list(outline.centre + aside * 0.2 * outline.size)
    turns = [carried(turning(step * np.pi / 12), card - card.mean(axis=0)) for step in range(12)]
    return [turned + centre for centre in centres for turned in turns]


class StandardReader:
    """Reads standard cards. If it `learns`, all are of one deck, whose kings tell what V is."""

    def __init__(self, v_means: str | None = None, learns: bool = False) -> None:
        self._v_means, self._learns = v_means, learns
        self._last: Points | None = None  # a fixed camera sees the next card much as the last
        self._searches = 0

    def read(self, detection: Detection, outline: Outline, thorough: bool = False) -> Reading:
        corners = outline.corners()
        poses = [corners]
        across, down = np.linalg.norm(corners[1:3] - corners[:2], axis=1)
        if across > 0.72 * down:  # a tilted camera can make it look wide
            poses.append(np.roll(corners, 1, axis=0))
        if thorough and self._last is not None and self._learns:
            self._searches += 1
            poses += laid_within(outline, self._last, self._searches)
            poses = likeliest(detection.picture, poses, 2)
        best = Reading()
        for pose in poses:
            reading = self._read(detection, pose)
            if reading.card:
                return reading
            best = max(best, reading, key=lambda each: each.confidence)
        return best

    def scan(self, detection: Detection) -> list[Reading]:
        poses = likeliest(detection.picture, oblongs(detection, SCANNED), FITTED)
        return [self._read(detection, pose) for pose in poses]

    def _read(self, detection: Detection, corners: Points) -> Reading:
        corners, answer = fitted(detection.picture, corners)
        face = chances(answer[: len(FACES)])
        if face[FACES.index(BACK)] > 0.8:
            return Reading(BACK, float(face[FACES.index(BACK)]))
        support, against = np.ones(len(NAMES)), face[NO_FACE].sum() + SLIP
        suits, letters = chances(answer[len(FACES) : -8]) + SLIP, np.ones(len(INDICES))
        printed = 1.0  # that both corners show an index
        for turned in (corners, np.roll(corners, 2, axis=0)):
            answer = network("index")(shown(detection.picture, turned, INDEX))
            index = chances(answer[: len(INDICES)])
            blank = index[-1]
            allowance = BLANK if in_plain_view(detection, turned) else HIDDEN
            support *= INDEX_NAMES @ index + allowance * blank + SLIP
            against *= STRAY + HIDDEN * blank
            suits *= chances(answer[len(INDICES) :]) * (1 - blank) + blank / 4 + SLIP
            letters, printed = letters * index, printed * (1 - blank)
        # Two corners are one print, and a court has no pips to check an odd letter against.
        courts = support[COURTS] ** (1 - ONE_PRINT * printed)
        support[COURTS] = courts * support[COURTS].sum() / courts.sum()
        support[: len(NUMBERS)] += ODD_PRINT
        support *= FACE_NAMES @ face + ODD_FACE
        support[:-1] *= min(1, 16 * suits.sum())  # two suits mean two cards
        support[-1] *= RARE
        name, sureness = NAMES[support.argmax()], float(support.max() / (support.sum() + against))
        if sureness < SURE:
            return Reading(None, sureness)
        self._last = corners
        if self._learns and not self._v_means and letters.max() > 0.95:
            self._v_means = V_BESIDE.get(INDICES[letters.argmax()])
        rank = self._v_means if name == "V" else name
        if rank in (None, "JOKER"):
            return Reading(rank, sureness if rank else 0.5, Outline(corners))
        confidence = sureness * float(suits.max() / suits.sum())
        return Reading(f"{rank}{SUITS[suits.argmax()]}", confidence, Outline(corners), rank)
