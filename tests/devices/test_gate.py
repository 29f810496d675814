import numpy as np
import pytest

import sounds
from slapref.devices.sound.microphone import Gate


def caught(clips, rate=sounds.RATE):
    passed = []
    for clip in clips:
        sound = np.interp(np.arange(0, len(clip), sounds.RATE / rate), np.arange(len(clip)), clip)
        gate, blocks = Gate(rate), np.array_split(sound.astype(np.float32), len(sound) // 500)
        passed.append(any(gate.feed(block) for block in blocks))
    print(f"{sum(passed)} of {len(passed)}")
    return np.mean(passed)


@pytest.mark.parametrize("rate", [16_000, 44_100])
def test_shouts_over_thumps(program, rate):
    program("espeak-ng")
    assert caught(sounds.shouts(150), rate) >= 0.95


def test_thumps_never_pass():
    assert caught(sounds.thumps(500)) == 0


def test_real_voices_pass_when_loud_and_not_when_soft(shared):
    assert caught(sounds.speech(shared, sounds.LOUD_DB)) >= 0.95
    assert caught(sounds.speech(shared, sounds.LOUD_DB - 20)) <= 0.05
