from itertools import pairwise

import numpy as np

from slapref.core.clock import MS
from slapref.devices.camera.capture import QUEUED_FRAMES, Backlog
from slapref.devices.camera.frames import Frame


def taken(backlog, milliseconds):
    for t in milliseconds:
        backlog.put(Frame(t * MS, np.zeros(1)))
    assert len(backlog.frames) <= QUEUED_FRAMES
    times = []
    while backlog.frames:
        times.append(backlog.take().t // MS)
    return times


def test_a_watcher_that_keeps_up_gets_every_frame():
    backlog = Backlog()
    assert [taken(backlog, [t]) for t in (0, 16, 33)] == [[0], [16], [33]]


def test_one_that_is_behind_gets_thirty_a_second_and_the_latest():
    assert taken(Backlog(), [0, 17, 33, 50, 67, 83]) == [0, 33, 67, 83]


def test_a_long_stall_leaves_no_long_gap():
    times = taken(Backlog(), range(0, 1000, 20))
    assert times[-1] == 980
    assert max(later - earlier for earlier, later in pairwise(times)) <= 200
