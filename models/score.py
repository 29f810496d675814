"""Score the reader on labelled pictures, and draw a contact sheet of the misses.

LABELS is a CSV file with the columns file, card and, optionally, kind; or a folder with one
sub-folder for each card. An empty card, or a folder called strangers, means that the right answer
is "unknown". A CSV file with a column cards, in place of card, lists every face-up card of each
picture, with spaces between, and scores `read --all`.
"""

import argparse
import csv
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from slapref.core.errors import BadInputError
from slapref.core.files import read_lines
from slapref.core.pictures import Picture
from slapref.vision.decks import deck_file, folders
from slapref.vision.detect.views import cut_out, scaling
from slapref.vision.read.reading import Reader, Reading, load_picture, read_picture
from slapref.vision.read.spread import read_spread
from slapref.vision.read.standard import StandardReader

TILE, ACROSS, MOST_TILES = 240, 8, 96
NO_CARD = ("", "none", "unknown", "strangers")


@dataclass(frozen=True)
class Label:
    path: Path
    card: str | None
    group: str


def labels_in(source: Path) -> Iterator[Label]:
    if source.is_dir():
        for path in sorted(source.rglob("*")):
            if path.suffix.casefold() in folders.PICTURE_TYPES:
                card = path.parent.name.casefold()
                known = card not in NO_CARD
                yield Label(path, card if known else None, "cards" if known else "strangers")
        return
    for row in csv.DictReader(read_lines(source)):
        if "file" not in row or "card" not in row:
            raise BadInputError(f"{source}, line 1: name the columns file, and card or cards.")
        card = row["card"].casefold()
        yield Label(
            source.parent / row["file"], None if card in NO_CARD else card, row.get("kind", "cards")
        )


def scenes_in(source: Path) -> dict[Path, list[str]]:
    """Empty unless it is a CSV file with a column cards."""
    rows = [] if source.is_dir() else csv.DictReader(read_lines(source), restval="")
    return {
        source.parent / row["file"]: row["cards"].casefold().split()
        for row in rows
        if "file" in row and "cards" in row
    }


def rank_of(card: str) -> str:
    return card.rstrip("cdhs")


def verdict(label: Label, reading: Reading, by_rank: bool) -> str:
    card = reading.card and reading.card.casefold()
    if card == label.card:
        return "right"
    if not card:
        return "unknown"
    same_rank = by_rank and label.card and rank_of(card) == rank_of(label.card)
    return "wrong suit" if same_rank else "wrong"


def tally(labelled: list[str], named: list[str], by_rank: bool) -> Counter[str]:
    """Each label answers for one card, so a card that is named twice is wrong once."""
    exact = (Counter(labelled) & Counter(named)).total()
    ranks = (Counter(map(rank_of, labelled)) & Counter(map(rank_of, named))).total()
    found = ranks if by_rank else exact
    wrong, missed = len(named) - found, len(labelled) - found
    return Counter({"found": found, "wrong": wrong, "missed": missed, "wrong suit": found - exact})


def tile(picture: Picture, words: str, readings: list[Reading]) -> Picture:
    outlines = [each.outline.points.astype(np.int32) for each in readings if each.outline]
    picture = cv2.polylines(picture.copy(), outlines, True, (0, 255, 0), 2)
    page = cut_out(picture, scaling(TILE / max(picture.shape)), (TILE, TILE))
    page[-20:] = 0
    cv2.putText(page, words, (3, TILE - 5), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (255, 255, 255))
    return page


def draw_sheet(tiles: list[Picture], sheet: Path) -> None:
    tiles = tiles[:MOST_TILES] + [np.zeros_like(tiles[0])] * (-len(tiles[:MOST_TILES]) % ACROSS)
    rows = [np.hstack(tiles[at : at + ACROSS]) for at in range(0, len(tiles), ACROSS)]
    cv2.imwrite(str(sheet), np.vstack(rows))


def score(labels: list[Label], reader: Reader, tiles: list[Picture]) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for label in labels:
        picture = load_picture(label.path)
        reading = read_picture(picture, reader)
        result = verdict(label, reading, isinstance(reader, StandardReader))
        counts[label.group][result] += 1
        if reading.card:
            band = next(low for low in (0.999, 0.99, 0.9, 0) if reading.confidence >= low)
            counts[f"confidence from {band}"]["right" if result == "right" else "wrong"] += 1
        if result != "right":
            words = f"{label.card} as {reading.card} {reading.confidence:.2f}"
            tiles.append(tile(picture, words, [reading]))
        if result.startswith("wrong"):
            print(f"{label.path}: {label.card} read as {reading.card} ({reading.confidence:.2f})")
    return counts


def score_scenes(
    scenes: dict[Path, list[str]], reader: Reader, tiles: list[Picture]
) -> Counter[str]:
    count: Counter[str] = Counter()
    for path, labelled in scenes.items():
        picture = load_picture(path)
        readings = read_spread(picture, reader)
        named = [str(reading.card).casefold() for reading in readings]
        count += tally(labelled, named, isinstance(reader, StandardReader))
        missed, extra = Counter(labelled) - Counter(named), Counter(named) - Counter(labelled)
        words = [f"-{card}" for card in missed.elements()] + [
            f"+{card}" for card in extra.elements()
        ]
        if words:
            tiles.append(tile(picture, " ".join(words), readings))
            print(f"{path}:", *words)
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, nargs="+")
    parser.add_argument("--deck", default="standard", help="a built-in or taught deck")
    parser.add_argument("--teach", type=Path, help="or a folder to teach one from, unsaved")
    parser.add_argument("--kind", action="append", help="score only these kinds of the CSV")
    parser.add_argument("--sheet", type=Path, default=Path("misses.png"))
    options = parser.parse_args()
    cv2.setNumThreads(1)
    labels: list[Label] = []
    scenes: dict[Path, list[str]] = {}
    for source in options.labels:
        if listed := scenes_in(source):
            scenes |= listed
        else:
            labels += labels_in(source)
    labels = [label for label in labels if label.group in (options.kind or [label.group])]
    reader: Reader = (
        deck_file.reader_of(deck_file.lessons_in(options.teach))
        if options.teach
        else deck_file.open_reader(options.deck, one_deck=False)
    )
    tiles: list[Picture] = []
    for group, count in sorted(score(labels, reader, tiles).items()):
        right = count["right"] + count["wrong suit"]
        print(
            f"{group}: {right} of {count.total()} right ({right / count.total():.1%}), "
            f"{count['wrong']} wrong, {count['unknown']} unknown; {count['wrong suit']} wrong suits"
        )
    if scenes:
        count = score_scenes(scenes, reader, tiles)
        found, cards = count["found"], count["found"] + count["missed"]
        print(
            f"scenes: {found} of {cards} cards found ({found / max(1, cards):.1%}), "
            f"{count['wrong']} wrong; {count['wrong suit']} wrong suits"
        )
    if tiles:
        draw_sheet(tiles, options.sheet)


if __name__ == "__main__":
    try:
        main()
    except BadInputError as error:
        sys.exit(str(error))
