"""Train one network on synthetic photographs and export it into the package."""

import argparse
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

import cv2
import keras
import numpy as np
import tensorflow as tf
from numpy.random import Generator

import networks
from portable import portable
from slapref.core.pictures import Picture
from synthetic.samples import Sample, Studio

WORK = Path(__file__).parent / "work"
SHIPPED = Path(__file__).parents[1] / "pi_app" / "slapref" / "vision" / "models"
REPORT_STEPS = 500


@dataclass(frozen=True)
class Recipe:
    network: Callable[[], keras.Model]
    loss: Callable[[networks.Tensor, networks.Tensor], networks.Tensor]
    sample: Callable[[Studio], Sample]
    steps: int
    batch: int
    fresh: int  # new photographs a step; the rest of the batch is seen again


RECIPES = {
    "finder": Recipe(networks.finder, networks.finder_loss, Studio.finder, 22_000, 24, 4),
    "face": Recipe(networks.face, networks.face_loss, Studio.face, 29_000, 48, 10),
    "index": Recipe(networks.index, networks.index_loss, Studio.index, 19_000, 64, 14),
}


def recoloured(rng: Generator, picture: Picture) -> Picture:
    grey = rng.uniform(-0.25, 0.4)
    mix = np.exp(rng.normal(0, 0.08, (3, 1))) * ((1 - grey) * np.eye(3) + grey / 3)
    curve = (np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.22)) * 255).astype(np.uint8)
    colours = cv2.LUT(cv2.transform(np.ascontiguousarray(picture[..., :3]), mix), curve)
    return np.dstack([colours, picture[..., 3:]])


def batches(recipe: Recipe, rng: Generator) -> Iterator[tuple[Picture, Picture]]:
    studio = Studio(rng)
    seen = [recipe.sample(studio) for _ in range(1500)]
    while True:
        if rng.random() < 0.15:
            studio.restock()
        seen += [recipe.sample(studio) for _ in range(recipe.fresh)]
        del seen[:-30_000]
        chosen = [seen[at] for at in rng.integers(len(seen), size=recipe.batch)]
        pictures = np.stack([recoloured(rng, picture) for picture, _ in chosen])
        answers = np.stack([answer for _, answer in chosen])
        if answers.ndim == 4:  # maps turn and mirror with their pictures
            turns, mirror = int(rng.integers(4)), int(rng.choice([-1, 1]))
            pictures = np.rot90(pictures, turns, (1, 2))[:, ::mirror]
            answers = np.rot90(answers, turns, (1, 2))[:, ::mirror]
        yield pictures.astype(np.float32), answers.astype(np.float32)


def train(name: str, seed: int, steps: int) -> keras.Model:
    recipe = RECIPES[name]
    keras.utils.set_random_seed(seed)
    model = recipe.network()
    rate = keras.optimizers.schedules.CosineDecay(1e-4, steps - 200, 0.01, "rate", 3e-3, 200)
    optimiser = keras.optimizers.AdamW(rate, weight_decay=0.02)
    optimiser.build(model.trainable_variables)
    checkpoints = tf.train.CheckpointManager(
        tf.train.Checkpoint(model=model, optimiser=optimiser), WORK / f"{name}-{seed}", 1
    )
    checkpoints.restore_or_initialize()

    def learn(pictures: networks.Tensor, answers: networks.Tensor) -> networks.Tensor:
        with tf.GradientTape() as tape:
            loss = recipe.loss(answers, model(pictures, training=True))
        optimiser.apply(tape.gradient(loss, model.trainable_variables))
        return loss

    compiled, done = tf.function(learn), int(optimiser.iterations)
    stream = batches(recipe, np.random.default_rng([seed, done]))
    while done < steps:
        began, count = time.monotonic(), min(REPORT_STEPS, steps - done)
        loss = np.mean([float(compiled(*next(stream))) for _ in range(count)])
        done += count
        left = (time.monotonic() - began) / count * (steps - done) / 60
        print(f"{name}: step {done} of {steps}, loss {loss:.4f}, {left:.0f} min left", flush=True)
        checkpoints.save()
        export(model, WORK / f"{name}.tflite")
    return model


def export(model: keras.Model, path: Path) -> None:
    """With int8 weights it runs twice as fast as with float, and is as often right."""
    with tempfile.TemporaryDirectory() as folder:
        one_picture = tf.TensorSpec((1, *model.input_shape[1:]))
        model.export(folder, input_signature=[one_picture], verbose=False)
        converter = tf.lite.TFLiteConverter.from_saved_model(folder)
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        path.write_bytes(portable(converter.convert()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=RECIPES)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, help="default: as many as the shipped model had")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="the folder to export into")
    options = parser.parse_args()
    # One thread keeps a seed's result the same, and lets two networks train side by side.
    cv2.setNumThreads(1)
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    model = train(options.network, options.seed, options.steps or RECIPES[options.network].steps)
    export(model, options.out / f"{options.network}.tflite")


if __name__ == "__main__":
    main()
