"""Devices that go and come back, a disk that fills, and files that are cut short."""

import json
import shutil
import subprocess
import sys
from contextlib import closing
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest

from brokers import until
from evening import Evening
from slapref.core.clock import SECOND
from slapref.core.errors import BadInputError
from slapref.devices.camera.frames import Frame
from slapref.devices.pads.kinds import SeatedPads
from slapref.devices.pads.recording import RecordedPads
from slapref.devices.panel import Press
from slapref.devices.sound import microphone
from slapref.devices.sound.voice import Voice
from slapref.host import devices
from slapref.storage import journal
from slapref.vision.messages import WatchConfig

SNAP = {"game": "snap", "deck": ""}


@pytest.fixture
def game(tmp_path):
    evening = Evening(tmp_path, **SNAP).do("deal").flip("2C").slap("Ana")
    yield evening
    evening.host.close()


def test_a_lost_camera_pauses_play_and_the_card_that_lies_there_is_not_flipped_again(game):
    game.flip("9S").camera.reports = Mock(side_effect=BadInputError("it stopped."))
    assert game.wait(2).match.paused
    assert "I cannot see. Check the camera." in game.said
    del game.camera.reports
    until(lambda: not game.wait(0.02).devices.troubles)
    game.flip("9S").wait(1)
    assert "I can see again." in game.said
    assert game.slap("Ben").flip("4D").match.screen.piles[0].cards == ("2C", "9S", "4D")


class Cabled:
    """A camera that works while its file is there."""

    live = False

    def __init__(self, cable):
        self._cable = Path(cable)

    def frames(self):
        for frame in range(10**6):
            if not self._cable.exists():
                raise BadInputError("it stopped. Check its cable.")
            yield Frame(frame * SECOND // 30, np.zeros((64, 64, 3), np.uint8))

    def close(self):
        pass


def test_a_camera_is_opened_again_after_its_cable_or_its_process_fails(tmp_path, monkeypatch):
    monkeypatch.setattr(devices, "RETRY", 0)
    (cable := tmp_path / "cable").touch()
    with closing(devices.Devices(pytest.fail, forgiving=True)) as opened:
        opened.begin(partial(Cabled, cable), WatchConfig())
        for fail in (cable.unlink, lambda: opened._vision._process.kill()):
            until(opened.reports)
            fail()
            until(lambda: not opened.reports() and opened.troubles)
            cable.touch()
            until(lambda: opened.reports() and not opened.troubles)


def test_pads_that_were_missing_at_the_start_are_found(monkeypatch):
    found = SeatedPads(RecordedPads([], 2), (0, 1), "pico")
    monkeypatch.setattr(devices, "RETRY", 0)
    monkeypatch.setattr(devices.kinds, "seat_pads", Mock(side_effect=[BadInputError("no"), found]))
    opened = devices.Devices(pytest.fail, forgiving=True)
    opened.open_pads("pico", "")
    assert opened.troubles
    opened.look_for_pads()
    assert (opened.troubles, opened.pads) == ({}, found)


class PortAudio:
    """As the real one does, it sees only the devices that were there when it was started."""

    PortAudioError = LookupError

    def __init__(self):
        self.plugged_in = self._listed = True
        self.callback = None

    def _terminate(self):
        self._listed = False

    def _initialize(self):
        self._listed = self.plugged_in

    def query_devices(self, kind):
        if not (self._listed and self.plugged_in):
            raise self.PortAudioError
        return {"default_samplerate": 48_000.0}

    def InputStream(self, *_, callback, **__):  # noqa: N802
        self.callback = callback
        return Mock(close=lambda: setattr(self, "callback", None))

    def feed(self):
        if callback := self.plugged_in and self.callback:
            callback(np.zeros((960, 1), np.float32))


def test_a_microphone_is_picked_up_again(monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", library := PortAudio())
    monkeypatch.setattr(microphone, "SILENT_S", 0.1)
    with closing(microphone.Microphone(-30, bool)) as listening:
        library.plugged_in = False
        until(lambda: not listening.working and not library._listed)
        library.plugged_in = True
        until(lambda: library.feed() or listening.working)


def test_without_its_microphone_a_thief_needs_no_shout(tmp_path, monkeypatch):
    deaf = Mock(working=False, shouted=bool)
    monkeypatch.setattr("slapref.devices.sound.microphone.Microphone", Mock(return_value=deaf))
    monkeypatch.setattr("slapref.host.dealing.cards_in", Mock(return_value=None))
    evening = Evening(tmp_path, rules=("shout=on",)).do("deal").flip("jam").slap("Ana")
    evening.flip("thief", then=0.4).slap("Ben").wait(2)
    assert evening.said[-1] == "Thief! Benn takes 2 cards."
    deaf.working = True
    assert evening.wait(0.1).said[-1] == "The microphone is back."
    evening.host.close()


def test_a_speaker_that_is_plugged_back_in_is_used(spoken, tmp_path):
    player, warnings = tmp_path / "bin" / "aplay", []
    player.write_text(f"#!/bin/sh\ntest -e {tmp_path}/speaker\n")
    with closing(Voice(warnings.append)) as voice:
        voice.say("One.")
        until(lambda: voice.trouble)
        (tmp_path / "speaker").touch()
        voice.say("Two.")
    assert (voice.trouble, len(warnings)) == ("", 1)


def test_with_no_game_on_the_button_says_where_the_box_is(tmp_path):
    box = Mock(directions=lambda: "Open slapref dot local.", address=str)
    evening = Evening(tmp_path, mode={"box": box}, **SNAP)
    evening.outputs.panel.pressed = Mock(side_effect=[Press.SHORT, Press.LONG])
    evening.wait(0.02)
    assert (evening.said, evening.match) == (["Open slapref dot local."], None)
    assert evening.wait(0.02).match
    box.beat.assert_called_with(playing=False)
    evening.host.close()


FILLING = """
import pathlib, sys
from contextlib import suppress
from brokers import until
from evening import Evening
from slapref.storage import journal
from slapref.core.files import home

def fill():
    with suppress(OSError), open(home() / "junk", "ab", 0) as junk:
        while junk.write(bytes(4096)):
            pass

def a_game():
    evening = Evening(pathlib.Path(sys.argv[1]), game="snap", deck="").do("deal").slap("Ana")
    until(lambda: (home() / "reserve").exists() or (home() / "junk").exists())
    return evening

evening = a_game()
until(lambda: (home() / "reserve").stat().st_size)
fill()
evening.flip("5C", "5D", then=0.4).slap("Ben").wait(2).do("correct", words=["end"]).host.close()
assert "not being saved" in str(evening.outputs.warn.call_args_list)
fill()
print(journal.read_match(journal.find_match("1")).bodies("state")[-1])
print(a_game().error[1][:15])
"""


def test_a_disk_that_fills_in_mid_game_loses_nothing_and_stops_nothing(program, home, tmp_path):
    home.mkdir()
    private = (program("unshare"), "--map-root-user", "--mount", "sh", "-c")
    if subprocess.run([*private, f"mount -t tmpfs none {home}"], check=False).returncode:
        pytest.skip("needs the program unshare to be allowed a mount namespace")
    small = f'mount -t tmpfs -o size=40m none {home} && exec "$@"'
    command = [*private, small, "sh", sys.executable, "-c", FILLING, tmp_path]
    done = subprocess.run(
        command, cwd=Path(__file__).parents[1] / "support", capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    state, refusal = done.stdout.splitlines()
    assert json.loads(state)["winner"] == "Ben"
    assert refusal == "cannot write in"


@pytest.fixture
def long_game(game):
    for _ in range(12):
        game.flip("5C", "9D", "9H", then=0.4).slap("Ben").clear().flip("3C", "3D").slap(
            "Cy"
        ).clear()
        game.do("correct", words=["count", "Ana", "17"]).do("correct", words=["count", "Ben", "17"])
    return SimpleNamespace(evening=game, path=journal.find_match("last"))


def cut_copies(path, ending, home, step):
    """The match, with that one of its files cut short at many places."""
    kept = {e: Path(f"{path}{e}").read_bytes() for e in ("", "-wal") if Path(f"{path}{e}").exists()}
    for size in range(len(kept[ending]), 0, -step):
        shutil.rmtree(folder := home / "cut", ignore_errors=True)
        folder.mkdir()
        for each, data in (kept | {ending: kept[ending][:size]}).items():
            (folder / f"1.sqlite{each}").write_bytes(data)
        yield size, folder / "1.sqlite"


def test_a_log_that_a_power_cut_left_short_opens_as_far_as_it_goes(long_game, home):
    whole, lengths = journal.read_match(long_game.path).entries, set()
    for size, copy in cut_copies(long_game.path, "-wal", home, 30_011):
        if size > 30_000:  # the first few pages are synced before play
            entries = journal.read_match(copy).entries
            assert entries == whole[: len(entries)]
            lengths.add(len(entries))
    assert len(lengths) > 20


def test_a_journal_that_is_cut_short_opens_and_can_be_played_on(long_game, home, tmp_path):
    long_game.evening.host.close()
    long_game.evening.host.close = Mock()
    whole = journal.read_match(long_game.path).entries
    for size, copy in cut_copies(long_game.path, "", home, 1009):
        if size > 16_384:
            stored = journal.read_match(copy)
            entries = [entry for entry in stored.entries if entry[0] != journal.LOST]
            assert entries
            assert stored.missing or entries == whole
            assert entries == whole[: len(entries)]
    long_game.path.write_bytes(long_game.path.read_bytes()[:-5000])
    evening = Evening(tmp_path, 10**4 * SECOND, **SNAP).do("resume")
    assert evening.match.paused
    evening.host.close()
    assert journal.read_match(long_game.path).whole
    assert long_game.path.with_suffix(".damaged").exists()


@pytest.mark.parametrize("rubbish", [b"", b"\0" * 9000, b"SQLite format 3\0" + b"x" * 9000])
def test_a_ruined_journal_does_not_stop_the_next_game(home, tmp_path, rubbish):
    (home / "matches").mkdir(parents=True)
    (home / "matches" / "1.sqlite").write_bytes(rubbish)
    evening = Evening(tmp_path, **SNAP).do("deal")
    assert evening.match.number == 2
    evening.host.close()
