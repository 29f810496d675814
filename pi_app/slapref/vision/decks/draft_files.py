"""The folder of a deck that is being taught: N.png and its outline, N.json, from 0 up."""

import json
from pathlib import Path

from slapref.vision.decks.catalog import Entry


def write(folder: Path, card: int, png: bytes, outline: object) -> None:
    (folder / f"{card}.png").write_bytes(png)
    (folder / f"{card}.json").write_text(json.dumps(outline))


def read(folder: Path, card: int, kind: str = "") -> tuple[Entry, bytes]:
    outline = json.loads((folder / f"{card}.json").read_text())
    return Entry(kind, f"{card}.png", outline), (folder / f"{card}.png").read_bytes()


def count(folder: Path) -> int:
    return len(list(folder.glob("*.json")))
