"""Decodes photographs, within limits on their pixels that keep the memory under 400 MB."""

import io
from typing import TYPE_CHECKING

import cv2
import numpy as np

from slapref.core.errors import BadInputError
from slapref.core.log import logged
from slapref.core.picture_size import header_of
from slapref.core.pictures import Picture, hushed

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

LONGEST_SIDE = 1600
# In megapixels. An ordinary JPEG can be shrunk as it is decoded, so a phone's largest fits.
MOST = {"JPEG": 210, "HEIC": 52, "AVIF": 13}
MOST_OTHER = 26
REDUCED = {
    8: cv2.IMREAD_REDUCED_COLOR_8,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    2: cv2.IMREAD_REDUCED_COLOR_2,
}


def decode(data: bytes) -> Picture:
    """Return a photograph upright, and no longer than `LONGEST_SIDE`."""
    with logged(cv2.error, OSError, EOFError, ValueError, SyntaxError, RuntimeError), hushed():
        header = header_of(data)
        return from_common(data, header) if header else from_heic(data)
    raise BadInputError("this is damaged, or no picture. Save it as JPEG, PNG or HEIC.")


def from_common(data: bytes, header: "ImageFile") -> Picture:
    size, flags = header.size, cv2.IMREAD_COLOR
    form = "JPEG" if header.format == "MPO" else str(header.format)  # a JPEG with a depth map
    check_pixels(size, f"progressive {form}" if "progressive" in header.info else form)
    if form == "JPEG":
        # Pillow refuses a JPEG that is cut off, which some versions of OpenCV fill with grey.
        header.draft("L", (1, 1))
        header.load()
        flags = next((REDUCED[by] for by in REDUCED if max(size) >= 2 * by * LONGEST_SIDE), flags)
    if (picture := cv2.imdecode(np.frombuffer(data, np.uint8), flags)) is None:
        raise ValueError(f"a damaged {form}")
    return shrunk(picture)


def from_heic(data: bytes) -> Picture:
    import pi_heif

    heic = pi_heif.open_heif(io.BytesIO(data), bgr_mode=True)
    check_pixels(heic.size, "transparent HEIC" if heic.has_alpha else "HEIC")
    picture = shrunk(np.asarray(heic))
    # The array is only a view of the decoder's memory, which is freed with `heic`.
    return np.broadcast_to(np.atleast_3d(picture)[..., :3], (*picture.shape[:2], 3)).copy()


def shrunk(picture: Picture) -> Picture:
    if (zoom := LONGEST_SIDE / max(picture.shape)) >= 1:
        return picture
    size = [max(1, round(side * zoom)) for side in picture.shape[1::-1]]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def check_pixels(size: tuple[int, int], form: str) -> None:
    if size[0] * size[1] > (megapixels := MOST.get(form, MOST_OTHER)) * 1_000_000:
        raise BadInputError(
            f"it has {size[0]:,} by {size[1]:,} pixels, and the limit for {form} is "
            f"{megapixels} megapixels. Save it smaller."
        )
