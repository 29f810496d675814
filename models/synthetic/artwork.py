"""Artwork and fonts from Debian packages, rasterised once into a cache."""

import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from slapref.core.pictures import Picture
from slapref.vision.detect.views import NUMBERS, SUITS

CACHE = Path(__file__).parents[1] / "work" / "artwork"
SHARE = Path("/usr/share")
WIDTH, HEIGHT = 180, 256

# Each deck with the letters on its jack, queen and king.
DECKS = {
    "ancient_french": "VDR",
    "berlin": "BDK",
    "lattmann": "BDK",
    "rheinland": "BDK",
    **dict.fromkeys(
        ("anglo", "anglo_bitmap", "anglo_modern", "anglo_poker", "atlasnye", "bellot"), "JQK"
    ),
    **dict.fromkeys(("dondorf", "gnomangelo_bitmap", "ornamental", "paris", "plastic"), "JQK"),
}
# Lettered in other ways, so only their figures, jokers and backs are used.
# neoclassical and tigullio are in neither list: benchmarks rely on their being unseen.
FIGURE_DECKS = ("orell", "slavic_costumes", "tarocco", "guyenne-classic")
CLIP_ART = ("food", "animals", "people", "plants", "tools", "transportation", "recreation/toys")
FONTS = (
    "truetype/dejavu/DejaVuS*.ttf",
    "truetype/liberation*/Liberation*.ttf",
    "truetype/freefont/FreeS*.ttf",
    "truetype/open-sans/*.ttf",
    "opentype/urw-base35/[CPU]*.otf",
    "opentype/urw-base35/Nimbus[RS]*.otf",
    "*/*/RobotoSlab-[BMR]*.?tf",
    "*/*/OldStandard-*.?tf",
)


@dataclass(frozen=True)
class Face:
    picture: Picture  # B G R A
    index: str  # one of INDICES, or "back"
    suit: str | None = None


def installed(paths: list[Path], package: str) -> list[Path]:
    if not paths:
        raise SystemExit(f"Training needs the Debian package {package}: see models/README.md.")
    return sorted(paths)


def rasterised(svg: Path, *options: str) -> Picture | None:
    png = CACHE / f"{svg.parent.name}-{svg.stem}.png"
    if not png.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        drawn = subprocess.run(["rsvg-convert", *options, svg], capture_output=True, check=False)
        png.write_bytes(drawn.stdout)
    return cv2.imread(str(png), cv2.IMREAD_UNCHANGED) if png.stat().st_size else None


@cache
def deck(name: str) -> list[Face]:
    """One of Aisleriot's sheets: a row of 13 for each suit, then two jokers and the back."""
    (svg,) = installed(list(SHARE.glob(f"aisleriot/cards/{name}.svgz")), "gnome-cards-data")
    sheet = rasterised(svg, "-w", str(13 * WIDTH), "-h", str(5 * HEIGHT), "-b", "white")
    assert sheet is not None

    def at(row: int, column: int) -> Picture:
        cell = sheet[row * HEIGHT : (row + 1) * HEIGHT, column * WIDTH : (column + 1) * WIDTH]
        # The drawn outline goes: a real card has none.
        return cv2.resize(cell[4:-4, 4:-4, :3], (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)

    indices = (*NUMBERS, *DECKS.get(name, "JQK"))
    return [
        *(
            Face(at(row, column), index, suit)
            for row, suit in enumerate(SUITS)
            for column, index in enumerate(indices)
        ),
        Face(at(4, 0), "JOKER"),
        Face(at(4, 1), "JOKER"),
        Face(at(4, 2), "back"),
    ]


def trimmed(mask: Picture) -> Picture:
    x, y, width, height = cv2.boundingRect((mask > 40).astype(np.uint8))
    return mask[y : y + height, x : x + width]


@cache
def pips() -> list[dict[str, Picture]]:
    """Each deck's four suit shapes, lifted from the middle of its threes."""
    found = []
    for name in DECKS:
        shapes = {}
        for row, suit in enumerate(SUITS):
            middle = deck(name)[13 * row + 2].picture[90:166, 52:128, 1]
            ink = cv2.normalize(255 - middle, middle.copy(), 0, 300, cv2.NORM_MINMAX)
            _, parts, sizes, _ = cv2.connectedComponentsWithStats((ink > 110).astype(np.uint8))
            largest = (parts == 1 + sizes[1:, 4].argmax()).astype(np.uint8)
            shapes[suit] = trimmed(ink * cv2.dilate(largest, np.ones((3, 3), np.uint8)))
        found.append(shapes)
    return found


@cache
def fonts() -> list[Path]:
    paths = [path for pattern in FONTS for path in (SHARE / "fonts").glob(pattern)]
    slanted = ("Italic", "Oblique", "Light")
    upright = [path for path in paths if not any(word in path.name for word in slanted)]
    return installed(upright, "fonts-dejavu")


@cache
def glyph(text: str, font: Path) -> Picture:
    page = Image.new("L", (70 * len(text) + 30, 100))
    ImageDraw.Draw(page).text((10, 5), text, 255, ImageFont.truetype(font, 64))
    return trimmed(np.array(page))


@cache
def clip_art() -> list[Picture]:
    folder = SHARE / "openclipart" / "svg"
    svgs = [svg for topic in CLIP_ART for svg in (folder / topic).rglob("*.svg")]
    small = [svg for svg in installed(svgs, "openclipart-svg") if svg.stat().st_size < 60_000]
    drawn = (rasterised(svg, "-a", "-w", "128", "-h", "128") for svg in small[::2])
    return [
        art
        for art in drawn
        if art is not None and art.shape[2:] == (4,) and min(art.shape[:2]) > 40
        if art[..., 3].mean() > 40
    ]


@cache
def photographs() -> list[Picture]:
    paths = installed(list(SHARE.glob("backgrounds/mate/nature/*.jpg")), "mate-backgrounds")
    read = (cv2.imread(str(path), cv2.IMREAD_REDUCED_COLOR_2) for path in paths)
    return [picture for picture in read if picture is not None]
