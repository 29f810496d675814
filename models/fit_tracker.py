"""Fits the weights by which the tracker tells a flip from anything else, and replaces its file.

It watches each labelled recording once, and keeps the evidence in `--work`. Delete that folder
after a change to what is measured. The first replays are decided by the truth, and the rest by the
weights so far, so that they also learn what to do after a mistake of their own.
"""

import argparse
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from sklearn.neural_network import MLPClassifier

from examples import Example, examples, labels_of
from recordings import recordings_in
from slapref.core.pictures import Picture
from slapref.vision.track.weighing import LAYERS, WEIGHTS, fitted_chance, weights
from variations import blurred, with_oddities
from watched import Watched, kept, watched_family, watched_recording, watched_scene, watched_slam

ROUNDS = ((3, 1), (4, 8))  # replays of each clip, and then networks to fit
WIDTHS, DECAY, RATE, EPOCHS = (48, 24), 0.02, 0.001, 20


def network(x: Picture, y: Picture, names: list[str], seed: int) -> MLPClassifier:
    fitted = MLPClassifier(WIDTHS, alpha=DECAY, batch_size=256, random_state=seed)
    rng, fitted.learning_rate_init = np.random.default_rng(seed), RATE
    for _ in range(EPOCHS):
        fitted.partial_fit(
            *with_oddities(rng, blurred(rng, x, y, names), y, names), classes=[False, True]
        )
    return fitted


def write_weights(found: list[Example], networks: int) -> None:
    names = sorted({name for features, _ in found for name in features})
    x = np.array([[features.get(name, 0) for name in names] for features, _ in found], np.float32)
    y = np.array([flip for _, flip in found])
    fitted, arrays = (
        [network(x, y, names, seed) for seed in range(networks)],
        {"names": np.array(names)},
    )
    for layer in range(LAYERS):
        arrays[f"weights{layer}"] = np.stack([each.coefs_[layer] for each in fitted])
        arrays[f"biases{layer}"] = np.stack([each.intercepts_[layer][None] for each in fitted])
    np.savez_compressed(WEIGHTS, allow_pickle=False, **arrays)
    weights.cache_clear()
    misjudged = (fitted[0].predict(x) != y).sum()
    print(f"{len(y)} examples, {y.sum()} of flips; {misjudged} misjudged", flush=True)


def fit(clips: list[Watched]) -> None:
    rng, found = np.random.default_rng(0), list[Example]()
    labelled = [(clip, labels_of(clip)) for clip in clips]
    for replays, networks in ROUNDS:
        chance = fitted_chance if found else None
        for clip, labels in labelled * replays:
            found += examples(rng, clip, labels, chance)
        write_weights(found, networks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hands", type=Path, help="a folder of photographs of hands on green")
    parser.add_argument("folders", type=Path, nargs="*", help="of labelled recordings")
    parser.add_argument("--teach", type=Path, default=Path(), help="for games that name no deck")
    parser.add_argument("--families", type=int, default=400, help="short simulated games")
    parser.add_argument("--scenes", type=int, default=18, help="of benchmarks/flips.py")
    parser.add_argument("--slams", type=int, default=36, help="short simulated games of Slam")
    parser.add_argument("--work", type=Path, default=Path(__file__).with_name("work") / "evidence")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    work, clips = options.work, []
    for seed in range(options.families):
        clips += kept(work / f"family-{seed}", partial(watched_family, options.hands), seed)
    for seed in range(options.scenes):
        clips += kept(work / f"scene-{seed}", watched_scene, seed)
    for seed in range(options.slams):
        clips += kept(work / f"slam-{seed}", watched_slam, seed)
    for folder in options.folders:
        for recording in recordings_in(folder, options.teach):
            clips += kept(work / f"{folder.name}-{recording.name}", watched_recording, recording)
    fit(clips)


if __name__ == "__main__":
    main()
