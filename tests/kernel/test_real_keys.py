"""The real evdev driver against devices made with uinput."""

import fcntl
import os
import struct
import time
from contextlib import closing

import pytest

from slapref.core.clock import MS, SECOND
from slapref.core.errors import BadInputError
from slapref.devices.pads.usb import BUZZERS, EV_KEY, EVENT, ControllerEach, UsbPads

pytestmark = pytest.mark.kernel
SET_EVENT, SET_KEY, SET_UP, CREATE = 0x40045564, 0x40045565, 0x405C5503, 0x5501
A, L, X, TRIGGER = 30, 38, 45, 0x120


class Device:
    def __init__(self, *keys):
        self._handle = os.open("/dev/uinput", os.O_WRONLY)
        fcntl.ioctl(self._handle, SET_EVENT, EV_KEY)
        for key in keys:
            fcntl.ioctl(self._handle, SET_KEY, key)
        fcntl.ioctl(self._handle, SET_UP, struct.pack("4H80sI", 3, 1, 1, 1, b"pads", 0))
        fcntl.ioctl(self._handle, CREATE)

    def report(self, value, *keys):
        before = time.monotonic_ns()
        events = [EVENT.pack(0, 0, EV_KEY, key, value) for key in keys]
        os.write(self._handle, b"".join(events) + EVENT.pack(0, 0, 0, 0, 0))
        return range(before - 1000, time.monotonic_ns() + 1)

    def close(self):
        os.close(self._handle)


def settled(pads, later=10 * MS):
    return pads.read(time.monotonic_ns() + later)


def test_keys_carry_the_kernels_time_however_late_they_are_read():
    with closing(Device(A, L, X)) as keys, closing(UsbPads(2)) as pads:
        pressed = [keys.report(1, L), keys.report(1, A)]
        keys.report(2, A)
        keys.report(1, X)
        keys.report(0, L)
        time.sleep(0.3)
        news = settled(pads)
    assert [(e.pad, e.pressed) for e in news.edges] == [(1, True), (0, True), (1, False)]
    assert all(edge.t in when for edge, when in zip(news.edges, pressed, strict=False))
    assert news.held == {0}


def test_an_arcade_encoders_buttons_in_one_report_tie():
    with closing(Device(*range(TRIGGER, TRIGGER + 12))) as box, closing(UsbPads(8)) as pads:
        box.report(1, TRIGGER + 7, TRIGGER + 2)
        one, other = settled(pads).edges
    assert (one.t, {one.pad, other.pad}) == (other.t, {2, 7})


def test_unplugging_and_overflowing():
    keys = Device(A, L)
    with closing(UsbPads(2)) as pads:
        for press in range(2000):
            keys.report(1 - press % 2, A)
        assert ("lost-edges", None) in settled(pads).troubles
        keys.close()
        assert settled(pads).troubles == [("unplugged", None)]
        with closing(Device(A, L)) as keys:
            assert settled(pads, 2 * SECOND).troubles == [("working", None)]
            keys.report(1, L)
            assert [edge.pad for edge in settled(pads, 2 * SECOND).edges] == [1]


def test_no_permission():
    os.seteuid(65534)
    try:
        with pytest.raises(BadInputError, match="usermod -aG input"):
            UsbPads(2)
    finally:
        os.seteuid(0)


def test_each_controller_and_quiz_buzzer_is_a_pad():
    south, start = 0x130, 0x13B
    one, other, buzzers = Device(south, start), Device(south, start), Device(*BUZZERS)
    with closing(other), closing(buzzers), closing(UsbPads(8, layout=ControllerEach)) as pads:
        pressed = []
        for device, key in (
            (other, start), (one, south), (buzzers, BUZZERS[5]), (buzzers, BUZZERS[0]),
            (other, south), (buzzers, BUZZERS[9]),
        ):  # fmt: skip
            device.report(1, key)
            pressed += [edge.pad for edge in settled(pads).edges]
        assert pressed == [0, 1, 2, 3, 0, 2]
        one.close()
        assert settled(pads).troubles == [("unplugged", 1)]
        with closing(Device(south, start)) as again:
            settled(pads, 2 * SECOND)
            again.report(1, start)
            news = settled(pads, 2 * SECOND)
    assert ([edge.pad for edge in news.edges], news.troubles) == ([1], [("working", 1)])
