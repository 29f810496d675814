"""Reads a picture's header, so that its pixels can be limited before any are decoded."""

import io
import warnings
from typing import TYPE_CHECKING

from slapref.core.log import log

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "AVIF", "PPM", "JPEG2000")


def header_of(data: bytes) -> "ImageFile | None":
    """Return a picture that is not yet decoded, if it is in one of `FORMATS`."""
    from PIL import Image  # which `play` need not load

    Image.MAX_IMAGE_PIXELS = None  # each caller has a limit of its own, with a message
    try:
        with warnings.catch_warnings(action="ignore"):  # about a camera's odd EXIF tags
            return Image.open(io.BytesIO(data), formats=FORMATS)
    except Exception as error:  # noqa: BLE001 (each format's parser fails in its own ways)
        log.debug("no picture: %s", error)
        return None


def pixels_in(data: bytes) -> int:
    """Return how many pixels a picture has, or 0 if it is no picture."""
    header = header_of(data)
    return header.width * header.height if header else 0
