"""What is wrong with the camera's view, for whoever is aiming it."""

import cv2
import numpy as np

from slapref.core.pictures import Picture
from slapref.devices.camera.frames import Settings
from slapref.vision.detect.finder import Outline, closer
from slapref.vision.read.reading import Reader, Reading

DARK = 70
GLARE = 0.04  # the share of a card, or of the view, that is burnt out
SHARP = 26  # how many of the card's steepest edges would fit across it
SURE = 0.99
SMALLEST_PX = 85  # the side of a square of the area of a standard card 100 pixels long


def advice(picture: Picture, card: Outline | None, settings: Settings | None = None) -> list[str]:
    """Return what is wrong with a view: any of dark, glare, blur, small and no-card."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    if card:
        x, y, width, height = cv2.boundingRect(np.maximum(card.points, 0).astype(np.int32))
        grey = grey[y : y + height, x : x + width]
    if not grey.size:
        return ["no-card"]
    darkest, lightest = np.percentile(grey, [2, 98])
    slopes = np.hypot(*np.gradient(grey.astype(np.float32))) if min(grey.shape) > 2 else grey * 0
    troubles = {
        # A bare table is kept dim on purpose, to leave room for the cards.
        "dark": lightest < DARK and not (settings and settings.can_brighten),
        "glare": (grey >= 253).mean() > (GLARE if not card else 8 * GLARE),
        "blur": card and np.percentile(slopes, 99.5) * card.size < SHARP * (lightest - darkest),
        "small": card and card.size < SMALLEST_PX,
        "no-card": not card,
    }
    return [trouble for trouble, found in troubles.items() if found]


def is_mirrored(picture: Picture, card: Outline, reader: Reader) -> bool:
    """Whether a card is unread in two close-ups, and sure in both once the picture is flipped."""
    if any(close_reading(picture, card, reader, attempt).card for attempt in range(2)):
        return False
    flipped = cv2.flip(picture, 1)
    there = Outline(card.points * (-1, 1) + (picture.shape[1], 0))
    readings = (close_reading(flipped, there, reader, attempt) for attempt in range(2))
    return all(reading.card and reading.confidence > SURE for reading in readings)


def close_reading(picture: Picture, card: Outline, reader: Reader, attempt: int) -> Reading:
    found = closer(picture, card, attempt)
    return reader.read(*found) if found else Reading()
