"""Imports the large modules that only one command or process needs."""

import gc
from functools import cache
from importlib import import_module
from types import ModuleType


@cache
def import_quickly(name: str) -> ModuleType:
    """Import a module with the collector off, since importing makes little garbage."""
    gc.disable()
    try:
        return import_module(name)
    finally:
        gc.freeze()
        gc.enable()
