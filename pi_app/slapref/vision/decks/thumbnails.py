"""Pictures of a taught deck's cards, for the page."""

from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from slapref.vision.decks import deck_file
from slapref.vision.decks.deck_file import Lesson
from slapref.vision.decks.tracing import filled


def cut_out_png(lesson: Lesson) -> bytes:
    """Cut a card out, so that nothing else that the camera saw is in its picture."""
    alpha = filled(lesson.outline, lesson.picture.shape, 0) * np.uint8(255)
    x, y, width, height = cv2.boundingRect(alpha)
    soft = np.minimum(alpha, cv2.GaussianBlur(alpha, (0, 0), 1.5))
    card = np.dstack([lesson.picture * (alpha[..., None] > 0), soft])
    return cv2.imencode(".png", card[y : y + height, x : x + width])[1].tobytes()


@lru_cache(4)
def faces(path: Path, changed: int) -> dict[str, bytes]:
    firsts = {lesson.kind: lesson for lesson in deck_file.load(path.stem).lessons[::-1]}
    return {kind: cut_out_png(lesson) for kind, lesson in firsts.items()}
