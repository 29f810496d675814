"""Tells who brought a card, when several hands and cards are over the pile."""

import cmath
from collections.abc import Sequence

import cv2
import numpy as np

from slapref.core.observations import Seat
from slapref.vision.detect.finder import Detection, Outline
from slapref.vision.detect.views import carried
from slapref.vision.mat import Mat
from slapref.vision.track.arrival import FLOWN, Arrival, CardSample

# Distances are in cards.
SEATED = 4.5  # from the middle of the table
SWING = np.exp(1j * np.linspace(-0.45, 0.45, 5))  # either hand may be used
HAND = (np.linspace(0.5, 1.2, 6)[:, None] + np.array([-0.13j, 0, 0.13j])).ravel()
BEYOND = HAND - 1.05  # where a hand that holds the card does not reach, but a passing arm does
CLEARLY = 0.3  # the lead that the likeliest seat needs
AMONG_MANY = 0.9  # and its score, where a passing arm may be a third player's


def seat_of(arrival: Arrival, earlier: Sequence[Detection], mat: Mat) -> Seat | None:
    """Return the seat that clearly brought a card. `earlier` leads up to its first reading."""
    scores = [sum(evidence(arrival, earlier, way)) for way in ways(arrival.last, mat)]
    second, best = sorted(scores)[-2:]
    clear = best - second > CLEARLY and (mat.players == 2 or best > AMONG_MANY)
    return Seat(scores.index(best)) if clear else None


def holder(sample: CardSample, mat: Mat) -> int | None:
    """Return the seat whose hand ends on the card, if there is just one."""
    grips = [max(grip(sample, way * swing) for swing in SWING) for way in ways(sample, mat)]
    firm = [seat for seat, each in enumerate(grips) if each > 0.8]
    return firm[0] if len(firm) == 1 else None


def brought_by(sample: CardSample, earlier: Sequence[Detection], mat: Mat) -> int | None:
    """Return the seat from which a card has just flown, and whose hand now holds it."""
    for seat, way in enumerate(ways(sample, mat)):
        held = max(grip(sample, way * swing) for swing in SWING) > 0.6
        if held and flight(earlier, sample.outline, way) > 1:
            return seat
    return None


def was_flying(sample: CardSample, earlier: Sequence[Detection], mat: Mat) -> bool:
    return any(flight(earlier, sample.outline, way) for way in ways(sample, mat))


def came_down(track: Sequence[Outline], pile: Outline) -> complex | None:
    """Return the side from which a card came steadily nearer, and slowed onto the pile."""
    gaps = [pile.distance(each) for each in track]
    steps = -np.diff(gaps)
    if len(gaps) < 4 or gaps[0] < 0.4 or gaps[-1] > 0.25 or steps.min() < 0 or steps[-1] > 0.15:
        return None
    return complex(*(track[0].centre - track[-1].centre))


def ways(sample: CardSample, mat: Mat) -> list[complex]:
    """Return a unit vector from the card to each seat."""
    rows, columns = sample.detection.picture.shape[:2]
    here = (complex(*sample.outline.centre) - complex(columns, rows) / 2) / sample.outline.size
    seats = (SEATED * mat.towards(seat) - here for seat in range(mat.players))
    return [seat / abs(seat) for seat in seats]


def evidence(arrival: Arrival, earlier: Sequence[Detection], way: complex) -> tuple[float, ...]:
    grips = [[grip(each, way * swing) for each in arrival.samples[:4]] for swing in SWING]
    path = arrival.path
    read_flying = min(1, abs(path) / (2 * FLOWN)) * max(0, np.cos(cmath.phase(path / way))) ** 2
    seen_flying = flight(earlier, arrival.samples[0].outline, way) / 4
    return float(np.mean(grips, axis=1).max()), float(read_flying), seen_flying


def grip(sample: CardSample, way: complex) -> float:
    """Return from 0 to 1 how surely a hand comes from that way and ends on the card."""
    detection, card = sample.detection, sample.outline
    spots = complex(*card.centre) + np.concatenate([HAND, BEYOND]) * way * card.size
    pixels = carried(detection.window.from_picture, np.column_stack([spots.real, spots.imag]))
    found = cv2.remap(detection.hand.view(np.uint8), pixels[None], None, cv2.INTER_NEAREST)
    near, beyond = found.reshape(2, -1).mean(axis=1)
    return float(near * (1 - beyond))


def flight(detections: Sequence[Detection], card: Outline, way: complex) -> int:
    """Count the frames in which a card was on its way from there, nearer in each."""
    steps, last = 0, 0.0
    for detection in reversed(detections):
        places = (complex(*(top.centre - card.centre)) / card.size / way for top in detection.tops)
        ahead = [
            place.real
            for place in places
            if last + 0.15 < place.real < last + 0.85 and abs(place.imag) < 0.1 + 0.5 * place.real
        ]
        if ahead:
            steps, last = steps + 1, min(ahead)
    return steps
