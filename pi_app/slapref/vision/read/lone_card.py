"""Outlines one card on a plain table by colour alone, for the cards that mislead the finder."""

import cv2
import numpy as np

from slapref.core.pictures import Picture
from slapref.vision.detect.finder import Outline

SOLID = 0.94  # the least share of its convex hull that a card fills
SMALLEST = 400  # pixels


def lone_card(picture: Picture) -> Outline | None:
    """Return the largest shape that is unlike the picture's rim, if it is solid and whole."""
    colours = cv2.GaussianBlur(picture, (5, 5), 0).astype(np.float32)
    rim = np.concatenate([colours[0], colours[-1], colours[:, 0], colours[:, -1]])
    apart = cv2.convertScaleAbs(np.abs(colours - np.median(rim, axis=0)).max(axis=2))
    _, unlike = cv2.threshold(apart, 0, 1, cv2.THRESH_OTSU)
    contours, _ = cv2.findContours(unlike, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    edge = max(contours, key=cv2.contourArea, default=None)
    if edge is None:
        return None
    points, hull = edge[:, 0], cv2.contourArea(cv2.convexHull(edge))
    whole = points.min() > 0 and (points + 1 < picture.shape[1::-1]).all()
    return (
        Outline(points + 0.5)
        if whole and cv2.contourArea(edge) > max(SMALLEST, SOLID * hull)
        else None
    )
