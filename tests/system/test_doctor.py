import json
import zipfile
from contextlib import closing

import pytest

from browsing import PHONE, Running, look, opened, press, sees
from evening import Evening
from filming import film, flip, save_video
from slapref.devices.camera.frames import Frame
from slapref.system.doctor import checks, findings
from slapref.web import pairing

CHECKS = [
    "camera",
    "frame rate",
    "light",
    "pads",
    "sound",
    "model",
    "disk",
    "power",
    "heat",
    "latency",
]


@pytest.fixture
def video(tmp_path):
    return save_video(tmp_path / "v.avi", film(flip(0.1, "jam")))


def test_every_part_is_checked(slapref, video, spoken):
    lines = slapref("doctor", "--json", "--camera", video, "--pads", "keyboard").lines
    assert [line["check"] for line in lines] == CHECKS
    assert {line["state"] for line in lines[:5]} == {"good"}
    assert "30 frames a second" in lines[1]["found"]
    assert "This is slapref" in spoken()


def test_a_dark_room_is_told_its_mend(slapref, tmp_path):
    frames = (Frame(frame.t, frame.picture // 6) for frame in film(flip(0.1, "jam")))
    told = slapref("doctor", "--camera", save_video(tmp_path / "v.avi", frames)).out
    assert "too dark. Switch on a lamp." in told


def test_missing_devices_are_faults_with_mends(slapref, capfd, tmp_path):
    with pytest.raises(SystemExit, match="1"):
        slapref("doctor", "--json", "--camera", "57", "--pads", f"pico:{tmp_path}/none")
    lines = map(json.loads, capfd.readouterr().out.splitlines())
    assert [line["check"] for line in lines if line["state"] == "bad" and line["mend"]] == [
        "camera",
        "pads",
    ]


@pytest.mark.parametrize(("fps", "state"), [(30, "good"), (20, "doubtful"), (8, "bad")])
def test_frame_rate(fps, state):
    assert findings.camera((1280, 720), fps, 12, [])[1].state == state


@pytest.mark.parametrize(
    ("flags", "degrees", "states"),
    [
        ("0", 45, "good good"),
        ("50005", 45, "bad good"),
        ("50000", 74, "doubtful doubtful"),
        ("80000", 60, "good doubtful"),
        ("0", 82, "good bad"),
    ],
)
def test_a_pis_power_and_heat(tmp_path, monkeypatch, flags, degrees, states):
    for name, text in (("THROTTLED", flags), ("TEMPERATURE", f"{degrees}000")):
        (tmp_path / name).write_text(f"{text}\n")
        monkeypatch.setattr(checks, name, tmp_path / name)
    assert [finding.state for finding in checks.power() + checks.heat()] == states.split()


def test_a_broken_model_and_a_home_that_cannot_be_written_in(home, monkeypatch):
    monkeypatch.setattr(checks.Detection, "tops", [])
    home.write_text("a file")
    assert [finding.state for finding in checks.model() + checks.disk()] == ["bad", "bad"]


def test_a_report_has_pictures_only_if_asked_and_never_the_key(slapref, video, home, tmp_path):
    Evening(tmp_path, game="snap", deck="").do("deal").slap("Ana").flip("7C").host.close()
    (home / "matches" / "1.frames").mkdir()
    (home / "matches" / "1.frames" / "5.zip").write_bytes(b"frames")
    key = pairing.key().encode()
    for flags, pictures in (((), []), (("--pictures",), ["pictures/5.zip", "pictures/camera.jpg"])):
        assert not slapref(
            "doctor", "--camera", video, "--report", tmp_path / "r.zip", *flags
        ).status
        with zipfile.ZipFile(tmp_path / "r.zip") as report:
            assert [name for name in report.namelist() if "pictures" in name] == pictures
            assert b"flip 7C" in report.read("matches/1.txt")
            assert len(json.loads(report.read("report.json"))["findings"]) == len(CHECKS)
            assert not any(key in report.read(name) for name in report.namelist())


def test_the_doctor_on_the_page(browser, spoken):
    faults = []
    with closing(Running("demo", "--set-up")) as slapref:
        page = opened(browser, PHONE, slapref.link, faults)
        sees(page, "I can see the card well.")
        press(page, "Doctor")
        sees(page, "640x480 pixels")
        assert page.locator(".findings p > b:first-child").all_text_contents() == CHECKS
        look(page, "doctor", faults)
        with page.expect_download() as download:
            press(page, "Save a bug report")
        assert b"640x480" in zipfile.ZipFile(download.value.path()).read("report.json")
    assert not faults
