"""What a record holds: the journal's entries, one a line, and the frames of its calls."""

import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from slapref.core.calls import FILMED
from slapref.core.errors import BadInputError
from slapref.core.log import log
from slapref.storage import journal

DEEPEST = 12
MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)

Fields = dict[str, Any]  # a stored entry's JSON, which any release or program may have written


@dataclass(frozen=True)
class Difference:
    what: str  # entry, call, state, slap, frame, manifest, file or digest
    message: str
    entry: int | None = None
    frame: str | None = None


def parsed(text: str | bytes) -> Any:
    """Parse JSON, refusing whatever two readers could take to mean different things."""

    def refuse(word: str) -> NoReturn:
        raise ValueError(word)

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        return fields if len(fields := dict(pairs)) == len(pairs) else refuse("a field is repeated")

    value = json.loads(text, object_pairs_hook=unique, parse_constant=refuse)
    level = [value]
    for _ in range(DEEPEST):
        nests = (each for each in level if isinstance(each, list | dict))
        level = [v for each in nests for v in (each.values() if isinstance(each, dict) else each)]
        if not level:
            return value
    raise ValueError("it is nested too deeply")


def line_of(kind: str, body: object) -> bytes:
    return json.dumps([kind, body], separators=(",", ":")).encode()


def body_of(text: str) -> Any:
    """Return an entry's body: parsed if it is a JSON object or array, or else as text."""
    if text.startswith(("{", "[")):
        with suppress(*MISSHAPEN):
            (body,) = parsed(f"[{text}]")
            return body
    return text


def lines_of(stored: journal.StoredMatch) -> list[bytes]:
    match = {"started": stored.started, "release": stored.release, "header": stored.header}
    return [line_of("match", match), *(line_of(k, body_of(text)) for k, text in stored.entries)]


def folder_of(seconds: float) -> str:
    return f"frames/{journal.clip_path(Path('match'), seconds).stem}"


def clip_at(match: Path, seconds: float) -> dict[int, bytes]:
    """Return a call's JPEGs by match time in ms, or none if its clip is gone or spoilt."""
    try:
        with zipfile.ZipFile(journal.clip_path(match, seconds)) as clip:
            names = (name for name in clip.namelist() if re.fullmatch(r"-?\d{1,12}\.jpg", name))
            return dict(sorted((int(name[:-4]), clip.read(name)) for name in names))
    except FileNotFoundError:
        return {}
    except (EOFError, zipfile.BadZipFile) as error:
        log.warning("a clip is damaged: %s", error)
        return {}
    except OSError as error:
        raise BadInputError(f"{error.filename}: {error.strerror}. Make it readable.") from None


def frames_of(stored: journal.StoredMatch) -> Iterator[tuple[str, bytes]]:
    calls = map(json.loads, stored.bodies("call"))
    times = sorted(call["t"] for call in calls if call["call"] in FILMED and "t" in call)
    for folder, t in {folder_of(t): t for t in times}.items():
        for ms, jpeg in clip_at(stored.path, t).items():
            yield f"{folder}/{ms}.jpg", jpeg
