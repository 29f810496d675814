"""`play` and `demo`, from frames and edges to calls."""

import json
import subprocess
import sys
from functools import partial

import pytest

from commands import verdicts
from filming import ABOVE, BELOW, card, film, flip, photograph, save_video
from notation import printed
from slapref.cli.demo import DEMO_PLAYERS
from slapref.devices.pads import calibration, usb
from slapref.devices.pads.kinds import page_keys
from slapref.devices.pads.mixed import NoPads
from slapref.rules.deal import even_deal
from slapref.rules.games import SLAMWICH
from slapref.rules.settings import Settings
from slapref.simulator import moves
from slapref.simulator.game import SimulatedGame


@pytest.fixture
def table(slapref, tmp_path):
    """The arguments for a short recorded game, in which Ben wins a Double Decker."""
    for kind in ("egg", "jam"):
        photograph(tmp_path / "deck" / kind / "1.jpg", card(kind))
    assert slapref("deck", "teach", "lunch", tmp_path / "deck").status == 0
    script = [flip(0.2, "jam"), flip(1.2, "egg", 0.1j), flip(2.2, "egg", 0.1, 2, ABOVE)]
    save_video(tmp_path / "v.avi", film(*script, (3.4, partial(moves.pick_up, arm=BELOW))))
    (tmp_path / "p.csv").write_text("t,pad\n2.9,2\n2.91,2\n2.923,1\n")
    return [
        "play",
        "--players",
        "Ana, Ben",
        "--camera",
        tmp_path / "v.avi",
        "--pads",
        tmp_path / "p.csv",
    ]


def check(lines):
    assert verdicts(lines) == [
        {"call": "pile", "player": "Ben", "reason": "double-decker", "cards": 3}
    ]
    assert lines[-1]["hands"] == {"Ana": 26, "Ben": 29}
    assert [line["margin_ms"] for line in lines if line["call"] == "pile"] == [23]


def test_a_recorded_game_and_its_export(slapref, table, tmp_path):
    result = slapref(*table, "--headless", "--json")
    check(result.lines)
    assert not result.err
    (tmp_path / "m.txt").write_text(slapref("export", "last").out)
    assert slapref("replay", "--json", tmp_path / "m.txt").lines == result.lines


def test_milliseconds_with_decimals_and_no_unit_are_not_misread_in_silence(
    slapref, table, tmp_path
):
    (tmp_path / "p.csv").write_text("t,pad\n2900.1,2\n2923.1,1\n")
    said = slapref(*table, "--headless", "--json").err
    assert said.count("before the first slap, at 2900 s") == 1
    (tmp_path / "p.csv").write_text("t (ms),pad\n2900.1,2\n2923.1,1\n")
    check(slapref(*table, "--headless", "--json").lines)


def test_the_live_path_with_vision_in_its_own_process_and_no_sound(table, monkeypatch):
    monkeypatch.setenv("PATH", "")
    command = [sys.executable, "-m", "slapref", *map(str, table), "--json", "--port", "0"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    check([json.loads(line) for line in done.stdout.splitlines()])
    assert done.stderr.count("No sound") == 1
    assert "Traceback" not in done.stderr


def test_bad_input_stores_no_match(slapref, table, home):
    for arguments, words in [
        (["--players", "A,B,C,D,E,F,G"], "2 to 6"),
        (["--players", "A,,B"], "cannot name a player"),
        (["--players", "A,a"], "two players"),
        (["--game", "slamwitch"], "slamwich?"),
        (["--deck", "dinner"], "no deck"),
        (["--deck", "standard"], "taught deck"),
        (["--game", "beggar", "--deck", "lunch"], "no card"),
        (["--set", "tie=maybe"], "slap-off"),
        (["--set", "shout=on"], "microphone"),
        (["--camera", "none.mp4"], "none.mp4"),
        (["--camera", "987"], "no webcam 987"),
        (["--pads", "none.csv"], "none.csv"),
        (["--head-start", "Ana=900"], "800"),
        (["--head-start", "Anna=90"], "Ana"),
        (["--set", "slap_on=egg/jma"], "jam?"),
        (["--port", "70000"], "65535"),
        (["--pads", "pico:nowhere"], "nowhere"),
        (["--lights", "5"], "a pin each"),
        (["--buzzer", "5", "--button", "5"], "two jobs"),
        (["--button", "five"], "BCM"),
        (["--pile", "1,2,3"], "X,Y,W,H"),
        (["--colour"], "--help"),
    ]:
        result = slapref(*table, "--headless", "--json", *arguments)
        assert result.refused(words)
        assert not result.out
    assert not (home / "matches").exists()


def test_only_a_camera_or_pads_is_taken_for_a_recording(slapref):
    assert slapref("play", "--camera", "game.mp4").refused("A recording needs --players")
    result = slapref("play", "--set", "tie=maybe")
    assert result.refused("slap-off")
    assert "recording" not in result.err


def test_the_keys_are_seated_as_they_were_calibrated(monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    monkeypatch.setattr(usb, "UsbPads", lambda _: NoPads())
    seats = [
        calibration.MeasuredPad(name, pad, 0, 0, None) for name, pad in (("Ana", 3), ("Ben", 1))
    ]
    calibration.store(calibration.Calibration("usb", "", "2026-01-01", 17, seats))
    pads = page_keys(["Ana", "Ben"], pytest.fail)
    assert (pads.seats, pads.tie_ms) == ([2, 0], 17)


def test_the_demo_makes_the_calls_that_its_players_expect(slapref):
    deal = even_deal(SLAMWICH, DEMO_PLAYERS, Settings())
    game = SimulatedGame(deal, 5)
    expected = printed(deal, game.calls, game.state.table)
    lines = slapref("demo", "--headless", "--json", "--seed", 5).lines
    assert (verdicts(lines), lines[-1]) == (verdicts(expected), expected[-1])
    assert lines[-1]["winner"]
    assert {"pile", "slip-slap", "out", "winner", "state"} == {line["call"] for line in lines}


def test_the_real_path_never_imports_the_simulator():
    modules = "slapref.cli.matches, slapref.cli.cards, slapref.cli.scripts"
    code = f"import sys, {modules}; sys.exit('slapref.simulator' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("module", ["slapref.cli.matches", "slapref.web.server"])
def test_the_referee_and_the_page_start_without_the_heavy_libraries(module):
    heavy = {"cv2", "numpy", "jinja2", "paho"}
    code = f"import sys, {module}; print(*{heavy} & sys.modules.keys())"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not done.stdout.split()


def test_the_command_line_imports_without_unix_modules():
    ours = "slapref.cli.main, slapref.cli.matches, slapref.cli.demo, slapref.cli.doctor"
    blocked = "sys.modules.update(dict.fromkeys(['fcntl', 'termios', 'tty']))"
    # pyserial picks its platform's half by `os.name`, and Linux's needs them.
    code = f"import sys, serial; {blocked}; import {ours}, slapref.cli.desk"
    subprocess.run([sys.executable, "-c", code], check=True)
