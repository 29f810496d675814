"""A challenged call's photo finish with its pictures, as one file for the desk."""

from base64 import b64encode
from pathlib import Path
from typing import Literal

from pydantic import Base64Bytes, BaseModel, Field

from slapref.core.errors import BadInputError
from slapref.core.log import logged
from slapref.storage import history, journal
from slapref.storage.record.contents import clip_at
from slapref.vision.decks import catalog

MOST_CARD_BYTES = 2_000_000  # so that a deck of many kinds leaves room for the frames


class Evidence(BaseModel):
    format: Literal[1] = 1
    finish: history.PhotoFinish
    frames: dict[int, Base64Bytes] = Field(max_length=100)  # JPEGs, by match time in ms
    cards: dict[str, Base64Bytes] = Field(max_length=catalog.MAX_PICTURES)  # a taught deck's PNGs


def faces(deck: str, first: list[str]) -> dict[str, bytes]:
    """Return a PNG of each kind, starting with those named. One that does not fit is empty."""
    if deck in catalog.LETTERINGS:
        return {}
    from slapref.vision.decks import deck_file  # which loads OpenCV

    kept, room = {}, MOST_CARD_BYTES
    with logged(OSError, BadInputError):
        path = catalog.file_of(deck)
        pngs = deck_file.faces(path, path.stat().st_mtime_ns)
        for kind in sorted(pngs, key=lambda kind: kind not in first):
            room -= len(pngs[kind])
            kept[kind] = pngs[kind] if room >= 0 else b""
    return kept


def packed(match: Path, t: float) -> bytes:
    frames, finish = clip_at(match, t), history.photo_finish(journal.read_match(match), t)
    cards = faces(finish.match.deck, [kind for kind in finish.call.shown if kind])
    evidence = Evidence(
        finish=finish,
        frames={ms: b64encode(jpeg) for ms, jpeg in frames.items()},
        cards={kind: b64encode(png) for kind, png in cards.items()},
    )
    return evidence.model_dump_json().encode()
