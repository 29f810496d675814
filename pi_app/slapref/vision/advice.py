"""What is wrong with the camera's view, for whoever is aiming it."""

import cv2
import numpy as np

from slapref.core.pictures import Picture
from slapref.vision.detect.finder import Outline

DARK = 70
GLARE = 0.04  # the share of a card, or of the view, that is burnt out
SHARP = 26  # how many of the card's steepest edges would fit across it
SMALLEST_PX = 85  # the side of a square of the area of a standard card 100 pixels long


def advice(picture: Picture, card: Outline | None) -> list[str]:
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
        "dark": lightest < DARK,
        "glare": (grey >= 253).mean() > (GLARE if not card else 8 * GLARE),
        "blur": card and np.percentile(slopes, 99.5) * card.size < SHARP * (lightest - darkest),
        "small": card and card.size < SMALLEST_PX,
        "no-card": not card,
    }
    return [trouble for trouble, found in troubles.items() if found]
