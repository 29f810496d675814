"""What can be tried of the GPIO driver with no chip. tests/kernel has the rest."""

import errno
from pathlib import Path

import pytest

from slapref.core.errors import BadInputError
from slapref.devices.pads import gpio
from slapref.devices.pads.usb import UsbPads
from slapref.devices.pads.wiring import (
    BUTTON_PIN,
    BUZZER_PIN,
    LIGHT_PINS,
    PAD_PINS,
    PICO_PINS,
    parse_wiring,
)


def test_no_chip(tmp_path):
    with pytest.raises(BadInputError, match="--pads keyboard"):
        gpio.find_chip(tmp_path)


def test_no_keys(tmp_path):
    (tmp_path / "event0").touch()
    with pytest.raises(BadInputError, match="no USB keyboard"):
        UsbPads(2, tmp_path)


@pytest.mark.parametrize(
    ("number", "mend"), [(errno.EACCES, "usermod -aG gpio"), (errno.EBUSY, "another program")]
)
def test_pins_that_are_refused(slapref, monkeypatch, number, mend):
    def refuse():
        raise OSError(number, "refused")

    monkeypatch.setattr(gpio, "find_chip", refuse)
    assert slapref("play", "--game", "beggar", "--players", "A,B").refused(mend)


@pytest.mark.parametrize(
    ("pins", "means"),
    [
        (None, "17:piezo 27:piezo"),
        ("Button", "17:button 27:button"),
        ("button-high, piezo,", "17:button-high 27:piezo"),
        ("5, GPIO6:Button,7:piezo-low", "5:piezo 6:button 7:piezo-low"),
    ],
)
def test_wiring(pins, means):
    assert " ".join(map(str, parse_wiring(pins, 2))) == means


@pytest.mark.parametrize("pins", ["17", "17,17", "17,x", "17,27:drum", "1,2,3,4,5,6,7,8,9"])
def test_bad_wiring(pins):
    with pytest.raises(BadInputError, match="--pins"):
        parse_wiring(pins, 2)


def test_no_default_pin_has_two_jobs():
    pins = [*PAD_PINS, *LIGHT_PINS, BUZZER_PIN, BUTTON_PIN]
    assert len(set(pins)) == len(pins)


def test_the_wiring_guide_has_the_same_pins():
    guide = (Path(__file__).parents[2] / "hardware" / "README.md").read_text()
    rows = {
        "pads 1 to 8": (PAD_PINS, PICO_PINS),
        "lights 1 to 6": (LIGHT_PINS,),
        "buzzer": ([BUZZER_PIN],),
        "button": ([BUTTON_PIN],),
    }
    for part, columns in rows.items():
        assert (
            " | ".join([part, *(", ".join(map(str, pins)) for pins in columns), ""]).strip()
            in guide
        )
