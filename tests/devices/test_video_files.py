"""Videos as phones and editors leave them, made by changing the headers of plain ones."""

import struct

import cv2
import numpy as np
import pytest

from slapref.core.errors import BadInputError
from slapref.devices.camera.opencv import VideoFile

FRAMES, FPS = 60, 10


def video(path, codec="mp4v"):
    """Write noise, with a white corner at the top left, and return the file's bytes."""
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), FPS, (96, 64))
    for picture in np.random.default_rng(0).integers(0, 99, (FRAMES, 64, 96, 3), np.uint8):
        picture[:16, :16] = 255
        writer.write(picture)
    writer.release()
    return bytearray(path.read_bytes())


def pictures(path, data):
    path.write_bytes(data)
    return [frame.picture for frame in VideoFile(path).frames()]


def with_index_first(data):
    """Move an MP4's index to its start, as for the web, so that it opens even when cut off."""
    frames_at, index_at = data.index(b"mdat") - 4, data.rindex(b"moov") - 4
    index = data[index_at:]
    struct.pack_into(">I", index, index.index(b"stco") + 12, frames_at + 8 + len(index))
    return data[:frames_at] + index + data[frames_at:index_at]


@pytest.mark.parametrize("appended", [b"", b"\x7f\0\0\0\x01\x02\x03\x04a phone's own notes"])
def test_a_trimmed_video_is_whole(slapref, tmp_path, appended):
    data = video(path := tmp_path / "v.mp4")
    struct.pack_into(">I", data, data.rindex(b"elst") + 12, 3000)  # the milliseconds to show
    assert len(pictures(path, data + appended)) == 3 * FPS
    assert slapref("watch", path).lines == []


def test_a_video_that_lasts_longer_than_its_picture_is_whole(tmp_path):
    data = video(path := tmp_path / "v.mkv")
    struct.pack_into(">d", data, data.index(b"\x44\x89\x88") + 3, 20_000)  # as long sound makes it
    assert len(pictures(path, data)) == FRAMES
    assert cv2.VideoCapture(str(path)).get(cv2.CAP_PROP_FRAME_COUNT) == 20 * FPS


@pytest.mark.parametrize("filler", [b"", b"\0"], ids=["short", "never filled"])
@pytest.mark.parametrize("name", ["v.mp4", "v.mov", "v.mkv", "v.avi"])
def test_a_video_that_is_cut_off_is_reported(tmp_path, name, filler):
    data = video(path := tmp_path / name)
    data = with_index_first(data) if b"moov" in data else data
    assert len(pictures(path, data)) == FRAMES
    half = len(data) // 2  # of which an AVI's header may take a good part
    with pytest.raises(BadInputError, match=r"cut off at [123]\.\d s of 6\.0 s"):
        pictures(path, data[:half] + filler * (len(data) - half))


def test_a_video_that_is_damaged_in_the_middle_is_reported(tmp_path):
    data = video(path := tmp_path / "v.mov", "MJPG")
    third = len(data) // 3
    data[third : third + third // 2] = bytes(third // 2)
    with pytest.raises(BadInputError, match=r"damaged at 2\.\d s"):
        pictures(path, data)


def test_a_video_from_an_upright_phone_is_turned(tmp_path):
    data = video(path := tmp_path / "v.mp4")
    struct.pack_into(">5i", data, data.rindex(b"tkhd") + 44, 0, 1 << 16, 0, -1 << 16, 0)
    turned = pictures(path, data)
    assert {picture.shape for picture in turned} == {(96, 64, 3)}
    assert turned[0][:12, -12:].min() > 200
