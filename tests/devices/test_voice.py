import os
import threading
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from slapref.core.clock import SECOND
from slapref.core.errors import BadInputError
from slapref.devices.sound.chimes import Chime
from slapref.devices.sound.speech import RunningProgram, piper, plain
from slapref.devices.sound.voice import Voice


@pytest.fixture
def speaker(tmp_path, monkeypatch, program):
    """Points the real aplay at an ALSA device that is described by `plugin`."""
    program("espeak-ng")
    program("aplay")
    monkeypatch.setattr("slapref.devices.sound.sound_cards.PROC", tmp_path)

    def plug_in(plugin):
        (tmp_path / "alsa.conf").write_text(f"pcm.default {{ {plugin} }}\n")
        monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))

    return plug_in


def heard(speaker, path, line, chime=None, speech=None):
    speaker(f'type file slave.pcm {{ type null }} file "{path}" format raw truncate false')
    with closing(Voice(pytest.fail, speech, clock=lambda: 0)) as voice:
        voice.say(line, chime)
    parts = sorted(path.parent.glob(f"{path.name}*"))
    return [int((np.abs(np.fromfile(part, "<i2")) > 1000).sum()) for part in parts]


def test_a_call_is_chimed_and_then_spoken(speaker, tmp_path):
    (short,) = heard(speaker, tmp_path / "a.raw", "Ben.")
    chime, words = heard(
        speaker, tmp_path / "b.raw", "Double Decker! Ben takes 3 cards.", Chime.GOOD
    )
    assert words > 2 * short > 0
    assert [chime] == heard(speaker, tmp_path / "c.raw", "", Chime.GOOD)


def test_with_no_player_espeak_plays_for_itself(speaker, tmp_path, monkeypatch):
    monkeypatch.setattr("slapref.devices.sound.voice.PLAYERS", ())
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/none")
    assert sum(heard(speaker, tmp_path / "a.raw", "Ben.", Chime.GOOD)) > 0


def test_a_name_is_only_ever_text(speaker, tmp_path):
    line = f"--help; $(touch {tmp_path}/ran) [[ -w {tmp_path}/ran"
    assert heard(speaker, tmp_path / "a.raw", line)[0] > 0
    assert not (tmp_path / "ran").exists()
    assert heard(speaker, tmp_path / "b.raw", "<b></b>")[0] > 0


@pytest.mark.parametrize("line", ["Stop Thief takes 2 cards.", "Stop! Thief! Ben"])
def test_it_never_shouts_for_a_player(line):
    assert "stop" not in plain(line).casefold()


class Slow:
    """Speech that keeps the voice busy until the test lets it go."""

    def __init__(self):
        self.lines, self.go = [], threading.Event()

    def spoken(self, line, folder):
        self.go.wait()
        self.lines.append(line)
        return folder / "GOOD.wav"

    def close(self):
        pass


def test_lines_that_have_fallen_behind_are_dropped(spoken):
    speech, now = Slow(), [0]
    with closing(Voice(pytest.fail, speech, lambda: now[0])) as voice:
        for second in (0, 1, 2, 7, 8):
            now[0] = second * SECOND
            voice.say(f"at {second}")
        speech.go.set()
    assert speech.lines == ["Ready.", "at 7", "at 8"]


def test_a_flip_cuts_the_line_that_is_being_spoken(spoken, tmp_path):
    os.mkfifo(tmp_path / "playing")
    log = tmp_path / "played"
    (tmp_path / "bin" / "aplay").write_text(
        f"#!/bin/sh\necho began >>{log}; echo >{tmp_path}/playing; exec sleep 600\n"
    )
    with closing(Voice(pytest.fail, clock=lambda: 0)) as voice:
        voice.say("One.")
        voice.say("Two.")
        (tmp_path / "playing").read_text()
        assert voice.is_heard
        (player,) = voice._playing
        voice.cut(1)
    assert (player.returncode, log.read_text()) == (-15, "began\n")


def warnings_after_two_calls():
    warnings = []
    with closing(Voice(warnings.append)) as voice:
        voice.say("One.", Chime.BAD)
        voice.say("Two.")
    return warnings


def test_with_no_speaker_it_says_so_once(speaker):
    speaker("type hw card 31")
    (warning,) = warnings_after_two_calls()
    assert "no speaker" in warning


def test_with_no_espeak_it_says_so_once(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    (warning,) = warnings_after_two_calls()
    assert "apt install espeak-ng" in warning


def test_a_piper_voice_that_is_not_there(tmp_path):
    with pytest.raises(BadInputError, match="Piper"):
        piper(tmp_path / "none.onnx")


@pytest.mark.piper
def test_piper(speaker, tmp_path):
    model = Path(os.environ["PIPER_VOICE"])
    (short,) = heard(speaker, tmp_path / "a.raw", "Ben.", speech=piper(model))
    (long,) = heard(
        speaker, tmp_path / "b.raw", "Slip Slap! Ben, one card under.", speech=piper(model)
    )
    assert long > 2 * short > 0


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


@pytest.mark.parametrize(
    "name", ["\ud83d", "\x00\x85", "हिन्दी", "李明", "👩‍👩‍👧", "[[", "...", " "]
)
def test_no_name_stops_the_voice(speaker, tmp_path, name):
    speaker(f'type file slave.pcm {{ type null }} file "{tmp_path}/a.raw" format raw')
    with closing(Voice(pytest.fail, clock=lambda: 0)) as voice:
        voice.say(name)
        voice.say("Ben.")
    assert [np.fromfile(tmp_path / "a.raw", "<i2").any(), voice.trouble] == [True, ""]
    assert heard(speaker, tmp_path / "b.raw", f"{name} takes 3 cards.")[0] > 0


@pytest.mark.parametrize("fault", ["exit 1", "exec sleep 600"])
def test_a_running_voice_that_fails_on_a_name_says_the_rest(spoken, tmp_path, monkeypatch, fault):
    monkeypatch.setattr("slapref.devices.sound.speech.MAKING_S", 2)
    body = f"""while read -r line; do
      case $line in *李*|*ë*|"...") {fault};; esac
      echo "$line" >>{tmp_path}/spoken; echo 1.wav
    done"""
    speech = RunningProgram([script(tmp_path / "piper", body)], "Piper stopped.")
    with closing(Voice(pytest.fail, speech, lambda: 0)) as voice:
        for line in ("Zoë李 takes 3 cards.", "...", "Ben."):
            voice.say(line)
    assert spoken().splitlines() == ["Ready.", "Zoe takes 3 cards.", "Ben."]
