"""The Pi camera's driver on real picamera2 and libcamera's virtual camera: see ./camera."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import islice, pairwise
from pathlib import Path
from unittest.mock import MagicMock

import cv2
import numpy as np
import pytest

from slapref.core.errors import BadInputError
from slapref.devices.camera import kinds, pi_camera

pytestmark = pytest.mark.camera
COLOURS = [(200, 40, 40), (40, 200, 40), (40, 40, 200), (128, 128, 128)]
VIRTUAL = """\
"Virtual0":
  supported_formats: [{width: 1280, height: 720, frame_rates: [60, 60]}]
  frames: {path: "%s"}
  model: "Virtual"
"""


@pytest.fixture(scope="module", autouse=True)
def virtual_camera(tmp_path_factory):
    """It has no screen, no raw stream, and only NV12, which it wants in two planes."""
    scene = tmp_path_factory.mktemp("camera") / "scene.jpg"
    cv2.imwrite(str(scene), np.uint8([COLOURS]).repeat(320, 1).repeat(720, 0))
    Path("/run/virtual.yaml").write_text(VIRTUAL % scene)
    sys.modules["pykms"] = MagicMock()
    import libcamera
    from picamera2 import Picamera2

    whole = libcamera.FrameBuffer

    def in_two_planes(planes):
        bright, colour = planes[0], whole.Plane()
        colour.fd, colour.length = bright.fd, bright.length // 3
        colour.offset = bright.length = 2 * colour.length
        return whole([bright, colour])

    in_two_planes.Plane = whole.Plane
    libcamera.FrameBuffer = in_two_planes
    # It leaves each frame's status unset, and picamera2 drops all that did not succeed.
    libcamera.FrameMetadata.status = property(lambda frame: frame.Status.Success)
    pi_camera.SILENT_S = 10  # the processor is emulated
    Picamera2._get_raw_modes = lambda _: [{"format": "NV12", "size": pi_camera.SIZE}]
    Picamera2.sensor_modes = [{"format": "NV12"}]


def test_frames_come_in_order_in_true_colours_and_again_after_closing():
    for _ in range(2):
        start = time.monotonic_ns()
        with closing(kinds.open_camera("pi")) as opened:
            frames = list(islice(opened.frames(), 20))  # more than it has buffers
        times = [start, *(frame.t for frame in frames), time.monotonic_ns()]
        assert all(earlier < later for earlier, later in pairwise(times))
        assert frames[-1].picture.shape == (720, 1280, 3)
        assert np.abs(frames[-1].picture[360, 160::320] - np.array(COLOURS)).max() < 30


def test_a_camera_that_stops_is_an_error_and_can_still_be_closed():
    opened = kinds.open_camera("pi")
    # With all its buffers taken, it can give no more frames.
    with suppress(TimeoutError):
        while True:
            opened._camera.capture_request(wait=pi_camera.SILENT_S)
    opened._camera.cancel_all_and_flush()
    with pytest.raises(BadInputError, match="stopped"):
        next(opened.frames())
    ThreadPoolExecutor().submit(opened.close).result(timeout=20)


def test_a_camera_that_is_in_use():
    with closing(kinds.open_camera("pi")), pytest.raises(BadInputError, match="other programs"):
        kinds.open_camera("pi")
