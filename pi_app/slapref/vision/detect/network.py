"""Runs a shipped TFLite model on whichever runtime is installed."""

from functools import cache
from importlib import import_module
from typing import Any

from slapref.core.errors import BadInputError
from slapref.core.pictures import Picture, hushed
from slapref.vision import MODELS

RUNTIMES = ("ai_edge_litert.interpreter", "tflite_runtime.interpreter")


def runtime() -> Any:
    for name in RUNTIMES:
        try:
            return import_module(name)
        except ImportError:
            continue
    raise BadInputError("reading cards needs LiteRT. Run `pip install ai-edge-litert`.")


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
