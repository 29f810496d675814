"""The real driver, gpiozero and lgpio against a real /dev/gpiochip."""

import os
import random
import subprocess
import sys
import time
from contextlib import closing

import pytest

from sim_pins import drive, level, racing
from slapref.core.calls import Call, Kind
from slapref.core.clock import MS, SECOND
from slapref.core.errors import BadInputError
from slapref.devices.pads.filter import SlapFilter
from slapref.devices.pads.gpio import GpioPads, find_chip
from slapref.devices.pads.wiring import BUTTON_PIN, BUZZER_PIN, LIGHT_PINS, PAD_PINS, parse_wiring
from slapref.devices.panel import Panel, Press

pytestmark = pytest.mark.kernel


def opened(pins=None):
    for pin in PAD_PINS:
        drive(pin, False)
    return closing(GpioPads(parse_wiring(pins, pins.count(",") + 1 if pins else 8)))


def settled(pads):
    time.sleep(0.1)
    return pads.read(time.monotonic_ns())


def pulse(pin):
    when = drive(pin, True)
    drive(pin, False)
    return when


def test_the_chip_is_found_by_its_label():
    assert find_chip() == "/dev/gpiochip15"


def test_200_races_beside_a_busy_thread():
    rng, seen = random.Random(1), []
    pairs = [rng.sample(range(8), 2) for _ in range(200)]
    races = [([PAD_PINS[pad] for pad in pair], rng.choice([0, MS // 5, MS])) for pair in pairs]
    with opened() as pads, racing(races) as result:
        edges = []
        while not result.poll(0.01):
            news = pads.read(time.monotonic_ns())
            edges += news.edges
            seen += news.troubles
        driven = [when for race in result.recv() for when in race]
    assert [edge.pad for edge in edges] == [pad for pair in pairs for pad in pair]
    assert all(edge.t >= before for edge, (before, _) in zip(edges, driven, strict=True))
    assert not seen


def test_the_shortest_pulses_that_can_be_made():
    with opened() as pads:
        for _ in range(50):
            pulse(PAD_PINS[3])
            time.sleep(0.05)  # gpio-sim, unlike a Pi, forgets an edge while it serves the last
        assert [(edge.pad, edge.pressed) for edge in settled(pads).edges] == [(3, True)] * 50


def test_a_flood_on_one_pad_loses_no_first_edge_on_another():
    with opened() as pads:
        firsts = []
        for pin in PAD_PINS[1:]:
            firsts.append(pulse(pin)[0])
            for _ in range(1200):
                pulse(PAD_PINS[0])
        news = settled(pads)
    others = [edge for edge in news.edges if edge.pad]
    assert [edge.pad for edge in others] == list(range(1, 8))
    assert all(edge.t >= first for edge, first in zip(others, firsts, strict=True))
    assert news.troubles == [("lost-edges", 0)]


def test_every_kind_of_pad_at_once():
    with opened("17:piezo,27:piezo-low,22:button,23:button-high") as pads:
        assert not settled(pads).held
        for pin, active in ((23, True), (22, False), (27, False), (17, True)):
            drive(pin, active)
        news = settled(pads)
        assert [(e.pad, e.pressed) for e in news.edges] == [(pad, True) for pad in (3, 2, 1, 0)]
        assert news.held == {0, 1, 2, 3}
        for pin, active in ((23, True), (22, False), (27, False), (17, True)):
            drive(pin, not active)
        news = settled(pads)
        assert [(e.pad, e.pressed) for e in news.edges] == [(3, False), (2, False)]


def test_a_stuck_pad_is_named_and_the_others_play_on():
    with opened() as pads:
        slaps = SlapFilter(pads.piezos)
        drive(PAD_PINS[2], True)
        slaps.hits(settled(pads))
        pulse(PAD_PINS[4])
        time.sleep(0.1)  # for the kernel's thread to deliver it
        seen = slaps.hits(pads.read(time.monotonic_ns() + 5 * SECOND))
    assert [(getattr(s, "trouble", "slap"), s.pad) for s in seen] == [("slap", 4), ("stuck", 2)]


def test_pins_that_cannot_be_had():
    with opened("17,27"), pytest.raises(BadInputError, match="another program holds pin 27"):
        GpioPads(parse_wiring("22,27", 2))
    with pytest.raises(BadInputError, match="pin 99"):
        GpioPads(parse_wiring("22,99", 2))
    os.seteuid(65534)
    try:
        with pytest.raises(BadInputError, match="usermod -aG gpio"):
            GpioPads(parse_wiring("22,27", 2))
    finally:
        os.seteuid(0)


def test_the_panel_beside_the_pads(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with opened(), closing(Panel(LIGHT_PINS, BUZZER_PIN, BUTTON_PIN)) as panel:
        panel.show(0, 1)
        assert [pin for pin in (*LIGHT_PINS, BUZZER_PIN) if level(pin)] == [LIGHT_PINS[1]]
        panel.announce(Call(0, Kind.SLIP_SLAP, "no-pattern", 5))
        panel.show(SECOND, 0)
        lit = [pin for pin in (*LIGHT_PINS, BUZZER_PIN) if level(pin)]
        assert lit == [LIGHT_PINS[0], LIGHT_PINS[5], BUZZER_PIN]
        drive(BUTTON_PIN, False)
        assert panel.pressed(2 * SECOND) is None
        drive(BUTTON_PIN, True)
        assert panel.pressed(5 * SECOND) == Press.LONG
        with pytest.raises(BadInputError, match="another program holds pin 17"):
            Panel([17])
    assert not list(tmp_path.iterdir())


def test_the_live_view():
    command = [sys.executable, "-m", "slapref", "pads", "test", "--pins", "17,27:button"]
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as view:
        assert "Hit the pads" in view.stderr.readline()
        time.sleep(0.5)
        drive(27, False)
        assert "pad 2" in view.stdout.readline()
        view.terminate()
        assert view.stderr.read() == ""
