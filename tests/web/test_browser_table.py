"""A composited game, with one Chromium page as its camera and others as its pads."""

import json
import time
from contextlib import closing

import cv2
import numpy as np
import pytest

from browsing import PHONE, QUIET, Running, opened, press, sees, touch
from commands import verdicts
from slapref.core.observations import Slap
from slapref.devices.camera.opencv import VideoFile
from slapref.notation.script import read_script
from slapref.web import pairing

RATE, LEAD_IN, BITS, BIT_PX = 30, 300, 16, 16
# Chromium's file camera can fall behind, so each frame bears its number.
WHICH_FRAME = f"""() => new Promise((done) => {{
  const video = document.querySelector("video");
  video.requestVideoFrameCallback((now, {{ captureTime = now }}) => {{
    const strip = document.createElement("canvas").getContext("2d");
    strip.drawImage(video, 0, {BIT_PX} - video.videoHeight);
    let number = 0;
    for (let bit = 0; bit < {BITS}; bit++)
      number += (strip.getImageData((bit + 0.5) * {BIT_PX}, 8, 1, 1).data[0] > 128) << bit;
    done([number, (performance.timeOrigin + captureTime) / 1000]);
  }});
}})"""


def write_film(video, path):
    """Write the video as Chromium's fake camera reads it, between stills. Return its size."""
    with path.open("wb") as film:
        numbers = iter(range(2**BITS))

        def write(picture):
            number, strip = next(numbers), np.zeros((BIT_PX, *picture.shape[1:]), np.uint8)
            for bit in range(BITS):
                strip[:, bit * BIT_PX : (bit + 1) * BIT_PX] = 255 * (number >> bit & 1)
            film.write(cv2.imencode(".jpg", np.vstack([picture, strip]))[1].tobytes())

        for frame in VideoFile(video).frames():
            for _ in range(1 if frame.t else 1 + LEAD_IN):
                write(frame.picture)
        for _ in range(LEAD_IN):
            write(frame.picture)
    return frame.picture.shape[1::-1], frame.t / 1e9


def wait_for_film(camera, t):
    """Wait until a time in the video, and return what the wall clock was then."""
    while True:
        number, captured = camera.evaluate(WHICH_FRAME)
        due = captured + t - (number - LEAD_IN) / RATE
        if due - time.time() < 0.5:
            return due
        time.sleep(min(1, due - time.time() - 0.4))


@pytest.mark.real_time
def test_a_game_with_browsers_for_camera_and_pads(
    slapref, shared, program, chromium, spoken, tmp_path
):
    game, faults = shared / "games" / "two-players", []
    truth = json.loads(game.with_suffix(".truth.json").read_text())
    (width, height), length = write_film(game.with_suffix(".mp4"), tmp_path / "film.mjpeg")
    script = read_script(game.with_suffix(".script.txt")).observations
    slaps = [(each.t / 1e9, each.player) for each in script if isinstance(each, Slap)]
    slaps.insert(0, (script[0].t / 1e9 - 0.5, 0))  # the leader starts play
    assert slapref("deck", "teach", "dobble", shared / "games" / "deck").status == 0
    fake = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    fake.append(f"--use-file-for-fake-video-capture={tmp_path / 'film.mjpeg'}")
    browser = chromium.browser_type.launch(
        executable_path=program("chromium"), args=[*fake, *QUIET]
    )
    table = ("--camera", "phone", "--pads", "phones", "--pile", f"0,0,{width},{height}")
    players = ("--players", ",".join(truth["players"]), "--deck", "dobble")
    with closing(browser), closing(Running("play", "--json", *table, *players)) as referee:
        links = (f"{referee.address}/pad#{pairing.pad_token(pairing.key(), n)}" for n in (0, 1))
        phones = [opened(browser, PHONE, link, faults, has_touch=True) for link in links]
        camera = opened(browser, PHONE, referee.link.replace("/#", "/camera#"), faults)
        press(camera, "Start the camera")
        sees(camera, "Sending")
        last, due = -9, 0
        for t, pad in slaps:
            t = max(t, last + 0.03)  # a closer race is rightly a tie, on a screen
            due = due + t - last if t - last < 0.6 else wait_for_film(camera, t)
            time.sleep(max(0, due - time.time()))
            touch(phones[pad], (0.5, 0.5), at=due)
            last = t
        wait_for_film(camera, length + 2)
        print(camera.get_by_text("Sending").first.inner_text(), *referee.out, sep="\n")
    lines = [json.loads(line) for line in referee.out]
    assert verdicts(lines) == truth["calls"]
    assert {key: lines[-1][key] for key in truth["state"]} == truth["state"]
    assert not [line for line in lines if line["call"] in ("ask", "tie")]
    assert not faults
