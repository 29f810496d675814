"""Traces the edge of the one card in a teaching picture, more exactly than the finder can."""

import cv2
import numpy as np

from slapref.core.pictures import Picture
from slapref.vision.detect.finder import Outline, search
from slapref.vision.detect.views import count, eroded, filled
from slapref.vision.read.lone_card import SOLID, lone_card

WORKING_PX = 240


def traced(picture: Picture) -> Outline | None:
    zoom = min(1, 2 * WORKING_PX / max(picture.shape))
    if min(picture.shape[:2]) * zoom < 32:
        return None
    small = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    # With the table carried on past its edges, a tight crop does not look like a card itself.
    margin = max(small.shape) // 6
    roomy = cv2.copyMakeBorder(small, margin, margin, margin, margin, cv2.BORDER_REPLICATE)
    votes = [filled(outline.points - margin, small.shape) for _, outline in search(roomy, most=1)]
    votes += [filled(outline.points, small.shape) for _, outline in search(small, 3, most=1)]
    if len(votes) < 3:
        return None
    rough = np.mean(votes, axis=0) > 0.5
    if rough.sum() < 400:
        return None
    card = snapped(small, completed(small, rough)).view(np.uint8)
    contours, _ = cv2.findContours(card, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    edge = cv2.approxPolyDP(max(contours, key=cv2.contourArea), 0.8, True)
    return Outline((edge[:, 0] + 0.5) / zoom) if cv2.contourArea(edge) > 200 else None


def completed(picture: Picture, rough: Picture) -> Picture:
    """Return the whole shape that stands out from a plain table, if `rough` is only part of it.

    On a card that is mostly blank, the finder may take the print for the card.
    """
    lone = lone_card(picture)
    if not lone:
        return rough
    shape = filled(lone.points, picture.shape).view(bool)
    within = count(shape & rough) > 0.9 * count(rough)
    return shape if within and count(rough) < 0.95 * count(shape) else rough


def snapped(picture: Picture, rough: Picture) -> Picture:
    """Refine a rough mask's edge by colour, unless card and table are too alike."""
    zoom = min(1, 0.5 * WORKING_PX / np.sqrt(rough.sum()))
    small = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    card = cv2.resize(rough.view(np.uint8), small.shape[1::-1]).view(bool)
    band = max(2, round(np.sqrt(card.sum()) * 0.12))
    labels = np.where(card, cv2.GC_PR_FGD, cv2.GC_PR_BGD).astype(np.uint8)
    labels[eroded(~card, band)] = cv2.GC_BGD
    labels[eroded(np.pad(card, 1), band)[1:-1, 1:-1]] = cv2.GC_FGD
    if (~card).sum() < 50:
        return rough
    cv2.setRNGSeed(0)
    cv2.grabCut(
        small, labels, (0, 0, 1, 1), np.zeros((1, 65)), np.zeros((1, 65)), 3, cv2.GC_INIT_WITH_MASK
    )
    exact = cv2.GaussianBlur((labels & 1) * np.uint8(255), (0, 0), 1.5)
    found: Picture = cv2.resize(exact, rough.shape[::-1]) > 127
    hull = (
        cv2.contourArea(cv2.convexHull(cv2.findNonZero(found.view(np.uint8)))) if found.any() else 1
    )
    return found if found.sum() > SOLID * hull else rough
