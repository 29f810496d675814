"""The lights, buzzer and button on gpiozero's mock pins, and whole games on a virtual clock."""

import json
import re
from contextlib import closing
from functools import partial
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from slapref.cli import matches
from slapref.core.calls import Call, Kind
from slapref.core.clock import MS, SECOND
from slapref.core.errors import BadInputError
from slapref.core.observations import Flip
from slapref.devices import panel as panels
from slapref.devices.pads import calibration, kinds
from slapref.devices.pads.calibration import Calibration, MeasuredPad
from slapref.devices.pads.edges import Edge
from slapref.devices.pads.recording import RecordedPads
from slapref.devices.pads.wiring import BUTTON_PIN, BUZZER_PIN, LIGHT_PINS
from slapref.devices.panel import Panel, Press
from slapref.host import devices as host_devices
from slapref.vision.messages import Report


@pytest.fixture
def pins(monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    with MockFactory() as factory:
        monkeypatch.setattr(Device, "pin_factory", factory)
        yield factory


@pytest.fixture
def panel(pins):
    with closing(Panel(LIGHT_PINS[:3], BUZZER_PIN, BUTTON_PIN)) as panel:
        yield panel


def shown(panel, pins, turn):
    """Each light and the buzzer, every 10 ms for 3 s."""
    rows = []
    for now in range(0, 3 * SECOND, 10 * MS):
        panel.show(now, turn)
        rows.append([" #"[pins.pin(pin).state] for pin in (*LIGHT_PINS[:3], BUZZER_PIN)])
    return ["".join(column) for column in zip(*rows, strict=True)]


def test_the_winner_flickers_and_then_has_the_turn(panel, pins):
    panel.announce(Call(0, Kind.PILE, "thief", 1))
    ana, ben, cy, buzzer = shown(panel, pins, turn=1)
    assert not (ana + cy).strip()
    assert re.fullmatch(r"(#{6} {6}){10}#+", ben)
    assert buzzer.rstrip() == "#" * 8


def test_a_slip_slap_blinks_slowly_with_a_long_buzz(panel, pins):
    panel.announce(Call(0, Kind.SLIP_SLAP, "no-pattern", 2))
    ana, _, cy, buzzer = shown(panel, pins, turn=0)
    assert " " not in ana
    assert re.fullmatch(r"(#{30} {30}){3} +", cy)
    assert buzzer.rstrip() == "#" * 50


@pytest.mark.parametrize(
    ("ms", "press"), [(10, None), (200, Press.SHORT), (2000, Press.LONG), (6000, Press.VERY_LONG)]
)
def test_a_press_counts_when_it_is_let_go(panel, pins, ms, press):
    pins.pin(BUTTON_PIN).drive_low()
    assert not any(panel.pressed(now * MS) for now in range(ms))
    pins.pin(BUTTON_PIN).drive_high()
    assert [panel.pressed(ms * MS), panel.pressed(ms * MS + 1)] == [press, None]


def test_shutting_down_without_the_right_to(monkeypatch):
    tried = []
    refused = SimpleNamespace(returncode=1)
    monkeypatch.setattr(panels.subprocess, "run", lambda words, **_: tried.append(words) or refused)
    with pytest.raises(BadInputError, match="sudo"):
        panels.shut_down()
    assert [words[-1] for words in tried] == ["poweroff"] * 2


def test_an_evening_by_the_button_on_calibrated_pads(slapref, pins, monkeypatch):
    presses = [(1, 1.2), (4, 4.2), (7, 9.5), (12, 19)]  # start, undo, new game, shut down
    flips = [Flip(2 * SECOND, "7C"), Flip(3 * SECOND, "8C")]
    clock, news, off = SimpleNamespace(now=0), [], []

    def wait(*_):
        clock.now += 10 * MS
        down = any(start <= clock.now / SECOND < end for start, end in presses)
        (pins.pin(BUTTON_PIN).drive_low if down else pins.pin(BUTTON_PIN).drive_high)()
        news.append(Report(clock.now, [f for f in flips if f.t == clock.now], clock.now))

    vision = Mock(ended=False, reports=lambda: [news.pop()])
    chatter = [Edge(ms * MS, 0) for ms in range(4500, 6800, 20)]
    monkeypatch.setattr(host_devices, "wait_for_any", wait)
    monkeypatch.setattr(host_devices, "monotonic_ns", lambda: clock.now)
    monkeypatch.setattr(matches, "Devices", partial(host_devices.Devices, vision=lambda *_: vision))
    monkeypatch.setattr(matches, "shut_down", lambda: off.append(clock.now))
    monkeypatch.setattr(kinds, "GpioPads", lambda _: RecordedPads(chatter, 2))
    seats = [MeasuredPad("Ana", 2, 9, 0, None), MeasuredPad("Ben", 1, 9, 0, None)]
    known = Calibration("gpio", "17:piezo,27:piezo", "2026-12-25", 4.5, seats)
    calibration.store(known)

    play = ("play", "--game", "beggar", "--players", "Ana,Ben", "--headless", "--json")
    lines = slapref(*play, "--lights", "--buzzer", "--button").lines
    assert [(line["call"], line.get("player"), line.get("hands")) for line in lines] == [
        ("undo", None, None),
        ("pad", "Ben", None),
        ("pad", "Ben", None),
        ("state", None, {"Ana": 25, "Ben": 26}),
        ("state", None, {"Ben": 26, "Ana": 26}),
    ]
    assert off == [19 * SECOND]
    script = slapref("export", 1).out
    assert "tie_ms=4.5" in script
    assert json.loads(re.search("# pads (.*)", script)[1]) == json.loads(known.json())
