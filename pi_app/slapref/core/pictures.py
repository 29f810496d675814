"""The type of a picture, and quiet for the native libraries that handle one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numpy.typing import NDArray

Picture = NDArray[Any]  # rows, columns and, in colour, B G R


@contextmanager
def hushed() -> Iterator[None]:
    """Keep native libraries' notices off standard error, where users expect only ours."""
    saved = os.dup(2)
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
