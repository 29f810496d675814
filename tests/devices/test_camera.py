"""The live cameras' drivers, against fakes of their libraries."""

import sys
import time
from types import SimpleNamespace
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from slapref.core.clock import MS
from slapref.core.errors import BadInputError
from slapref.devices.camera import kinds, opencv, pi_camera, pi_controls

PICTURE = np.zeros((4, 4, 3), np.uint8)


def modes(*rows):
    return [
        {"size": size, "bit_depth": bits, "fps": fps, "crop_limits": (0, 0, width, 0)}
        for size, bits, fps, width in rows
    ]


MODULE_2 = modes(
    ((640, 480), 10, 206, 1280),
    ((1640, 1232), 10, 42, 3280),
    ((1920, 1080), 10, 48, 1920),
    ((1640, 1232), 8, 84, 3280),
    ((3280, 2464), 8, 21, 3280),
)
MODULE_3 = modes(
    ((1536, 864), 10, 120, 3072), ((2304, 1296), 10, 56, 4608), ((4608, 2592), 10, 14, 4608)
)
CONTROLS = dict.fromkeys(["ExposureTime", "ColourGains", "AwbEnable", "AfMode", "LensPosition"])
CONTROLS |= {"AnalogueGain": (1.0, 16.0, None), "FrameDurationLimits": (17_849, 10**8, None)}
ROOM = {"ExposureTime": 15_000, "AnalogueGain": 2.0, "ColourGains": (2.0, 1.5)}


class Picamera2:
    """tests/kernel/test_real_camera.py has the real one, but no sensor modes or exposure."""

    connected = ({"Model": "imx708"},)
    sensor_modes, camera_controls, gives = MODULE_3, CONTROLS, "RGB888"
    log = None

    @classmethod
    def global_camera_info(cls):
        return cls.connected

    def __getattr__(self, name):
        def call(*arguments, **options):
            self.log[name] = (*arguments, options)
            return self

        return call

    def camera_configuration(self):
        return {"main": {"format": self.gives, "size": (4, 2), "stride": 8}}

    def set_controls(self, controls):
        self.log.setdefault("controls", {}).update(controls)

    def get_metadata(self):
        self.log["stamp"] = time.monotonic_ns() - 20 * MS
        return ROOM | {"SensorTimestamp": self.log["stamp"]}

    def make_array(self, _):
        return PICTURE


@pytest.fixture
def pi(monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=Picamera2))
    monkeypatch.setattr(pi_camera, "SETTLE", 0)
    monkeypatch.setattr(Picamera2, "log", {})
    monkeypatch.setenv("SLAPREF_MAINS", "50")
    return Picamera2.log


def test_the_pi_camera_takes_its_whole_view_as_fast_as_it_can(pi):
    frame = next(kinds.open_camera("pi").frames())
    assert (frame.t, frame.picture is PICTURE, "release" in pi) == (pi["stamp"], True, True)
    main, options = pi["create_video_configuration"]
    assert (main["format"], options["sensor"]["output_size"]) == ("RGB888", (2304, 1296))
    assert pi["controls"]["FrameDurationLimits"] == (17_849, 17_849)
    assert pi["controls"]["ExposureTime"] == 10_000
    assert pi_camera.widest(MODULE_2) == {"output_size": (1640, 1232), "bit_depth": 8}


def test_a_webcam_that_libcamera_found_has_no_modes_or_controls(pi, monkeypatch):
    monkeypatch.setattr(Picamera2, "sensor_modes", [{"format": "MJPEG"}])
    monkeypatch.setattr(Picamera2, "camera_controls", {})
    monkeypatch.setattr(Picamera2, "gives", "MJPEG")
    monkeypatch.setattr(Picamera2, "make_array", lambda *_: np.uint8([[[1, 2, 3]]]))
    assert next(kinds.open_camera("pi").frames()).picture.tolist() == [[[3, 2, 1]]]
    assert "controls" not in pi


def test_nv12_is_taken_from_the_buffer_without_its_padding(pi, monkeypatch):
    red = [[81] * 4 + [0] * 4] * 2 + [[90, 240] * 2 + [0] * 4]
    monkeypatch.setattr(Picamera2, "gives", "NV12")
    monkeypatch.setattr(Picamera2, "make_array", Mock(side_effect=RuntimeError("not supported")))
    buffer = np.append(np.uint8(red), np.zeros(5, np.uint8))
    monkeypatch.setattr(Picamera2, "make_buffer", lambda *_: buffer, raising=False)
    picture = next(kinds.open_camera("pi").frames()).picture
    assert picture.shape == (2, 4, 3)
    assert np.abs(picture - np.array([0, 0, 255])).max() < 3


@pytest.mark.parametrize(
    ("step", "error", "words"),
    [("capture_request", TimeoutError, "ribbon"), ("configure", OSError, "group video")],
)
def test_a_pi_camera_that_fails_is_let_go(pi, monkeypatch, step, error, words):
    monkeypatch.setattr(Picamera2, step, Mock(side_effect=error), raising=False)
    with pytest.raises(BadInputError, match=words):
        kinds.open_camera("pi")
    assert "close" in pi


@pytest.mark.parametrize(
    ("mains", "exposure", "held"),
    [
        ("50", 30_000, (10_000, 3)),
        ("60", 33_332, (8_333, 4)),
        ("50", 4_000, (4_000, 1)),
        ("50", 192_000, (12_000, 16)),
        ("50", 900_000, (17_849, 16)),
    ],
)
def test_an_exposure_lasts_one_flicker_if_the_gain_allows(monkeypatch, mains, exposure, held):
    monkeypatch.setenv("SLAPREF_MAINS", mains)
    controls = pi_controls.PiControls(CONTROLS)
    controls.changes()
    controls.expose(exposure)
    assert (tuple(controls.changes().values()), controls.changes()) == (held, {})


def test_mains_is_50_or_60(monkeypatch):
    monkeypatch.setenv("SLAPREF_MAINS", "")
    for zone, us in (("America/Chicago", 8_333), ("Europe/London", 10_000)):
        monkeypatch.setattr("os.path.realpath", lambda _, zone=zone: f"/usr/share/zoneinfo/{zone}")
        assert pi_controls.flicker_us() == us
    monkeypatch.setenv("SLAPREF_MAINS", "240")
    with pytest.raises(BadInputError, match="50 or 60"):
        pi_controls.flicker_us()


def test_a_search_for_focus_that_fails_or_is_cut_short_leaves_the_lens_where_it_was():
    controls = pi_controls.PiControls(CONTROLS)

    def held(state, lens):
        controls.focus()
        assert controls.changes()["AfMode"] == 2
        controls.settings(ROOM | {"AfState": state, "LensPosition": lens})
        controls.hold()
        changes = controls.changes()
        assert (changes["AfMode"], changes["ColourGains"]) == (0, (2.0, 1.5))
        return changes["LensPosition"]

    assert [held(3, 0.0), held(2, 2.5), held(1, 9.0)] == [pi_controls.USUAL_LENS, 2.5, 2.5]


def test_no_pi_camera(pi, monkeypatch):
    monkeypatch.setattr(Picamera2, "connected", ())
    with pytest.raises(BadInputError, match="ribbon cable"):
        kinds.open_camera("pi")
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(BadInputError, match="python3-picamera2"):
        kinds.open_camera("pi")


def test_a_webcam_s_own_stamp_is_used_only_if_it_is_on_our_clock(monkeypatch):
    stamps = [4990, 33]
    webcam = SimpleNamespace(
        isOpened=lambda: True,
        set=lambda *_: None,
        grab=lambda: bool(stamps),
        get=lambda _: stamps.pop(0),
        retrieve=lambda: (True, PICTURE),
    )
    monkeypatch.setattr(cv2, "VideoCapture", lambda _: webcam)
    monkeypatch.setattr(time, "perf_counter_ns", lambda: 5_000_000_000)
    frames = kinds.open_camera("0").frames()
    assert [next(frames).t, next(frames).t] == [4_990_000_000, 5_000_000_000]
    with pytest.raises(BadInputError, match="cable"):
        next(frames)


def test_a_wrong_number_is_answered_with_the_webcams_that_there_are(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", lambda _: SimpleNamespace(isOpened=lambda: False))
    monkeypatch.setattr(opencv, "webcams", lambda: {0: "Integrated", 4: "C270"})
    with pytest.raises(BadInputError, match=r"webcam 1. Choose 0 \(Integrated\) or 4 \(C270\)"):
        kinds.open_camera("1")
    with pytest.raises(BadInputError, match="close other programs"):
        kinds.open_camera("4")


@pytest.mark.parametrize("name", ["v.mp4", "v.txt"])
@pytest.mark.parametrize("content", [None, b"", b"words, words\n" * 999])
def test_no_video(slapref, tmp_path, name, content):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    assert slapref("watch", tmp_path / name).refused(name, "video")


def test_webcams_are_listed_by_name_with_a_picture_of_each_that_is_free(
    slapref, monkeypatch, tmp_path
):
    def listed(api):
        found = [(4, "Logitech C270", 0x46D), (0, "Integrated", 0x5986), (20, "pispbe-input", None)]
        return [SimpleNamespace(index=n, name=name, vid=vid, backend=api) for n, name, vid in found]

    def webcam(number):
        if number == 0:
            raise BadInputError("it is in use.")
        frames = [SimpleNamespace(picture=np.zeros((720, 1280, 3), np.uint8))] * 20
        return SimpleNamespace(frames=lambda: frames, close=lambda: None)

    monkeypatch.setattr("cv2_enumerate_cameras.enumerate_cameras", listed)
    monkeypatch.setattr("slapref.cli.cards.Webcam", webcam)
    assert slapref("cameras", "--json", "--pictures", tmp_path / "seen").lines == [
        {"camera": 0, "name": "Integrated"},
        {"camera": 4, "name": "Logitech C270"},
    ]
    assert [path.name for path in (tmp_path / "seen").iterdir()] == ["4.jpg"]
