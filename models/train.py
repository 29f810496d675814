"""Train one network on synthetic photographs and export it into the package."""

import argparse
import multiprocessing
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from multiprocessing import Queue
from pathlib import Path

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")

import cv2
import keras
import numpy as np
import tensorflow as tf
from numpy.random import Generator

import networks
from portable import portable
from slapref.core.pictures import Picture
from slapref.vision.detect.views import finder_input
from synthetic.samples import Sample, Studio
from synthetic.scenes import finder_samples

WORK = Path(__file__).parent / "work"
SHIPPED = Path(__file__).parents[1] / "pi_app" / "slapref" / "vision" / "models"
REPORT_STEPS = 1000
KEPT = 60_000  # samples, which take 5 GB for the finder


@dataclass(frozen=True)
class Recipe:
    network: Callable[[], keras.Model]
    loss: Callable[[networks.Tensor, networks.Tensor], networks.Tensor]
    samples: Callable[[Studio], list[Sample]]  # new ones for a step; the rest are seen again
    steps: int
    batch: int
    rate: float = 3e-3
    precision: str = "float32"


RECIPES = {
    "finder": Recipe(
        networks.finder, networks.finder_loss, lambda s: finder_samples(s) + finder_samples(s),
        11_200, 40, 6e-4, "mixed_bfloat16",
    ),
    "face": Recipe(
        networks.face, networks.face_loss, lambda s: [s.face() for _ in range(10)], 29_000, 48
    ),
    "index": Recipe(
        networks.index, networks.index_loss, lambda s: [s.index() for _ in range(14)], 19_000, 64
    ),
}  # fmt: skip


def recoloured(rng: Generator, picture: Picture) -> Picture:
    grey = rng.uniform(-0.25, 0.4)
    mix = np.exp(rng.normal(0, 0.08, (3, 1))) * ((1 - grey) * np.eye(3) + grey / 3)
    curve = (np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.22)) * 255).astype(np.uint8)
    return cv2.LUT(cv2.transform(picture, mix), curve)


def photograph(
    name: str, seed: list[int], hands: Path | None, queue: "Queue[list[Sample]]"
) -> None:
    """Put each step's new samples in the queue, for ever. This runs in a process of its own."""
    cv2.setNumThreads(1)
    studio = Studio(np.random.default_rng(seed), hands)
    while True:
        if studio.rng.random() < 0.15:
            studio.restock()
        queue.put(RECIPES[name].samples(studio))


def varied(rng: Generator, picture: Picture, answer: Picture) -> Sample:
    """Return a sample in other colours and, if its answer is maps, turned and mirrored too."""
    if answer.ndim == 1:
        return recoloured(rng, picture), answer
    transposed, (across, down) = rng.random() < 0.5, map(int, rng.choice([-1, 1], 2))
    if transposed:
        answer = answer.transpose(1, 0, 2)[..., [0, 1, 2, 3, 5, 4]]
    answer = answer[::down, ::across] * np.array([1, 1, 1, 1, across, down])
    planes = [(plane.T if transposed else plane)[::down, ::across] for plane in cv2.split(picture)]
    *colours, change, memory = map(np.ascontiguousarray, planes)
    shown = recoloured(rng, cv2.merge(colours))
    return finder_input(shown, change.view(np.int8), memory.view(np.int8)), answer


def batches(name: str, seed: list[int], hands: Path | None) -> Iterator[Sample]:
    context, rng = multiprocessing.get_context("spawn"), np.random.default_rng([*seed, 1])
    queue = context.Queue(50)
    context.Process(target=photograph, args=(name, seed, hands, queue), daemon=True).start()
    seen = [sample for _ in range(150) for sample in queue.get()]
    while True:
        seen += queue.get()
        del seen[:-KEPT]
        chosen = rng.integers(len(seen), size=RECIPES[name].batch)
        pictures, answers = zip(*(varied(rng, *seen[at]) for at in chosen), strict=True)
        yield np.stack(pictures), np.stack(answers).astype(np.float32)


def train(name: str, seed: int, steps: int, hands: Path | None, out: Path) -> None:
    recipe = RECIPES[name]
    keras.utils.set_random_seed(seed)
    exported = recipe.network()
    keras.mixed_precision.set_global_policy(recipe.precision)
    model = recipe.network()
    rate = keras.optimizers.schedules.CosineDecay(1e-4, steps - 200, 0.01, "rate", recipe.rate, 200)
    optimiser = keras.optimizers.AdamW(rate, weight_decay=0.02, global_clipnorm=2)
    optimiser.build(model.trainable_variables)
    checkpoints = tf.train.CheckpointManager(
        tf.train.Checkpoint(model=model, optimiser=optimiser), WORK / f"{name}-{seed}", 1
    )
    checkpoints.restore_or_initialize()

    def learn(pictures: networks.Tensor, answers: networks.Tensor) -> networks.Tensor:
        with tf.GradientTape() as tape:
            loss = recipe.loss(
                answers, model(tf.cast(pictures, model.compute_dtype), training=True)
            )
        optimiser.apply(tape.gradient(loss, model.trainable_variables))
        return loss

    compiled, done = tf.function(learn), int(optimiser.iterations)
    stream = batches(name, [seed, done], hands)
    while done < steps:
        began, count = time.monotonic(), min(REPORT_STEPS, steps - done)
        loss = np.mean([float(compiled(*next(stream))) for _ in range(count)])
        done += count
        left = (time.monotonic() - began) / count * (steps - done) / 60
        print(f"{name}: step {done} of {steps}, loss {loss:.4f}, {left:.0f} min left", flush=True)
        checkpoints.save()
        exported.set_weights(model.get_weights())
        shown = [*next(stream)[0], *next(stream)[0]] if name == "finder" else []
        export(exported, (WORK if done < steps else out) / f"{name}.tflite", shown)


def export(model: keras.Model, path: Path, shown: list[Picture]) -> None:
    """Write a model with int8 weights. Given pictures to measure on, it computes in int8 too."""
    with tempfile.TemporaryDirectory() as folder:
        one_picture = tf.TensorSpec((1, *model.input_shape[1:]))
        model.export(folder, input_signature=[one_picture], verbose=False)
        converter = tf.lite.TFLiteConverter.from_saved_model(folder)
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        if shown:
            converter.representative_dataset = lambda: ([np.float32(x[None])] for x in shown)
        path.write_bytes(portable(converter.convert()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=RECIPES)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, help="default: as many as the shipped model had")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="the folder to export into")
    parser.add_argument("--hands", type=Path, help="a folder of photographs of hands on green")
    options = parser.parse_args()
    # One thread keeps a seed's result the same, and lets two networks train side by side.
    cv2.setNumThreads(1)
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    steps = options.steps or RECIPES[options.network].steps
    train(options.network, options.seed, steps, options.hands, options.out)


if __name__ == "__main__":
    main()
