"""Waits for news from several devices at once."""

import time
from collections.abc import Iterable
from multiprocessing.connection import Connection, wait

Waitable = Connection | int  # a bare descriptor will not do on Windows


def wait_for_any(sources: Iterable[Waitable | None], seconds: float) -> None:
    """Wait until a source has news, or for some time. None stands for one that must be polled."""
    if waitable := [source for source in sources if source is not None]:
        wait(waitable, seconds)
    else:
        time.sleep(seconds)
