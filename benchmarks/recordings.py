"""Finds labelled recordings in a folder, and reads what truly happens in each."""

import csv
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from slapref.core.files import read_lines
from slapref.vision.messages import Crop


@dataclass(frozen=True)
class Event:
    t: float
    kind: str  # flip or clear
    card: str | None = None


@dataclass(frozen=True)
class TrueGame:
    name: str
    players: list[str]
    pads: Path
    calls: list[dict[str, Any]]  # as `play --json` prints them, with fewer fields
    state: dict[str, Any]


@dataclass(frozen=True)
class Recording:
    name: str
    video: Path
    deck: str | Path  # a built-in deck, or a folder to teach one from
    events: list[Event]
    pile: Crop | None = None
    span: tuple[float, float] = (0, float("inf"))  # the seconds that are labelled
    has_clears: bool = True  # its pick-ups are labelled
    game: TrueGame | None = None
    doings: list[tuple[float, float, str]] = field(default_factory=list)  # all that is no flip


def recordings_in(folder: Path, taught: Path) -> Iterator[Recording]:
    """Yield a folder's recordings. A game that names no deck is taught from `taught`."""
    if (folder / "clips.csv").exists():
        yield from clips(folder)
    if (folder / "deal.csv").exists():
        yield deal(folder)
    for truth in sorted(folder.glob("*.truth.json")):
        name = truth.name.removesuffix(".truth.json")
        yield filmed_game(folder / name, json.loads(truth.read_text()), taught)


def box(text: str | None) -> Crop | None:
    if not text:
        return None
    x, y, width, height = map(int, text.split(","))
    return x, y, width, height


def clips(folder: Path) -> Iterator[Recording]:
    for number, row in enumerate(csv.DictReader(read_lines(folder / "clips.csv")), 1):
        flips = (flip.split(":") for flip in row["flips"].split())
        events = [Event(float(t), "flip", card) for t, card in flips]
        events += [Event(float(t), "clear") for t in row["clears"].split()]
        video, taught = folder / row["video"], folder / "teach" / row["deck"]
        deck = taught if taught.is_dir() else row["deck"]
        span = (float(row["from"]), float(row["until"]))
        pile = box(row["pile"])
        yield Recording(f"{number}-{video.stem}", video, deck, events, pile, span)


def deal(folder: Path) -> Recording:
    rows = csv.DictReader(read_lines(folder / "deal.csv"))
    events = [Event(int(row["approx_landing_frame"]) / 29.97, "flip", row["card"]) for row in rows]
    return Recording("deal", folder / "deal.mp4", "standard", events, (0, 110, 300, 162))


def filmed_game(path: Path, truth: dict[str, Any], taught: Path) -> Recording:
    name = path.name
    events = [Event(t, "flip", card) for t, card in truth["flips"]]
    events += [Event(t, "clear") for t in truth.get("clears", ())]
    game = None
    if "calls" in truth:
        pads, title = path.with_name(f"{name}.pads.csv"), truth.get("game", "slamwich")
        game = TrueGame(title, truth["players"], pads, truth["calls"], truth["state"])
    return Recording(
        name,
        path.with_name(f"{name}.mp4"),
        truth.get("deck", taught if game else "standard"),
        events,
        box(truth.get("pile")),
        has_clears="clears" in truth,
        game=game,
        doings=truth.get("doings", []),
    )
