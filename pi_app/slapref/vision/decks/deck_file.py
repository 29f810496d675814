"""Teaches, stores and opens decks. A taught deck is a zip file of `deck.json` and PNGs."""

import io
import json
import re
import struct
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from slapref.core.errors import BadInputError, unknown
from slapref.core.files import home, located, read_bytes, save, unwritable
from slapref.core.pictures import Picture, hushed
from slapref.rules.games import slamwich_card
from slapref.vision.decks.tracing import traced
from slapref.vision.detect.finder import Outline
from slapref.vision.detect.views import cut_out, scaling
from slapref.vision.read.matching import Cutout
from slapref.vision.read.reading import Reader, load_picture
from slapref.vision.read.standard import LETTERINGS, StandardReader
from slapref.vision.read.taught import TaughtReader

FORMAT = 1
DEMO = "simulated-sandwich"  # `demo` keeps its deck beside the taught ones
PRINTED = "print-and-play"  # the project's own, which hardware/build.py makes
PRINTED_FILE = Path(__file__).with_name(f"{PRINTED}.zip")
BUILT_IN = (PRINTED, *LETTERINGS)
MAX_PICTURES, MAX_MB = 500, 250
STORED_PX = 384  # more than is compared today, so that a later release need not ask again
PICTURE_TYPES = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff", ".heic"}


@dataclass(frozen=True)
class Lesson:
    """One picture of one kind of card, cropped to the card and a little table."""

    kind: str
    picture: Picture
    outline: Outline

    def cutout(self) -> Cutout:
        return Cutout.whole(self.picture, self.outline)


@dataclass(frozen=True)
class Deck:
    lessons: Sequence[Lesson]
    counts: dict[str, int] = field(default_factory=dict)  # of each kind, if they are known


def lesson_from(kind: str, picture: Picture, outline: Outline | None = None) -> Lesson:
    outline = outline or traced(picture)
    if not outline:
        raise BadInputError("no card can be found. Photograph one card, whole, on a plain table.")
    side = float(np.abs(outline.points - outline.centre).max()) * 2.3
    zoom = STORED_PX / side
    onto = scaling(zoom, None, *(STORED_PX / 2 - outline.centre * zoom))
    points = (outline.points - outline.centre) * zoom + STORED_PX / 2
    return Lesson(kind, cut_out(picture, onto, (STORED_PX, STORED_PX)), Outline(points))


def pictures_in(folder: Path) -> list[tuple[str, Path]]:
    def visible(parent: Path) -> list[Path]:
        try:
            return sorted(p for p in parent.iterdir() if not p.name.startswith((".", "__MACOSX")))
        except OSError as error:
            raise BadInputError(f"{parent}: {error.strerror}. Check the folder's name.") from None

    found = []
    for kind in (path for path in visible(folder) if path.is_dir()):
        paths = [path for path in visible(kind) if path.suffix.casefold() in PICTURE_TYPES]
        with located(kind):
            if not paths:
                raise BadInputError("it holds no picture. Add a JPEG or PNG, or remove the folder.")
            found += [(slamwich_card(kind.name), path) for path in paths]
    if not found:
        raise BadInputError(
            f"{folder} has no sub-folders. Make one for each kind of card, such as bacon or "
            "muncher-2, and put its picture inside."
        )
    if len(found) > MAX_PICTURES:
        raise BadInputError(f"{folder}: the limit is {MAX_PICTURES} pictures. Remove some.")
    return found


def lessons_in(folder: Path) -> list[Lesson]:
    lessons = []
    for kind, source in pictures_in(folder):
        picture = load_picture(source)
        with located(source):
            lessons.append(lesson_from(kind, picture))
    return lessons


def teach(name: str, folder: Path) -> list[Lesson]:
    """Nothing is stored unless every picture is good."""
    path, lessons = deck_path(name), lessons_in(folder)
    store(path, Deck(lessons))
    return lessons


def deck_path(name: str) -> Path:
    if name.casefold() in BUILT_IN:
        raise BadInputError(f"{name} is a built-in deck. Choose another name.")
    if not re.fullmatch(r"\w[\w '.-]{0,39}", name):
        raise BadInputError(f"{name[:50]!r} cannot name a deck. Use 1 to 40 letters and digits.")
    return home() / "decks" / f"{name.casefold()}.zip"


def taught_decks() -> list[str]:
    return sorted(path.stem for path in (home() / "decks").glob("*.zip") if path.stem != DEMO)


def file_of(name: str) -> Path:
    return PRINTED_FILE if name.casefold() == PRINTED else deck_path(name)


def delete(name: str) -> None:
    path = deck_path(name)
    try:
        path.unlink()
    except FileNotFoundError:
        raise unknown("deck", name, taught_decks()) from None
    except OSError as error:
        raise unwritable(path.parent, error) from None


def store(path: Path, deck: Deck) -> None:
    """Its entries are undated, so the same deck is always the same file."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        listing = []
        for number, lesson in enumerate(deck.lessons):
            name, outline = f"{number}.png", lesson.outline.points.astype(float).round(2)
            archive.writestr(
                zipfile.ZipInfo(name), cv2.imencode(".png", lesson.picture)[1].tobytes()
            )
            listing.append({"kind": lesson.kind, "file": name, "outline": outline.tolist()})
        contents = {"format": FORMAT, "pictures": listing, "counts": deck.counts}
        archive.writestr(zipfile.ZipInfo("deck.json"), json.dumps(contents))
    save(path, data.getvalue())


def load(name: str) -> Deck:
    if name.casefold() not in (*taught_decks(), DEMO, PRINTED):
        raise unknown("deck", name, [*taught_decks(), *BUILT_IN])
    with located(file_of(name)):
        return unpacked(read_bytes(file_of(name), MAX_MB))


def unpacked(data: bytes) -> Deck:
    """It may have come from anyone."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_MB * 1_000_000:
                raise BadInputError(f"the limit for a deck is {MAX_MB} MB. Teach it with fewer.")
            deck = json.loads(archive.read("deck.json"))
            if deck["format"] > FORMAT:
                raise BadInputError("a later slapref taught this. Upgrade slapref.")
            counts = {slamwich_card(k): range(100)[n] for k, n in deck.get("counts", {}).items()}
            if not 0 < len(deck["pictures"]) <= MAX_PICTURES:
                raise ValueError
            return Deck([stored_lesson(archive, entry) for entry in deck["pictures"]], counts)
    except BadInputError:
        raise
    except Exception:  # noqa: BLE001 (zipfile, zlib, json and OpenCV fail in a dozen ways)
        raise BadInputError("this is damaged, or no deck. Export or teach it again.") from None


def stored_lesson(archive: zipfile.ZipFile, entry: dict[str, Any]) -> Lesson:
    png, points = archive.read(entry["file"]), np.array(entry["outline"], float)
    sides = struct.unpack(">II", png[16:24])
    if not png.startswith(b"\x89PNG") or max(sides) > 2 * STORED_PX or len(points) > 5000:
        raise ValueError
    with hushed():
        picture = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)
    outline = Outline(points)
    if picture is None or not np.abs(points).max() < 2 * STORED_PX or outline.size < 20:
        raise ValueError
    return Lesson(slamwich_card(entry["kind"]), picture, outline)


def reader_of(lessons: Sequence[Lesson]) -> TaughtReader:
    return TaughtReader([(lesson.kind, lesson.cutout()) for lesson in lessons])


def open_reader(name: str, one_deck: bool = True) -> Reader:
    """`one_deck` says that every card it will see is of the same pack."""
    if name.casefold() in LETTERINGS:
        return StandardReader(LETTERINGS[name.casefold()], learns=one_deck)
    return reader_of(load(name).lessons)
