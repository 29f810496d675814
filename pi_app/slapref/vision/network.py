"""Runs a shipped TFLite model on whichever runtime is installed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any

from slapref.errors import BadInputError
from slapref.vision import MODELS
from slapref.vision.views import Picture

RUNTIMES = ("ai_edge_litert.interpreter", "tflite_runtime.interpreter")


def runtime() -> Any:
    for name in RUNTIMES:
        try:
            return import_module(name)
        except ImportError:
            continue
    raise BadInputError("reading cards needs LiteRT. Run `pip install ai-edge-litert`.")


@contextmanager
def hushed() -> Iterator[None]:
    """Native libraries write notices straight to standard error, where users expect only ours."""
    saved = os.dup(2)
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


class Network:
    def __init__(self, name: str) -> None:
        model = (MODELS / f"{name}.tflite").read_bytes()
        interpreter = runtime().Interpreter
        with hushed():
            self._interpreter = interpreter(model_content=model, num_threads=1)
            self._interpreter.allocate_tensors()
        self._input = self._interpreter.get_input_details()[0]["index"]
        self._output = self._interpreter.get_output_details()[0]["index"]

    def __call__(self, picture: Picture) -> Picture:
        self._interpreter.tensor(self._input)()[0] = picture
        self._interpreter.invoke()
        answer: Picture = self._interpreter.get_tensor(self._output)[0]
        return answer


@cache
def network(name: str) -> Network:
    return Network(name)
