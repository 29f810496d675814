"""Photographs as phones save them, and pictures that are too large to decode."""

import io
import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from filming import card, reader, stage
from records import rebuilt
from slapref.core.errors import BadInputError
from slapref.storage.record import archive
from slapref.vision.read.picture_files import decode
from slapref.vision.read.reading import read_picture

# The picture below, saved on its side by pillow-heif, with the turn that sets it upright.
HEIC = Path(__file__).with_name("egg.heic").read_bytes()
ORIENTATION = 0x112


@pytest.fixture(scope="module")
def egg():
    return stage((400, 360)).photograph(0, [card("egg")])


def saved(picture, form, **options):
    Image.fromarray(picture[..., ::-1]).save(data := io.BytesIO(), form, **options)
    return data.getvalue()


def on_its_side(picture):
    (exif := Image.Exif())[ORIENTATION] = 6
    return saved(np.rot90(picture), "JPEG", exif=exif)


def blank_png(width, height):
    """A PNG of one bit a pixel, made without holding its pixels."""

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    head = b"IHDR" + struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0)
    rows = b"IDAT" + zlib.compress(bytes((1 + (width + 7) // 8) * height), 1)
    return b"\x89PNG\r\n\x1a\n" + chunk(head) + chunk(rows) + chunk(b"IEND")


def claiming(jpeg, marker, side):
    at = jpeg.index(marker) + 5
    return jpeg[:at] + struct.pack(">HH", side, side) + jpeg[at + 4 :]


FORMS = {
    "heic": lambda _: HEIC,
    "a video after it": lambda egg: saved(egg, "JPEG") + b"\0\0\0\x18ftypmp42\xff\xda" + bytes(99),
    "a depth map": lambda egg: saved(
        egg, "MPO", save_all=True, append_images=[Image.new("RGB", (40, 36))]
    ),
    "on its side": on_its_side,
    "progressive": lambda egg: saved(egg, "JPEG", progressive=True),
    "16 bits": lambda egg: cv2.imencode(".png", egg * np.uint16(257))[1].tobytes(),
    "webp": lambda egg: saved(egg, "WEBP"),
    "tiff": lambda egg: saved(egg, "TIFF"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_photograph_as_phones_save_it(egg, form):
    picture = decode(FORMS[form](egg))
    assert picture.shape == egg.shape
    assert cv2.absdiff(picture, egg).mean() < 8
    assert read_picture(picture, reader()).card == "egg"


def test_a_very_large_jpeg_is_shrunk_as_it_is_decoded(egg):
    picture = decode(on_its_side(cv2.resize(egg, (6400, 4800), interpolation=cv2.INTER_NEAREST)))
    assert cv2.absdiff(picture, cv2.resize(egg, (1600, 1200))).mean() < 8


@pytest.mark.parametrize("form", ["heic", "on its side", "progressive", "16 bits", "webp"])
def test_a_photograph_that_is_cut_off(egg, form):
    data = FORMS[form](egg)
    with pytest.raises(BadInputError, match="damaged"):
        decode(data[: len(data) // 2])


def test_too_many_pixels_are_refused_from_the_header(egg, monkeypatch):
    monkeypatch.delattr(cv2, "imdecode")
    at = HEIC.index(b"ispe") + 8
    for data, limit in [
        (blank_png(9_000, 9_000), "9,000 by 9,000 pixels.* PNG is 26"),
        (claiming(saved(egg, "JPEG"), b"\xff\xc0", 20_000), "JPEG is 210"),
        (claiming(saved(egg, "JPEG", progressive=True), b"\xff\xc2", 9_000), "JPEG is 26"),
        (HEIC[:at] + struct.pack(">II", 9_000, 9_000) + HEIC[at + 8 :], "HEIC is 52"),
    ]:
        with pytest.raises(BadInputError, match=limit):
            decode(data)


def test_a_frame_of_a_record_is_limited_by_its_pixels(slapref, tmp_path):
    frames = {"frames/1/1.jpg": blank_png(2_001, 2_000)}
    record = rebuilt(tmp_path / "r.slapref", [b"[]"], frames)
    assert slapref("verify", record).refused("4,000,000 pixels a frame")
    with pytest.raises(BadInputError, match="pixels a frame"):
        archive.pack(io.BytesIO(), [b"[]"], frames.items())
