"""The firmware's Python under real MicroPython, against the real driver."""

import os
import pty
import random
import subprocess
import tty
from binascii import crc32
from contextlib import closing
from itertools import count, permutations
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pico.pio import FIRMWARE
from pico.rig import Rig
from slapref.core.clock import MS, SECOND
from slapref.core.errors import BadInputError
from slapref.devices.pads import pico_port
from slapref.devices.pads.pico import LineReader, PicoClock, PicoPads, Stamp
from slapref.devices.pads.wiring import Wiring


@pytest.fixture
def rig(program, tmp_path, request):
    with closing(Rig(program("micropython"), tmp_path, getattr(request, "param", "piezo"))) as rig:
        rig.run(50)
        yield rig


def race(rig, first, second):
    """Two pads, 2 us apart, come out so, and at the right time."""
    rig.edges.clear()
    t = rig.change(first, 1, 100)
    rig.change(second, 1, 102)
    rig.run(7)
    rig.change(first, 0)
    rig.change(second, 0)
    rig.run(240, 2)
    assert [edge.pad for edge in rig.edges] == [first, second]
    assert rig.edges[1].t - rig.edges[0].t == 2000
    assert abs(rig.edges[0].t - t) < MS


def test_every_pair_of_pads(rig):
    for pair in permutations(range(8), 2):
        race(rig, *pair)
    assert not rig.troubles
    assert rig.now - rig.news.complete < 10 * MS


def test_corrupt_bytes_lose_no_edge_and_make_none(rig):
    rng = random.Random(1)

    def noisy(data):
        faults = [b"", b"\n", b"7", b"\xff\x00"]
        return b"".join(rng.choice(faults) if rng.random() < 0.004 else bytes([b]) for b in data)

    rig.cable = noisy
    for pair in permutations(range(8), 2):
        race(rig, *pair)
    assert not rig.troubles


def test_no_time_is_complete_past_an_edge_that_is_still_missing(rig):
    rig.cable = lambda data: data.replace(b"edge", b"egde")
    t = rig.change(3, 1)
    rig.run(150)
    assert rig.news.complete <= t
    rig.run(100)
    assert (rig.edges, rig.troubles) == ([], [("lost-edges", None)])
    rig.cable = bytes
    race(rig, 1, 0)


def test_a_restart(rig):
    race(rig, 0, 1)
    rig.restart()
    rig.run(50)
    race(rig, 5, 4)
    assert rig.troubles == [("lost-edges", None)]


@pytest.mark.parametrize("powered", [True, False])
def test_an_unplugging(rig, powered):
    rig.unplug()
    rig.change(2, 1)
    rig.run(3000, 10)
    assert (rig.edges, rig.troubles, rig.news.complete) == ([], [("unplugged", None)], rig.now)
    if not powered:
        rig.restart()
    rig.plug_in()
    rig.run(700, 2)
    race(rig, 7, 0)
    assert rig.troubles == [("unplugged", None), ("working", None)]


def test_a_pico_that_falls_silent_is_given_up_on(rig):
    rig.cable = lambda _: b""
    rig.run(3000, 10)
    assert (rig.troubles, rig.news.complete) == ([("unplugged", None)], rig.now)


@pytest.mark.parametrize("wrap_ns", [2**31 * 400, (2**30 - 123_456) * 1000, 2**32 * 400])
def test_a_race_across_the_wrap_of_either_counter(rig, wrap_ns):
    rig.run((wrap_ns - rig.now) // MS, 1000)
    rig.run((wrap_ns - rig.now) // MS)
    first = rig.change(6, 1, (wrap_ns - rig.now) / 1000 - 1)
    rig.change(2, 1, (wrap_ns - rig.now) / 1000 + 1)
    rig.run(20)
    assert [(e.pad, e.t - rig.edges[0].t) for e in rig.edges] == [(6, 0), (2, 2000)]
    assert abs(rig.edges[0].t - first) < MS


@pytest.mark.parametrize("rig", ["button,piezo,button-high"], indirect=True)
def test_buttons_of_either_polarity_beside_a_piezo(rig):
    assert not rig.news.held
    for levels, held in (((0, 1, 1), {0, 1, 2}), ((1, 0, 0), set())):
        for pad, level in enumerate(levels):
            rig.change(pad, level, 10 * pad)
        rig.change(5, 1)  # nothing is wired there
        rig.run(20)
        assert rig.news.held == held
    pressed = [(edge.pad, edge.pressed) for edge in rig.edges]
    assert pressed == [(0, True), (1, True), (2, True), (0, False), (2, False)]


@pytest.mark.parametrize("model", ["Pico W", "Pico 2", "Pico 2 W"])
def test_other_picos(program, tmp_path, model):
    with closing(Rig(program("micropython"), tmp_path, model=model)) as rig:
        rig.run(50)
        race(rig, 3, 1)


def test_an_early_pico_2_takes_buttons_to_ground(program, tmp_path):
    with closing(Rig(program("micropython"), tmp_path, "button,button", "early Pico 2")) as rig:
        rig.run(50)
        rig.change(1, 0)
        rig.run(20)
        assert ([edge.pad for edge in rig.edges], rig.news.held) == ([1], {1})


@pytest.mark.parametrize("pins", ["button,piezo", "button,button-high"])
def test_an_early_pico_2_is_refused_pads_that_would_stay_high(program, tmp_path, pins):
    with closing(Rig(program("micropython"), tmp_path, pins, "early Pico 2")) as rig:
        rig.run(50)
        with pytest.raises(BadInputError, match=r"GP3 would stay high.*early Pico 2"):
            rig.pads.greet()


def test_a_queue_that_filled_keeps_its_first_edge_and_says_so(rig):
    t = [rig.change(4, 1 - n % 2, 7000 * n) for n in range(12)]
    rig.run(100, 100)
    rig.run(20)
    assert (rig.edges[0].t, rig.troubles) == (t[0], [("lost-edges", 4)])


@pytest.mark.parametrize("ppm", [100, -100])
@pytest.mark.parametrize("chatter", [False, True])
def test_the_clock_stays_within_1_ms_through_drift_and_jitter(ppm, chatter):
    """A beat waits for USB's next 1 ms frame and the scheduler, and the host stalls at times."""
    rng, clock, arrived, worst = random.Random(ppm), PicoClock(), 0, 0
    for true in range(0, 600 * SECOND, 5 * MS + 137_000):
        pico = round(true * (1 + ppm / 1e6)) + 10**12
        delay = MS - true % MS + 100_000 + rng.expovariate(1 / MS)
        stall = rng.choice([30 * MS, 500 * MS, 6 * SECOND]) * (rng.random() < 0.0003)
        arrived = max(arrived, round(true + delay + stall))
        clock.beat(pico, arrived)
        if true > SECOND:
            worst = max(worst, abs(pico + clock.offset - true))
            if chatter or rng.random() < 0.002:
                clock.edge(pico)
    print(f"worst {worst / MS:.2f} ms")
    assert worst < MS


def line(text):
    return f"{text} {crc32(text.encode()):08x}\r\n".encode()


@given(st.binary(), st.binary(), st.integers(0, 60))
def test_a_line_is_read_from_among_any_bytes_in_any_pieces(before, after, cut):
    reader, data = LineReader(), before + line("0a1b2c 7 edge 25 3 1 0") + after
    lines = reader.feed(data[:cut]) + reader.feed(data[cut:])
    assert lines == [Stamp(b"0a1b2c", 7, 10_000, 3, True, False)]


@pytest.mark.parametrize(
    ("says", "why"), [(b">>> ", "silent"), (line("0a1b2c 0 beat 1 2 dddddddd 00000000"), "release")]
)
def test_a_pico_without_this_program_is_refused(says, why):
    port = SimpleNamespace(is_open=True, read=lambda: says)
    port.open = port.close = port.wait = port.write = lambda *_: None
    with pytest.raises(BadInputError, match=f"{why}.*pads flash"):
        PicoPads([Wiring(2)], port, count(0, 50 * MS).__next__).greet()


def test_the_port_is_found_by_its_usb_identity(monkeypatch):
    ports = [SimpleNamespace(device="modem", vid=1, pid=5)]
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: ports)
    with pytest.raises(BadInputError, match="no Pico"):
        pico_port.find_port()
    ports.append(SimpleNamespace(device="acm1", vid=0x2E8A, pid=5))
    assert pico_port.find_port() == "acm1"
    ports.append(SimpleNamespace(device="acm2", vid=0x2E8A, pid=5))
    with pytest.raises(BadInputError, match="pico:acm1"):
        pico_port.find_port()


def test_mpremote_flashes_a_micropython_prompt(slapref, program, tmp_path):
    master, slave = pty.openpty()
    tty.setraw(slave)
    ends = dict.fromkeys(("stdin", "stdout", "stderr"), master)
    with subprocess.Popen([program("micropython")], cwd=tmp_path, **ends) as board:
        result = slapref("pads", "flash", "--json", "--port", os.ttyname(slave))
        board.kill()
    assert result.lines == [{"flashed": os.ttyname(slave)}]
    for name in ("main.py", "stamp.py"):
        assert (tmp_path / name).read_bytes() == (FIRMWARE / name).read_bytes()
    os.close(master)
    os.close(slave)
