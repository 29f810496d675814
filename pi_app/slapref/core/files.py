"""The data folder, writing files atomically, and reading the text files that people give."""

import math
import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from slapref.core.errors import BadInputError

MAX_TEXT_MB = 10
ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]  # the likeliest first; the last never fails


def home() -> Path:
    """Return the data folder, which may not exist yet."""
    if chosen := os.environ.get("SLAPREF_HOME"):
        return Path(chosen).expanduser()
    return platformdirs.user_data_path("slapref", appauthor=False)


def unwritable(folder: Path, error: Exception) -> BadInputError:
    cause = getattr(error, "strerror", None) or error
    return BadInputError(
        f"cannot write in {folder} ({cause}). Free some space, or set SLAPREF_HOME "
        "to a folder that you can write in."
    )


@contextmanager
def replacing(path: Path, *, private: bool = False, sync: bool = True) -> Iterator[Path]:
    """Yield an empty draft to write, which then replaces `path` whole or not at all.

    With `sync` that holds even if the plug is pulled. Only its owner can read a private file.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.parent / f".{os.urandom(8).hex()}.draft"
    draft.touch(0o600 if private else 0o666, exist_ok=False)
    try:
        yield draft
        if sync:
            flush_to_disk(draft)
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    if sync:
        flush_folder(path.parent)


def flush_folder(path: Path) -> None:
    with suppress(OSError):  # not every file system can sync a folder
        flush_to_disk(path, os.O_RDONLY)


def flush_to_disk(path: Path, access: int = os.O_RDWR) -> None:
    descriptor = os.open(path, access)  # Windows syncs only a file that may be written
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def save(path: Path, data: bytes, *, private: bool = False, sync: bool = True) -> None:
    """Replace a file in the data folder, or say why it cannot be written."""
    try:
        with replacing(path, private=private, sync=sync) as draft:
            draft.write_bytes(data)
    except OSError as error:
        raise unwritable(path.parent, error) from None


def read_bytes(path: Path, max_mb: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(max_mb * 1_000_000 + 1)
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}. Check the file's name.") from None
    if len(data) > max_mb * 1_000_000:
        raise BadInputError(f"{path}: the limit is {max_mb} MB. Give a smaller file.")
    return data


def decoded(data: bytes) -> tuple[str, str]:
    """Return some bytes as text, and which of `ENCODINGS` they were read in."""
    from charset_normalizer import from_bytes

    fits = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    # Its own ranking takes some short files in UTF-8 for Windows-1252.
    fit = min(fits, key=lambda fit: ENCODINGS.index(fit.encoding))
    return str(fit), fit.encoding


def read_lines(path: Path) -> list[str]:
    """Return a text file's lines, whatever encoding and line ends an editor gave it."""
    text, _ = decoded(read_bytes(path, MAX_TEXT_MB))
    with located(path):
        return lines_of(text)


def lines_of(text: str) -> list[str]:
    if "\0" in text:
        raise BadInputError("this is not a text file. Save it as plain text or CSV.")
    invisible = dict.fromkeys(map(ord, "\ufeff\u200b\x1a"))
    text = text.translate(invisible).replace("\u00a0", " ")
    lines = unicodedata.normalize("NFC", text).splitlines()
    return ["" if line.startswith("```") else line for line in lines]  # pasted from a chat


@contextmanager
def located(path: Path | str, line: int | None = None) -> Iterator[None]:
    """Put a file's name and line before the message of any bad input."""
    try:
        yield
    except BadInputError as error:
        where = path if line is None else f"{path}, line {line}"
        raise BadInputError(f"{where}: {error}") from None
