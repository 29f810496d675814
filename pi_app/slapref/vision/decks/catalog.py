"""Which decks there are, and what each holds. Importing it loads no OpenCV."""

import io
import json
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from slapref.core.errors import BadInputError, unknown
from slapref.core.files import home, located, read_bytes, replacing, unwritable
from slapref.core.log import log
from slapref.core.names import deck_name, folded, tidy
from slapref.rules.decks import slamwich_card

FORMAT = 1
DEMO = "simulated-sandwich"  # `demo` keeps its deck beside the taught ones
PRINTED = "print-and-play"  # the project's own, which hardware/build.py makes
PRINTED_FILE = Path(__file__).with_name(f"{PRINTED}.zip")
LETTERINGS = {"standard": None, "standard-french": "J", "standard-dutch": "Q"}  # what a V means
BUILT_IN = (PRINTED, *LETTERINGS)
MAX_PICTURES, MAX_MB = 500, 250
MAX_PART_MB = 10  # of a picture, or of `deck.json`
STORED_PX = 384  # more than is compared today, so that a later release need not ask again
MAX_VIEWS = 3  # of one kind, that were learnt in play


@dataclass(frozen=True)
class Entry:
    """One of a deck's pictures."""

    kind: str
    file: str
    outline: object
    learnt: bool = False  # it is a view of an unread card, which a player named


@dataclass(frozen=True)
class Contents:
    """What a deck's `deck.json` says."""

    pictures: list[Entry]
    counts: dict[str, int]


def stored_name(name: str) -> str:
    """Return a deck's name as its file has it, however its accents and apostrophes were typed."""
    taught = taught_decks()
    if name.casefold() in taught:
        return name.casefold()
    wanted = tidy(name).casefold()
    return next((deck for deck in taught if folded(deck) == folded(wanted)), wanted)


def deck_path(name: str) -> Path:
    if (stored := stored_name(name)) in BUILT_IN:
        raise BadInputError(f"{name} is a built-in deck. Choose another name.")
    if stored not in taught_decks():
        deck_name(stored)
    return home() / "decks" / f"{stored}.zip"


def taught_decks() -> list[str]:
    return sorted(path.stem for path in (home() / "decks").glob("*.zip") if path.stem != DEMO)


def file_of(name: str) -> Path:
    return PRINTED_FILE if stored_name(name) == PRINTED else deck_path(name)


def delete(name: str) -> None:
    path = deck_path(name)
    try:
        path.unlink()
    except FileNotFoundError:
        raise unknown("deck", name, taught_decks()) from None
    except OSError as error:
        raise unwritable(path.parent, error) from None


@contextmanager
def reading(name: str) -> Iterator[bytes]:
    """Yield a deck's file, and name it in any message about what is wrong with it."""
    if stored_name(name) not in (*taught_decks(), DEMO, PRINTED):
        raise unknown("deck", name, [*taught_decks(), *BUILT_IN])
    with located(file_of(name)):
        yield read_bytes(file_of(name), MAX_MB)


@contextmanager
def unzipped(data: bytes) -> Iterator[tuple[zipfile.ZipFile, Contents]]:
    """Open a deck's file, which may have come from anyone."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_sizes(archive.infolist())
            deck = json.loads(archive.read("deck.json"))
            if deck["format"] > FORMAT:
                raise BadInputError("a later slapref taught this. Upgrade slapref.")
            if not 0 < len(deck["pictures"]) <= MAX_PICTURES or archive.testzip():
                raise ValueError
            pictures = [
                Entry(slamwich_card(p["kind"]), p["file"], p["outline"], p.get("learnt") is True)
                for p in deck["pictures"]
            ]
            check_sizes([archive.getinfo(entry.file) for entry in pictures])  # some may repeat
            check_pixels([sides_of(archive, entry) for entry in pictures])
            counts = {slamwich_card(k): range(100)[n] for k, n in deck.get("counts", {}).items()}
            yield archive, Contents(pictures, counts)
    except BadInputError:
        raise
    except Exception as error:  # noqa: BLE001 (zipfile, zlib, json and OpenCV fail in a dozen ways)
        log.warning("a deck is damaged: %s", error)
        raise BadInputError("this is damaged, or no deck. Export or teach it again.") from None


def check_sizes(parts: list[zipfile.ZipInfo]) -> None:
    sizes = [part.file_size / 1_000_000 for part in parts]
    if sum(sizes) > MAX_MB or max(sizes, default=0) > MAX_PART_MB:
        raise BadInputError(
            f"the limit for a deck is {MAX_MB} MB, and {MAX_PART_MB} MB a picture. "
            "Teach it with fewer."
        )


def sides_of(archive: zipfile.ZipFile, entry: Entry) -> tuple[int, int]:
    with archive.open(entry.file) as png:
        signature, width, height = struct.unpack(">16sII", png.read(24))
    if signature != b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR":
        raise ValueError("a picture is no PNG")
    return width, height


def check_pixels(sides: list[tuple[int, int]]) -> None:
    pixels, most = sum(width * height for width, height in sides), MAX_PICTURES * STORED_PX**2
    if pixels > most or max(map(max, sides)) > 2 * STORED_PX:
        raise BadInputError(
            f"its pictures have {pixels:,} pixels. The limit is {most:,}, and {2 * STORED_PX} "
            "along a side. Teach it again, or give a file that slapref exported."
        )


def kinds_and_counts(name: str) -> tuple[set[str], dict[str, int]]:
    with reading(name) as data, unzipped(data) as (_, contents):
        return {entry.kind for entry in contents.pictures}, contents.counts


def write(path: Path, pngs: Iterable[tuple[Entry, bytes]], counts: dict[str, int]) -> None:
    """Write a deck. Its entries are undated, so the same deck is always the same file."""
    listing = []
    try:
        with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
            for entry, png in pngs:
                archive.writestr(zipfile.ZipInfo(entry.file), png)
                listing.append({key: value for key, value in asdict(entry).items() if value})
            contents = {"format": FORMAT, "pictures": listing, "counts": counts}
            archive.writestr(zipfile.ZipInfo("deck.json"), json.dumps(contents))
    except OSError as error:
        raise unwritable(path.parent, error) from None


def pngs_and_counts(name: str) -> tuple[list[tuple[Entry, bytes]], dict[str, int]]:
    with reading(name) as data, unzipped(data) as (archive, contents):
        return [(entry, archive.read(entry.file)) for entry in contents.pictures], contents.counts


def views(name: str) -> dict[str, str]:
    """Return the kind of each view that a deck has learnt, by the digest of its PNG."""
    return {digest(png): entry.kind for entry, png in pngs_and_counts(name)[0] if entry.learnt}


def digest(png: bytes) -> str:
    return f"{zlib.crc32(png):08x}"


def file_name(png: bytes, number: int, learnt: bool) -> str:
    return f"view-{digest(png)}.png" if learnt else f"{number}.png"


def add_view(name: str, view: Entry, png: bytes) -> None:
    """Add a view to a deck. If its kind has too many, the oldest goes."""
    pngs, counts = pngs_and_counts(name)
    pngs = [*(each for each in pngs if each[0].file != view.file), (view, png)]
    surplus = [entry for entry, _ in pngs if entry.learnt and entry.kind == view.kind][:-MAX_VIEWS]
    pngs = [each for each in pngs if each[0] not in surplus]
    if len(pngs) <= MAX_PICTURES and sum(len(png) for _, png in pngs) < (MAX_MB - 1) * 1_000_000:
        write(deck_path(name), pngs, counts)


def remove_view(name: str, view: str) -> None:
    pngs, counts = pngs_and_counts(name)
    kept = [(entry, png) for entry, png in pngs if not entry.learnt or digest(png) != view]
    if not 0 < len(kept) < len(pngs):
        raise BadInputError("that view has gone, or is the deck's only picture. Reload the page.")
    write(deck_path(name), kept, counts)
