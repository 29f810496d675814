"""From a speaker to the microphone, through a private PulseAudio server, in real time."""

import os
import subprocess
import time
from contextlib import closing

import numpy as np
import pytest
import soundfile

import sounds
from slapref.core.calls import Kind
from slapref.devices.sound import LOUD_DB
from slapref.devices.sound.chimes import Chime
from slapref.devices.sound.microphone import Microphone
from slapref.devices.sound.voice import Voice
from slapref.notation.words import PHRASES
from slapref.rules.games import SLAM, SLAMWICH

pytestmark = pytest.mark.real_time


@pytest.fixture(scope="module")
def room(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("room")
    (folder / "alsa.conf").write_text("pcm.default { type pulse }\nctl.default { type pulse }\n")
    modules = ["null-sink", f"native-protocol-unix auth-anonymous=1 socket={folder}/socket"]
    command = [program("pulseaudio"), "-n", "--exit-idle-time=-1", "--use-pid-file=no"]
    command += [f"--load=module-{module}" for module in modules]
    private = os.environ | {"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}
    with subprocess.Popen(command, env=private) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("PULSE_SERVER", f"unix:{folder}/socket")
        patch.setenv("ALSA_CONFIG_PATH", str(folder / "alsa.conf"))
        while not (folder / "socket").exists():
            assert server.poll() is None
            time.sleep(0.1)
        yield folder
        server.terminate()


def caught(room, clips):
    passed = []
    with closing(Microphone(LOUD_DB, lambda: False)) as microphone:
        time.sleep(2)
        for clip in clips:
            soundfile.write(room / "clip.wav", clip, sounds.RATE)
            subprocess.run(["paplay", "--latency-msec=60", room / "clip.wav"], check=True)
            time.sleep(0.3)
            passed.append(microphone.shouted())
    print(f"{sum(passed)} of {len(passed)}")
    return np.mean(passed)


def test_shouts_over_thumps(room):
    assert caught(room, sounds.shouts(60)) >= 0.95


def test_thumps(room):
    assert caught(room, sounds.thumps(40)) == 0


@pytest.mark.parametrize(("softer", "least", "most"), [(0, 0.95, 1), (20, 0, 0.05)])
def test_real_voices(room, shared, softer, least, most):
    assert least <= caught(room, sounds.speech(shared, sounds.LOUD_DB - softer)) <= most


def test_the_referee_is_heard_and_never_taken_for_a_shout(room):
    phrases = {**SLAM.phrases, **SLAMWICH.phrases, **PHRASES}
    questions = [phrase.sentence for key, phrase in phrases.items() if key[0] == Kind.ASK]
    lines = ["Thief! Ben takes 3 cards.", *questions, phrases[Kind.CORRECTION, "penalty"].sentence]
    with (
        closing(Voice(pytest.fail)) as voice,
        closing(Microphone(LOUD_DB, lambda: False)) as anyone,
        closing(Microphone(LOUD_DB, lambda: voice.is_heard)) as referee,
    ):
        time.sleep(2)
        for line in lines:
            voice.say(line, Chime.GOOD)
            time.sleep(1)
            while voice.is_heard:
                time.sleep(0.1)
            time.sleep(0.6)
            assert (anyone.shouted(), referee.shouted()) == (True, False), line
