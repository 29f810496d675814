"""The wheel on a Windows Python, under Wine."""

import json
import os
import subprocess
import time
from contextlib import closing

import cv2
import httpx
import numpy as np
import pytest

from brokers import until
from browsing import PHONE, Running, opened, press, sees, touch
from commands import Result, verdicts
from desks import RunningDesk
from slapref.web import pairing

pytestmark = pytest.mark.wine
PYTHON = os.environ.get("WINDOWS_PYTHON")


class OnWindows:
    python = PYTHON

    def close(self):
        """Wine's processes outlive the program that started them."""
        subprocess.run([f"{PYTHON}-kill"], check=False)
        super().close()


class Table(OnWindows, Running):
    pass


class Desk(OnWindows, RunningDesk):
    pass


def windows(*arguments):
    command = [PYTHON, "-m", "slapref", *map(str, arguments)]
    done = subprocess.run(command, input="", capture_output=True, errors="replace", check=False)
    assert "Traceback" not in done.stderr, done.stderr
    return Result(done.returncode, done.stdout, done.stderr)


def test_the_demo_reaches_a_winner_and_its_record_verifies(tmp_path, slapref):
    lines = windows("demo", "--headless", "--json", "--players", "Zoë,Ben").lines
    assert lines[-1]["winner"]
    (tmp_path / "match.txt").write_text(windows("export", "last").out, "utf-8")
    assert windows("replay", "--json", tmp_path / "match.txt").lines == lines
    assert windows("export", "last", "--record", tmp_path / "m.slapref").status == 0
    for on in (windows, slapref):
        assert on("verify", tmp_path / "m.slapref").status == 0


@pytest.mark.parametrize("flags", [["--headless"], []], ids=["headless", "in real time"])
def test_a_composited_game(shared, flags):
    game = shared / "games" / "two-players"
    truth = json.loads(game.with_suffix(".truth.json").read_text())
    assert windows("deck", "teach", "dobble", shared / "games" / "deck").status == 0
    lines = windows(
        "play", "--json", "--players", ",".join(truth["players"]), "--deck", "dobble",
        "--camera", f"{game}.mp4", "--pads", f"{game}.pads.csv", *flags,
    ).lines  # fmt: skip
    assert verdicts(lines) == truth["calls"]
    assert {key: lines[-1][key] for key in truth["state"]} == truth["state"]


def test_the_doctor_says_how_to_allow_the_camera():
    found = {
        each["check"]: each
        for each in map(json.loads, windows("doctor", "--json").out.splitlines())
    }
    assert (found["model"]["state"], found["disk"]["state"]) == ("good", "good")
    assert "Privacy" in found["camera"]["mend"]


def test_a_browser_pairs_and_phones_slap(browser):
    faults = []
    with closing(Table("play", "--json", "--camera", "none", "--pads", "phones")) as table:
        page = opened(browser, PHONE, table.link, faults)
        sees(page, "What do you have?")
        press(page, "Next")
        for pad in range(2):
            link = f"{table.address}/pad#{pairing.pad_token(pairing.key(), pad)}"
            phone = opened(browser, PHONE, link, faults, has_touch=True)
            sees(phone, "Slap to take a seat")
            touch(phone, (0.5, 0.5))
            sees(phone, f"Player {pad + 1}")
        press(page, "Next")
        press(page, "Play")
        sees(page, "Play!")
        touch(phone, (0.5, 0.5))
        sees(page, "Player 2 was first")
    assert not faults


def test_a_phones_frames_reach_the_tracker():
    picture = cv2.imencode(".jpg", np.full((360, 640, 3), 90, np.uint8))[1].tobytes()
    with closing(Table("play", "--camera", "phone")) as table:
        web = httpx.Client(base_url=table.address, headers={"Origin": table.address}, timeout=60)
        web.post("/pair", content=table.pin)
        assert web.post("/api/camera/secure").json().startswith("https://")
        heard = 0

        def is_previewed():
            nonlocal heard
            now = time.monotonic() * 1000
            times = {"run": 1, "heard": heard, "now": now, "taken": now}
            answer = web.post("/api/camera/frames", params=times, content=picture)
            heard = answer.json() if answer.is_success else heard
            return web.get("/api/preview.jpg").content

        until(is_previewed)


def test_the_desk_runs_a_round(tmp_path):
    (tmp_path / "roster.csv").write_text("Name\nZoë\nBen\nCy\nDee\n", "utf-8")
    with closing(Desk("--roster", tmp_path / "roster.csv")) as desk:
        desk.do("set_plan", plan={"game": "snap", "system": "knockout"})
        desk.do("set_tables", paper=[1, 2])
        desk.do("start")
        for match in (1, 2):
            desk.do("decide", match=match, places=[1, 2], reason="From the slip")
        assert "Zoë" in desk.get("event")["matches"][2]["players"]
