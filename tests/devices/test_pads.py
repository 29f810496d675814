import os
import pty
import select
import sys
import termios
from contextlib import closing

import pytest

from slapref.core.clock import MS
from slapref.core.errors import BadInputError
from slapref.core.observations import Hit
from slapref.devices.pads.edges import Edge
from slapref.devices.pads.filter import SlapFilter
from slapref.devices.pads.keyboard import KeyboardPads
from slapref.devices.pads.recording import read_recording

SAVED = {
    "clean": b"t,pad\n1.5,1\n2.25,2\n",
    "excel": b"\xef\xbb\xbfsep=;\r\nT;Pad;\r\n1,5;1;\r\n;;\r\n2,25;2,0;\r\n",
    "title": b'Pads, Friday\n\n"Time (s)", "PAD"\n"2.25", "2"\n1.5, 1',
    "swapped": b"pad\tnote\tt\n1\thard\t1.5\n2\t\t2.25\n",
    "no heading": b"1.5,1\n2.25,2\n",
    "no heading, semicolons": b"1,5;1\n2,25;2\n",
    "units and a fence": b"```csv\nt,pad\ns,-\n1.5,1\n2.25,2\n```",
    "utf-16": "t,pad\n# first\n1.5,1\n2.25,2\n".encode("utf-16"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_recording_as_people_save_it(tmp_path, form):
    (tmp_path / "p.csv").write_bytes(SAVED[form])
    assert read_recording(tmp_path / "p.csv", 2).edges == [Edge(1500 * MS, 0), Edge(2250 * MS, 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("t,pad\n1.5,3", "line 2: there is no pad '3' with 2 players"),
        ("t,pad\n1.5,0", "line 2: there is no pad '0'"),
        ("t,pad\n1.5,1\nsoon,1", "line 3: 'soon' is not a time"),
        ("t,pad\n#VALUE!,1", "line 2: '#VALUE!' is not a time"),
        ("t,pad\n1.5", "line 2: this row is not"),
        ("t,pad\n1,2,1", "line 2: this row is not"),
        ("when,who\nx,y", "no t and pad columns"),
        ("", "no t and pad columns"),
    ],
)
def test_a_bad_recording(tmp_path, text, message):
    (tmp_path / "p.csv").write_text(text)
    with pytest.raises(BadInputError, match=message):
        read_recording(tmp_path / "p.csv", 2)


def test_keys_on_a_real_terminal(monkeypatch):
    ours, theirs = pty.openpty()
    with os.fdopen(theirs) as terminal, os.fdopen(ours, "wb", 0) as keys:
        monkeypatch.setattr(sys, "stdin", terminal)
        modes, slaps = termios.tcgetattr(theirs), SlapFilter([False] * 2)
        with closing(KeyboardPads(2)) as pads:

            def press(ms, typed):
                keys.write(typed)
                assert select.select([pads], [], [], 30)[0]
                return slaps.hits(pads.read(ms * MS))

            assert press(0, b"xL") == [Hit(0, 1)]
            assert press(500, b"l") == []  # held down, so it repeats
            assert press(2000, b"1x") == [Hit(2000 * MS, 0)]
        assert termios.tcgetattr(theirs) == modes
