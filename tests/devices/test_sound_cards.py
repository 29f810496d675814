"""Finding a speaker, with the real aplay and espeak-ng on made-up cards that play into files."""

from contextlib import closing

import pytest

from brokers import until
from slapref.devices.sound import sound_cards
from slapref.devices.sound.chimes import Chime
from slapref.devices.sound.voice import Voice

# id: its driver, its name, and its one device
CARDS = {
    "vc4hdmi0": ("vc4-hdmi", "vc4-hdmi-0", "00: MAI PCM i2s-hifi-0 : MAI PCM : playback 1"),
    "Headphones": ("bcm2835_headpho", "bcm2835 Headphones", "00: bcm2835 : bcm2835 : playback 8"),
    "NVidia": ("HDA-Intel", "HDA NVidia", "03: HDMI 0 : HDMI 0 : playback 1"),
    "C920": ("USB-Audio", "HD Pro Webcam C920", "00: USB Audio : USB Audio : capture 1"),
    "Mic": ("USB-Audio", "Desk - Mic", "00: USB Audio : USB Audio : playback 1 : capture 1"),
    "UACDemoV10": ("USB-Audio", "UACDemoV1.0", "00: USB Audio : USB Audio : playback 1"),
}
# As on a Pi, the default is the first card. One that does not work has no definition.
ALSA = """
pcm.sysdefault { @args [ CARD ] @args.CARD.type string type empty slave.pcm $CARD }
pcm.default "sysdefault:CARD=vc4hdmi0"
"""
WORKING = 'pcm.{0} {{ type file slave.pcm.type null file "{1}/{0}.raw" }}\n'


class Computer:
    def __init__(self, folder):
        self.folder = folder

    def has(self, *cards, working=()):
        definitions = "".join(WORKING.format(card, self.folder) for card in working)
        (self.folder / "alsa.conf").write_text(ALSA + definitions)
        pcm = "".join(f"{n:02}-{CARDS[card][2]}\n" for n, card in enumerate(cards))
        (self.folder / "pcm").write_text(pcm)
        (self.folder / "cards").write_text(
            "".join(
                f"{n:2} [{card:15}]: {CARDS[card][0]} - {CARDS[card][1]}\n{'':22}A longer name\n"
                for n, card in enumerate(cards)
            )
        )

    def heard(self):
        """Return the cards that have played since this was last asked."""
        files = list(self.folder.glob("*.raw*"))
        cards = sorted({file.name.split(".")[0] for file in files if any(file.read_bytes())})
        for file in files:
            file.unlink()
        return cards

    def speaks_on(self, chosen=""):
        with closing(Voice(pytest.fail, clock=lambda: 0)) as voice:
            voice.chosen = chosen
            voice.say("Ben.", Chime.GOOD)
        return self.heard()


@pytest.fixture
def computer(tmp_path, monkeypatch, program):
    program("espeak-ng")
    program("aplay")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    for name in sound_cards.CHOOSERS:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(sound_cards, "PROC", tmp_path)
    monkeypatch.setattr("slapref.devices.sound.voice.LOOK_S", 0.01)
    return Computer(tmp_path)


def test_the_likeliest_speaker_comes_first(computer):
    computer.has(*CARDS)
    assert [(card.name, card.device) for card in sound_cards.plugged_in()] == [
        ("UACDemoV1.0", "sysdefault:CARD=UACDemoV10"),
        ("Desk - Mic", "sysdefault:CARD=Mic"),
        ("bcm2835 Headphones", "sysdefault:CARD=Headphones"),
        ("vc4-hdmi-0", "sysdefault:CARD=vc4hdmi0"),
        ("HDA NVidia", "plughw:CARD=NVidia,DEV=3"),
    ]


def test_a_first_card_that_fails_is_passed_over(computer):
    computer.has("vc4hdmi0", "Headphones", working=["Headphones"])
    assert computer.speaks_on() == ["Headphones"]


def test_usb_is_preferred_unless_another_is_chosen_and_works(computer):
    computer.has("vc4hdmi0", "Headphones", "UACDemoV10", working=["vc4hdmi0", "UACDemoV10"])
    assert computer.speaks_on() == ["UACDemoV10"]
    assert computer.speaks_on("vc4hdmi0") == ["vc4hdmi0"]
    assert computer.speaks_on("Headphones") == computer.speaks_on("gone") == ["UACDemoV10"]


def test_a_default_that_somebody_chose_stands(computer, monkeypatch, tmp_path):
    computer.has("vc4hdmi0", "UACDemoV10", working=["vc4hdmi0", "UACDemoV10"])
    (tmp_path / "pipewire-0").touch()
    assert computer.speaks_on() == ["vc4hdmi0"]
    (tmp_path / "pipewire-0").unlink()
    monkeypatch.setenv("ALSA_CARD", "vc4hdmi0")
    assert computer.speaks_on() == ["vc4hdmi0"]
    assert computer.speaks_on("UACDemoV10") == ["UACDemoV10"]


def test_a_speaker_that_is_plugged_in_later_is_noticed_and_used(computer):
    computer.has("vc4hdmi0")
    warnings = []
    with closing(Voice(warnings.append, clock=lambda: 0)) as voice:
        voice.say("One.")
        until(lambda: voice.trouble)
        computer.has("vc4hdmi0", "UACDemoV10", working=["UACDemoV10"])
        until(lambda: not voice.trouble)
        voice.say("Two.")
    assert (computer.heard(), voice.in_use.id, len(warnings)) == (["UACDemoV10"], "UACDemoV10", 1)
