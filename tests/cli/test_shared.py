"""The whole product on other people's photographs and footage, where they are at hand."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from commands import Result, verdicts
from slapref.devices.camera.capture import QUEUED_FRAMES

GAMES = ["games/two-players", "games/three-players", "games/five-players"]
KITCHEN = ["kitchen/overhead", "kitchen/propped-phone"]


@pytest.fixture(scope="module")
def taught_home(shared, tmp_path_factory):
    from slapref.vision.decks import deck_file

    home = tmp_path_factory.mktemp("home")
    deck_file.store(
        home / "decks" / "dobble.zip",
        deck_file.TaughtDeck(deck_file.lessons_in(shared / "games" / "deck")),
    )
    return home


def check_game(slapref, shared, tmp_path, game, lines):
    truth = json.loads((shared / f"{game}.truth.json").read_text())
    assert verdicts(lines) == truth["calls"]
    assert {key: lines[-1][key] for key in truth["state"]} == truth["state"]
    assert not [line for line in lines if line["call"] == "ask"]
    (tmp_path / "match.txt").write_text(slapref("export", "last").out)
    assert slapref("replay", "--json", tmp_path / "match.txt").lines == lines


def play(shared, game):
    stem = shared / game
    players = json.loads(stem.with_suffix(".truth.json").read_text())["players"]
    return [
        "play", "--json", "--game", "slamwich", "--players", ",".join(players), "--deck", "dobble",
        "--camera", f"{stem}.mp4", "--pads", f"{stem}.pads.csv",
    ]  # fmt: skip


@pytest.mark.parametrize("game", GAMES + KITCHEN)
def test_a_composited_game(slapref, shared, taught_home, monkeypatch, tmp_path, game):
    monkeypatch.setenv("SLAPREF_HOME", str(taught_home))
    check_game(slapref, shared, tmp_path, game, slapref(*play(shared, game), "--headless").lines)


@pytest.mark.real_time
@pytest.mark.parametrize("game", GAMES)
def test_the_same_in_real_time(slapref, shared, taught_home, monkeypatch, tmp_path, game):
    monkeypatch.setenv("SLAPREF_HOME", str(taught_home))
    command = [sys.executable, "-m", "slapref", *play(shared, game)]
    out = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    check_game(slapref, shared, tmp_path, game, [json.loads(line) for line in out.splitlines()])


@pytest.mark.real_time
@pytest.mark.parametrize("queued", [QUEUED_FRAMES, 1])
@pytest.mark.parametrize("game", GAMES + KITCHEN)
def test_the_same_with_vision_slowed_eightfold(
    slapref, shared, taught_home, monkeypatch, tmp_path, game, queued
):
    """With a queue of one, every frame is dropped that is not watched before the next comes."""
    monkeypatch.setenv("SLAPREF_HOME", str(taught_home))
    monkeypatch.setenv("QUEUED_FRAMES", str(queued))
    command = [
        sys.executable,
        Path(__file__).parents[1] / "support" / "slowed.py",
        *play(shared, game),
    ]
    out = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    lines = [json.loads(line) for line in out.splitlines()]
    check_game(slapref, shared, tmp_path, game, lines)
    assert not [line for line in lines if line["call"] == "timeout"]


@pytest.mark.parametrize("game", GAMES)
def test_its_table_script(slapref, shared, game):
    truth = json.loads((shared / f"{game}.truth.json").read_text())
    lines = slapref("replay", "--json", shared / f"{game}.script.txt").lines
    assert (verdicts(lines), lines[-1]["hands"]) == (truth["calls"], truth["state"]["hands"])


def test_real_footage(slapref, shared):
    video = shared / "cards" / "video"
    with (video / "deal.csv").open() as file:
        dealt = list(csv.DictReader(file))
    events = slapref("watch", video / "deal.mp4", "--pile", "0,110,300,162").lines
    assert [event["event"] for event in events] == ["flip"] * 27
    for event, row in zip(events, dealt, strict=True):
        assert abs(event["t"] - int(row["approx_landing_frame"]) / 29.97) < 0.45
        assert event["card"] is None or event["card"][:-1] == row["card"][:-1]
    assert sum(event["card"] is not None for event in events) >= 22


def check_deal(slapref, shared):
    video = shared / "cards" / "video"
    lines = slapref(
        "play", "--headless", "--json", "--game", "snap", "--players", "Ana,Ben",
        "--camera", video / "deal.mp4", "--pads", video / "deal.pads.csv",
        "--pile", "0,110,300,162",
    ).lines  # fmt: skip
    calls = [(call["call"], call["player"]) for call in verdicts(lines)]
    assert calls == [("pile", "Ben"), ("slip-slap", "Ana"), ("pile", "Ana"), ("pile", "Ben")]


def test_real_footage_is_refereed(slapref, shared):
    check_deal(slapref, shared)


@pytest.mark.installed
def test_an_installed_copy_referees_the_footage_and_the_games(shared, tmp_path):
    def slapref(*arguments):
        command = [os.environ["SLAPREF_INSTALLED"], *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        return Result(done.returncode, done.stdout, done.stderr)

    check_deal(slapref, shared)
    assert slapref("deck", "teach", "dobble", shared / "games" / "deck").status == 0
    for game in GAMES:
        check_game(
            slapref, shared, tmp_path, game, slapref(*play(shared, game), "--headless").lines
        )
