"""The faces and the back of the deck that a game is played with."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from family.tracks import Art
from slapref.core.observations import BACK
from slapref.core.pictures import Picture
from slapref.simulator import deck, standard_deck
from slapref.vision.decks import catalog
from synthetic import artwork
from synthetic.paint import one_of, rounded

# Aisleriot's drawings of the standard deck.
DESIGNS = ("neoclassical", "anglo", "anglo_poker")
DESIGNS_ASIDE = ("tigullio", "anglo_modern", "bellot")


@dataclass(frozen=True)
class Deck:
    name: str  # as --deck takes it
    design: str
    card_mm: float
    faces: dict[str, Art]  # the back too


def as_printed(rng: Generator, pictures: dict[str, Picture]) -> dict[str, Art]:
    """Put pictures on paper that is not quite white, in ink that is not quite black."""
    paper = rng.uniform(0.8, 0.92) * (1 - rng.random(3) * (0.08, 0.03, 0.01))
    tint = np.column_stack([np.diag([*paper, 1]), (12, 12, 12, 0)])
    return {card: Art(cv2.transform(face, tint), len(face)) for card, face in pictures.items()}


def sandwich_back() -> Picture:
    """Return the print-and-play deck's back, from the last picture that it was taught with."""
    with catalog.reading(catalog.PRINTED) as data, catalog.unzipped(data) as (archive, contents):
        back = [picture for picture in contents.pictures if picture.kind == BACK][-1]
        taught = cv2.imdecode(np.frombuffer(archive.read(back.file), np.uint8), cv2.IMREAD_COLOR)
    x, y, width, height = cv2.boundingRect(np.array(back.outline, np.float32))
    return cv2.resize(np.asarray(taught)[y : y + height, x : x + width], (deck.SIDE, deck.SIDE))


def sandwiches(rng: Generator) -> Deck:
    design, bread = one_of(rng, ("square", "crust")), deck.bread()[1]
    alpha = bread if design == "crust" else rounded((deck.SIDE, deck.SIDE), 1)
    faces = {
        kind: np.where(bread[..., None] > 127, deck.face(kind)[..., :3], np.uint8(255))
        for kind in deck.COUNTS
    }
    faces[BACK] = sandwich_back()
    cut = {kind: np.dstack([face, alpha]) for kind, face in faces.items()}
    return Deck(catalog.PRINTED, design, 63, as_printed(rng, cut))


def standard(rng: Generator, aside: bool) -> Deck:
    design = one_of(rng, DESIGNS_ASIDE if aside else DESIGNS)
    alpha = rounded((artwork.WIDTH, artwork.HEIGHT), 10)
    cut = {
        face.index + (face.suit or ""): np.dstack([face.picture, alpha])
        for face in artwork.deck(design)
    }
    return Deck("standard", design, standard_deck.HEIGHT, as_printed(rng, cut))
