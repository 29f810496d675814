"""Arms made from photographs of hands on green, each with its fingers to the left."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from slapref.core.errors import BadInputError
from slapref.core.pictures import Picture

from .paint import Colour, clouds

SHAPES = ("flat", "fist", "two-fingers")  # a photograph's name starts with one
TONES = {
    "very-light": (172, 188, 220),
    "light": (138, 162, 208),
    "medium": (104, 136, 185),
    "tan": (78, 112, 162),
    "dark": (52, 74, 112),
    "very-dark": (36, 45, 64),
}
WRIST = 20  # columns of the photograph that are repeated along the arm
ARM = 16  # palm radii


@dataclass(frozen=True)
class Cutout:
    picture: Picture  # B G R A
    palm: float  # its radius in pixels
    skin: Picture  # its usual colour


def photographs(folder: Path, shape: str, aside: bool) -> list[Path]:
    """Return every fourth photograph of a shape if `aside`, and otherwise the rest."""
    paths = sorted(folder.glob(f"{shape}-*.jpg"))
    return [path for n, path in enumerate(paths) if (n % 4 == 3) == aside]


@cache
def cut_out(path: Path) -> Cutout | None:
    """Key out the green. Return None unless a whole hand and a bare wrist are in the picture."""
    photograph = cv2.imread(str(path))
    if photograph is None:
        return None
    _, green, red = cv2.split(cv2.GaussianBlur(photograph, (3, 3), 0).astype(np.float32))
    _, parts, sizes, _ = cv2.connectedComponentsWithStats((red > green).astype(np.uint8))
    if len(sizes) < 2:
        return None
    mask = (parts == 1 + sizes[1:, cv2.CC_STAT_AREA].argmax()).astype(np.uint8) * 255
    if mask[0].any() or mask[-1].any() or not mask[:, -WRIST:].any(axis=0).all():
        return None
    depth = cv2.distanceTransform(mask, cv2.DIST_L2, 5)
    palm, wrist = float(depth.max()), mask[:, -1] > 0
    skin = np.median(photograph[depth > 6], axis=0)
    bare = np.abs(np.log((np.median(photograph[wrist, -1], axis=0) + 1) / (skin + 1))).max() < 0.45
    if not bare or not 1.1 * palm < wrist.sum() < 1.75 * palm:
        return None
    # The green lights the hand's edges, so they take the skin's hue.
    grey = photograph[..., 2:] / skin[2] * skin
    inside = np.clip(depth / 12, 0, 1)[..., None]
    colour = np.clip(photograph * inside + grey * (1 - inside), 0, 255).astype(np.uint8)
    alpha = cv2.GaussianBlur(cv2.erode(mask, np.ones((2, 2), np.uint8)), (3, 3), 0)
    return Cutout(np.dstack([colour, alpha]), palm, skin)


def choose_cutout(rng: Generator, folder: Path, shape: str, aside: bool) -> Cutout:
    paths = photographs(folder, shape, aside)
    for n in rng.permutation(len(paths)):
        if cutout := cut_out(paths[n]):
            return cutout
    raise BadInputError(f"{folder} has too few hands on green named {shape}-*.jpg. Add some.")


def with_arm(cutout: Cutout) -> Picture:
    """Extend the wrist to the right, by stretching its last columns and widening them."""
    hand = cv2.copyMakeBorder(cutout.picture, 30, 30, 0, 0, cv2.BORDER_CONSTANT)
    rows, columns = hand.shape[:2]
    cover = hand[..., 3] / 255
    widths = np.maximum(cover.sum(axis=0), 1)
    middles = np.arange(rows) @ cover / widths
    along = np.arange(round(ARM * cutout.palm))
    source = columns - 1 - np.abs((along**0.8 + WRIST - 1) % (2 * WRIST - 2) - WRIST + 1)
    nearest = source.round().astype(int)
    width = widths[-1] * (1 + 0.4 * np.tanh(along / (4 * cutout.palm)))
    y = middles[nearest] + (np.arange(rows)[:, None] - middles[-1]) * widths[nearest] / width
    x = np.broadcast_to(source, y.shape)
    arm = cv2.remap(hand, x.astype(np.float32), y.astype(np.float32), cv2.INTER_LINEAR)
    return np.hstack([hand, cv2.blur(arm, (35, 1))])


def add_sleeve(rng: Generator, arm: Picture, cuff: int, colour: Colour) -> None:
    sleeve = arm[:, cuff:]
    alpha = cv2.dilate(np.ascontiguousarray(sleeve[..., 3]), np.ones((13, 1), np.uint8))
    roundness = 0.45 + 0.55 * cv2.blur(alpha, (1, 41)) / 255
    folds = 1 + 0.12 * clouds(rng, (alpha.shape[1], alpha.shape[0]), 30, 6)
    sleeve[..., :3] = np.clip((roundness * folds)[..., None] * colour, 0, 255)
    sleeve[..., 3] = alpha


def dressed(
    rng: Generator, cutout: Cutout, skin: Colour, sleeve: Colour | None, mirrored: bool
) -> tuple[Picture, float]:
    """Return an arm that runs to the right from its fingertips, and the row of those."""
    arm = with_arm(cutout)
    arm = cv2.transform(arm, np.diag([*(skin / cutout.skin), 1]))
    if sleeve:
        cuff = cutout.picture.shape[1] + round(rng.uniform(0, 1.5) * cutout.palm)
        add_sleeve(rng, arm, cuff, sleeve)
    if mirrored:
        arm = cv2.flip(arm, 0)
    left, top, _, height = cv2.boundingRect(np.ascontiguousarray(arm[..., 3]))
    arm = np.ascontiguousarray(arm[top : top + height, left:])
    return arm, float(np.nonzero(arm[:, : round(cutout.palm / 2), 3])[0].mean())
