"""Teaches, stores and opens decks. A taught deck is a zip file of `deck.json` and PNGs."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from slapref.core.errors import BadInputError
from slapref.core.files import located, read_bytes
from slapref.core.pictures import Picture, hushed
from slapref.vision.decks.catalog import (
    LETTERINGS,
    MAX_MB,
    STORED_PX,
    Entry,
    deck_path,
    digest,
    file_name,
    reading,
    unzipped,
    write,
)
from slapref.vision.decks.folders import pictures_in
from slapref.vision.decks.tracing import traced
from slapref.vision.detect.finder import Outline
from slapref.vision.detect.views import cut_out, filled, scaling
from slapref.vision.read.matching import Cutout
from slapref.vision.read.reading import Reader, load_picture
from slapref.vision.read.standard import StandardReader
from slapref.vision.read.taught import TaughtReader


@dataclass(frozen=True)
class Lesson:
    """One picture of one kind of card, cropped to the card and a little table."""

    kind: str
    picture: Picture
    outline: Outline
    learnt: bool = False  # in play, when a player named it

    def cutout(self) -> Cutout:
        return Cutout.whole(self.picture, self.outline)


@dataclass(frozen=True)
class TaughtDeck:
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


def lessons_from(pictures: Iterable[tuple[str, Path]]) -> Iterator[Lesson]:
    for kind, source in pictures:
        picture = load_picture(source)
        with located(source):
            lesson = lesson_from(kind, picture)
        yield lesson


def lessons_in(folder: Path) -> list[Lesson]:
    return list(lessons_from(pictures_in(folder).pictures))


def teach(name: str, pictures: Iterable[tuple[str, Path]]) -> None:
    """Teach a deck from each picture's kind and file. Nothing is stored unless all are good."""
    write(deck_path(name), map(encoded, lessons_from(pictures), itertools.count()), {})


def store(path: Path, deck: TaughtDeck) -> None:
    write(path, map(encoded, deck.lessons, itertools.count()), deck.counts)


def encoded(lesson: Lesson, number: int = 0) -> tuple[Entry, bytes]:
    """Return a lesson as it is stored. A taught picture's file is named by its `number`."""
    png = cv2.imencode(".png", lesson.picture)[1].tobytes()
    outline = lesson.outline.points.astype(float).round(2).tolist()
    return Entry(lesson.kind, file_name(png, number, lesson.learnt), outline, lesson.learnt), png


def load(name: str) -> TaughtDeck:
    with reading(name) as data:
        return unpacked(data)


def unpacked(data: bytes) -> TaughtDeck:
    with unzipped(data) as (_, contents):
        return TaughtDeck(list(lessons_of(data)), contents.counts)


def lessons_of(data: bytes) -> Iterator[Lesson]:
    """Yield a deck's lessons one by one, since all of a large deck's would fill a Pi's memory."""
    with unzipped(data) as (archive, contents):
        for entry in contents.pictures:
            yield stored_lesson(entry, archive.read(entry.file))


def check(name: str) -> None:
    """Refuse a deck that has a damaged picture."""
    with reading(name) as data:
        for _ in lessons_of(data):
            pass


def install(path: Path, data: bytes) -> None:
    """Store a deck that was exported, if every picture in it is good."""

    def checked(entry: Entry, number: int) -> tuple[Entry, bytes]:
        stored_lesson(entry, png := archive.read(entry.file))
        return replace(entry, file=file_name(png, number, entry.learnt)), png

    with unzipped(data) as (archive, contents):
        write(path, map(checked, contents.pictures, itertools.count()), contents.counts)


def stored_lesson(entry: Entry, png: bytes) -> Lesson:
    points = np.array(entry.outline, float)
    if len(points) > 5000:
        raise ValueError
    with hushed():
        picture = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)
    outline = Outline(points)
    if picture is None or not np.abs(points).max() < 2 * STORED_PX or outline.size < 20:
        raise ValueError
    return Lesson(entry.kind, picture, outline, entry.learnt)


def reader_of(lessons: Iterable[Lesson]) -> TaughtReader:
    return TaughtReader([(lesson.kind, lesson.cutout()) for lesson in lessons])


def open_reader(name: str, one_deck: bool = True) -> Reader:
    """Open a deck's reader. `one_deck` says that every card it will see is of the same pack."""
    if name.casefold() in LETTERINGS:
        return StandardReader(LETTERINGS[name.casefold()], learns=one_deck)
    with reading(name) as data:
        return reader_of(lessons_of(data))


def cut_out_png(lesson: Lesson) -> bytes:
    """Cut a card out, so that nothing else that the camera saw is in its picture."""
    alpha = filled(lesson.outline.points, lesson.picture.shape) * np.uint8(255)
    x, y, width, height = cv2.boundingRect(alpha)
    soft = np.minimum(alpha, cv2.GaussianBlur(alpha, (0, 0), 1.5))
    card = np.dstack([lesson.picture * (alpha[..., None] > 0), soft])
    return cv2.imencode(".png", card[y : y + height, x : x + width])[1].tobytes()


@lru_cache(4)
def faces(path: Path, changed: int) -> dict[str, bytes]:
    """Return a PNG of each kind in a deck, cached until its file is `changed`."""
    with located(path), unzipped(read_bytes(path, MAX_MB)) as (archive, contents):
        firsts = {entry.kind: entry for entry in contents.pictures[::-1]}
        return {
            kind: cut_out_png(stored_lesson(entry, archive.read(entry.file)))
            for kind, entry in firsts.items()
        }


@lru_cache(4)
def view_faces(path: Path, changed: int) -> dict[str, bytes]:
    """Return a PNG of each view that a deck has learnt, cached until its file is `changed`."""
    with reading(path.stem) as data, unzipped(data) as (archive, contents):
        pngs = ((entry, archive.read(entry.file)) for entry in contents.pictures if entry.learnt)
        return {digest(png): cut_out_png(stored_lesson(entry, png)) for entry, png in pngs}
