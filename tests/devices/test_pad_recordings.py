"""A pad recording's unit and its first rows are read rightly, or refused."""

import pytest

from slapref.core.clock import MS
from slapref.core.errors import BadInputError
from slapref.devices.pads.edges import Edge
from slapref.devices.pads.recording import read_recording


def edges_in(tmp_path, text):
    (tmp_path / "p.csv").write_text(text.replace("|", "\n"), "utf-8")
    return read_recording(tmp_path / "p.csv", 2).edges


@pytest.mark.parametrize(
    "text",
    [
        "time (ms),pad|1004,1|2500,2",
        "t_ms;Pad #|1004,0;1|2500;2",
        "pad,Time [msec]|1,1004|2,2500",
        "Milliseconds,pad|1004,1|2500,2",
        "time in ms,pad|1004,1|2500,2",
        "t,pad|ms,-|1004,1|2500,2",
        "t (\u00b5s),pad|1004000,1|2500000,2",
        "timestamp_ns,pad|1004000000,1|2500000000,2",
        "t (s),pad|1.004,1|t (ms),pad|2500,2",
        "1.004,1,hard|2.5,2",
        "1,004;1;hard|2,5;2;soft",
        "1.004 1 hard|2.5 2 soft",
        "2026 spring cup|29.12.2026|Ms Lee's class|1.004,1|2.5,2",
        "Table,3|t,pad,force|1.004,1,200|2.5,2,90",
    ],
)
def test_the_same_two_edges(tmp_path, text):
    assert edges_in(tmp_path, text) == [Edge(1004 * MS, 0), Edge(2500 * MS, 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("t,pad|1004,1|2500,2", "may be milliseconds"),
        ("1004,1|2500,2", "may be milliseconds"),
        ("# times in ms|t,pad|904.5,1", "may be milliseconds"),
        ("t (ms);pad|1,004;1|2,500;2", "thousands or decimals"),
        ("time (frames),pad|30,1", "line 1: the unit of"),
        ("t,pad|frames,-|30,1", "line 2: there is no pad"),
        ("t,pad|soon,one|1.5,1", "line 2: there is no pad"),
        ("1.004,1,200|2.5,2", "line 1: .* which column"),
        ("1,1.004,1|2,2.5,2", "line 1: .* which column"),
        ("1.004,Ana|2.5,2", "line 1: .* which column"),
        ("1.004|2.5,2", "line 1: .* which column"),
        ("0:01.004,1|2.5,2", "line 1: '0:01.004' is not a time"),
        ("-0.2,1|2.5,2", "line 1: '-0.2' is not a time"),
        ("l.004,1|2.5,2", "line 1: 'l.004' is not a time"),
    ],
)
def test_what_is_unclear_is_refused(tmp_path, text, message):
    with pytest.raises(BadInputError, match=message):
        edges_in(tmp_path, text)
