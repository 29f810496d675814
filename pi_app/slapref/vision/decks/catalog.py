"""Which decks there are, and what each holds. Importing it loads no OpenCV."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from slapref.core.errors import BadInputError, unknown
from slapref.core.files import home, located, read_bytes, unwritable
from slapref.core.log import log
from slapref.rules.decks import slamwich_card

FORMAT = 1
DEMO = "simulated-sandwich"  # `demo` keeps its deck beside the taught ones
PRINTED = "print-and-play"  # the project's own, which hardware/build.py makes
PRINTED_FILE = Path(__file__).with_name(f"{PRINTED}.zip")
LETTERINGS = {"standard": None, "standard-french": "J", "standard-dutch": "Q"}  # what a V means
BUILT_IN = (PRINTED, *LETTERINGS)
MAX_PICTURES, MAX_MB = 500, 250


@dataclass(frozen=True)
class Contents:
    """What a deck's `deck.json` says."""

    pictures: list[tuple[str, str, object]]  # each one's kind, file and outline
    counts: dict[str, int]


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


@contextmanager
def reading(name: str) -> Iterator[bytes]:
    """Yield a deck's file, and name it in any message about what is wrong with it."""
    if name.casefold() not in (*taught_decks(), DEMO, PRINTED):
        raise unknown("deck", name, [*taught_decks(), *BUILT_IN])
    with located(file_of(name)):
        yield read_bytes(file_of(name), MAX_MB)


@contextmanager
def unzipped(data: bytes) -> Iterator[tuple[zipfile.ZipFile, Contents]]:
    """Open a deck's file, which may have come from anyone."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_MB * 1_000_000:
                raise BadInputError(f"the limit for a deck is {MAX_MB} MB. Teach it with fewer.")
            deck = json.loads(archive.read("deck.json"))
            if deck["format"] > FORMAT:
                raise BadInputError("a later slapref taught this. Upgrade slapref.")
            if not 0 < len(deck["pictures"]) <= MAX_PICTURES or archive.testzip():
                raise ValueError
            pictures = [
                (slamwich_card(p["kind"]), p["file"], p["outline"]) for p in deck["pictures"]
            ]
            counts = {slamwich_card(k): range(100)[n] for k, n in deck.get("counts", {}).items()}
            yield archive, Contents(pictures, counts)
    except BadInputError:
        raise
    except Exception as error:  # noqa: BLE001 (zipfile, zlib, json and OpenCV fail in a dozen ways)
        log.warning("a deck is damaged: %s", error)
        raise BadInputError("this is damaged, or no deck. Export or teach it again.") from None


def kinds_and_counts(name: str) -> tuple[set[str], dict[str, int]]:
    with reading(name) as data, unzipped(data) as (_, contents):
        return {kind for kind, _, _ in contents.pictures}, contents.counts
