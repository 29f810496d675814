"""Writes a file that the user named, whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from slapref.core.errors import BadInputError
from slapref.core.files import replacing
from slapref.storage.journal import stored_matches


@contextmanager
def saving(path: Path) -> Iterator[IO[bytes]]:
    target = Path(os.path.realpath(path))
    try:
        if path.exists() and not path.is_file():
            raise BadInputError(f"{path} is not a file. Name a file to write.")
        if target in (match.resolve() for match in stored_matches().values()):
            raise BadInputError(f"{path} is a stored match. Name another file.")
        with replacing(target) as draft, draft.open("wb+") as file:
            yield file
    except OSError as error:
        raise BadInputError(
            f"cannot write {path} ({error.strerror}). Free some space, or name another file."
        ) from None
