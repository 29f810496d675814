"""Gives the chance that a sighting is a flip, by small networks that models/fit_tracker.py fits."""

from functools import cache

import numpy as np

from slapref.core.pictures import Picture
from slapref.vision import MODELS
from slapref.vision.track.evidence import Sighting
from slapref.vision.track.features import Features

WEIGHTS = MODELS / "tracker.npz"
LAYERS = 3


@cache
def weights() -> dict[str, Picture]:
    """Return the features' names, and each layer's weights and biases for every network."""
    with np.load(WEIGHTS) as fitted:
        return dict(fitted)


def fitted_chance(features: Features, _: Sighting) -> float:
    """Return the networks' mean chance, which is middling where they disagree."""
    fitted = weights()
    values = np.array([[features.get(name, 0) for name in fitted["names"].tolist()]], np.float32)
    for layer in range(LAYERS):
        odds = values @ fitted[f"weights{layer}"] + fitted[f"biases{layer}"]
        values = np.maximum(odds, 0)
    return float(0.5 + 0.5 * np.tanh(odds / 2).mean())
