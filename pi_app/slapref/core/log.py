"""The log."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

log = logging.getLogger("slapref")
log.addHandler(logging.NullHandler())


@contextmanager
def logged(*errors: type[BaseException]) -> Iterator[None]:
    """Carry on after one of these errors, and write it in the log."""
    try:
        yield
    except errors as error:
        log.warning("carried on after %r", error, stacklevel=3)
