"""Decodes photographs, within limits on their pixels that keep the memory under 400 MB."""

import io

import cv2
import numpy as np

from slapref.core.errors import BadInputError
from slapref.core.log import logged
from slapref.core.picture_size import header_of
from slapref.core.pictures import Picture, hushed

LONGEST_SIDE = 1600
# In megapixels. An ordinary JPEG can be shrunk as it is decoded, so a phone's largest fits.
MOST_JPEG, MOST_HEIC, MOST_OTHER = 210, 52, 26
REDUCED = {
    8: cv2.IMREAD_REDUCED_COLOR_8,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    2: cv2.IMREAD_REDUCED_COLOR_2,
}


def decode(data: bytes) -> Picture:
    """Return a photograph upright, and no longer than `LONGEST_SIDE`."""
    picture = None
    with logged(cv2.error, OSError, EOFError, ValueError, SyntaxError, RuntimeError), hushed():
        picture = full_size(data)
    if picture is None:
        raise BadInputError("this is damaged, or no picture. Save it as JPEG, PNG or HEIC.")
    shrink = LONGEST_SIDE / max(picture.shape)
    if shrink < 1:
        size = [max(1, round(side * shrink)) for side in picture.shape[1::-1]]
        picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    return np.ascontiguousarray(picture)


def full_size(data: bytes) -> Picture | None:
    if not (header := header_of(data)):
        return from_heic(data)
    size, flags = header.size, cv2.IMREAD_COLOR
    is_jpeg = header.format in ("JPEG", "MPO")  # a phone's with a depth map is an MPO
    check_pixels(size, MOST_JPEG if is_jpeg and "progressive" not in header.info else MOST_OTHER)
    if is_jpeg:
        # Pillow refuses a JPEG that is cut off, which some versions of OpenCV fill with grey.
        header.draft("L", (1, 1))
        header.load()
        flags = next((REDUCED[by] for by in REDUCED if max(size) >= 2 * by * LONGEST_SIDE), flags)
    return cv2.imdecode(np.frombuffer(data, np.uint8), flags)


def from_heic(data: bytes) -> Picture:
    import pi_heif

    heic = pi_heif.open_heif(io.BytesIO(data), bgr_mode=True, remove_stride=False)
    check_pixels(heic.size, MOST_HEIC if not heic.has_alpha else MOST_OTHER)
    picture = np.asarray(heic)[:, : heic.size[0]]
    return cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR) if picture.ndim == 2 else picture[..., :3]


def check_pixels(size: tuple[int, int], megapixels: int) -> None:
    if size[0] * size[1] > megapixels * 1_000_000:
        raise BadInputError(
            f"it has {size[0]:,} by {size[1]:,} pixels, and the limit for its format is "
            f"{megapixels} megapixels. Save it smaller."
        )
