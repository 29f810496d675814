"""How many pixels a card needs: shrinks photographs until their cards cannot be read.

LABELS is as for models/score.py. A photograph counts if its card is read rightly at full size and
is at least as long as the longest size tried. As at a table, the reader is told roughly where the
card lies, and has three looks at it.
"""

import argparse
import sys
from collections import Counter, defaultdict
from pathlib import Path

import cv2
import numpy as np

from score import Label, labels_in, verdict
from slapref.core.errors import BadInputError
from slapref.core.pictures import Picture
from slapref.vision.decks import deck_file
from slapref.vision.detect.finder import Outline, closer
from slapref.vision.read.reading import Reader, Reading, load_picture, read_picture
from slapref.vision.read.standard import StandardReader

LENGTHS = (130, 110, 100, 90, 80, 70, 60, 50, 40)
LOOKS = 3
BLUR, NOISE = 0.8, 3  # standard deviations, in pixels and in grey levels


def length_of(outline: Outline) -> float:
    return float(max(cv2.minAreaRect(outline.points.astype(np.float32))[1]))


def softened(picture: Picture, rng: np.random.Generator) -> Picture:
    """A shrunk photograph is sharper and cleaner, pixel for pixel, than a cheap camera's."""
    noisy = cv2.GaussianBlur(picture, (0, 0), BLUR) + rng.normal(0, NOISE, picture.shape)
    return np.clip(noisy, 0, 255).astype(np.uint8)


def read_at(picture: Picture, outline: Outline, reader: Reader) -> Reading:
    for attempt in range(LOOKS):
        found = closer(picture, outline, attempt)
        if found and (reading := reader.read(*found, thorough=attempt > 0)).card:
            return reading
    return Reading()


def measure(labels: list[Label], reader: Reader) -> dict[tuple[int, str], Counter[str]]:
    counts: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
    rng, by_rank = np.random.default_rng(1), isinstance(reader, StandardReader)
    for label in labels:
        picture = load_picture(label.path)
        whole = read_picture(picture, reader)
        if not whole.outline or verdict(label, whole, by_rank) != "right":
            continue
        if length_of(whole.outline) < max(LENGTHS):
            continue
        for length in LENGTHS:
            shrink = length / length_of(whole.outline)
            small = cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
            outline = Outline(whole.outline.points * shrink)
            for lens, seen in (("sharp", small), ("soft", softened(small, rng))):
                counts[length, lens][verdict(label, read_at(seen, outline, reader), by_rank)] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--teach", type=Path, help="a folder to teach a deck from, unsaved")
    parser.add_argument("--kind", action="append", help="use only these kinds of the CSV")
    parser.add_argument("--every", type=int, default=1, help="use one picture in so many")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    labels = [
        label
        for label in labels_in(options.labels)
        if label.card and label.group in (options.kind or [label.group])
    ]
    reader: Reader = (
        deck_file.reader_of(deck_file.lessons_in(options.teach))
        if options.teach
        else StandardReader()
    )
    for (length, lens), count in measure(labels[:: options.every], reader).items():
        right = count["right"] + count["wrong suit"]
        print(
            f"{length} px, {lens}: {right} of {count.total()} right ({right / count.total():.1%}), "
            f"{count['wrong']} wrong; {count['wrong suit']} wrong suits"
        )


if __name__ == "__main__":
    try:
        main()
    except BadInputError as error:
        sys.exit(str(error))
