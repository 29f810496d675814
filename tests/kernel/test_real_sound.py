"""The voice on real ALSA: a card 0 that cannot be played on, and QEMU's USB speaker."""

import os
import time
from contextlib import closing
from pathlib import Path

import pytest

from brokers import until
from slapref.devices.sound.chimes import Chime
from slapref.devices.sound.voice import Voice

pytestmark = pytest.mark.kernel


def test_a_usb_speaker_is_found_lost_and_found_again(program):
    program("espeak-ng")
    program("aplay")
    Path("/dev/snd/pcmC0D0p").unlink()  # like HDMI with no screen, it is listed and will not open
    plug = Path("/sys/class/sound/card1/device").resolve().parent / "authorized"
    room, warnings = Path(os.environ["OUT"], "speaker.wav"), []

    def loud_bytes():
        with open(room, "rb") as file:
            return len(file.read().replace(b"\0", b""))

    def is_heard(line):
        before = loud_bytes()
        voice.say(line, Chime.GOOD)
        until(lambda: loud_bytes() > before + 100_000, 30)
        until(lambda: not voice.is_heard, 30)
        return voice.in_use.name

    with closing(Voice(warnings.append, clock=lambda: time.monotonic_ns() // 10)) as voice:
        assert is_heard("Ben takes 3 cards.") == "QEMU USB Audio"
        plug.write_text("0")
        voice.say("Nobody hears this.")
        until(lambda: voice.trouble, 30)
        plug.write_text("1")
        until(lambda: not voice.trouble, 30)
        assert is_heard("Ana takes 5 cards.") == "QEMU USB Audio"
    assert len(warnings) == 1
