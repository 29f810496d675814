"""Each parser either reads what it is given, or refuses it with one line."""

import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from filming import card, stage
from slapref.core.errors import BadInputError
from slapref.devices.pads.pico import LONGEST_LINE, LineReader
from slapref.devices.pads.recording import read_recording
from slapref.notation.script import read_script
from slapref.rules.deal import replay
from slapref.vision.decks import deck_file

SCRIPTS = (
    b'game slamwich\nplayers Ana "B n"\nhands 3 3\npile egg\nset tie_ms=5\n1 flip egg\n'
    b"1.4 slap Ana\n2 clear\n3 flip ?\n4 card muncher-2\n5 undo\n6 give Ana Ana 2\n",
    b"game slam\nplayers A B\n1 spit 5H -\n2 play A 1 6\n3 stuck\n4 slap B 2\n5 top 1 KS\n",
)


def spoilt(*samples):
    """Any bytes at all, or a sound file with some spliced into it."""
    splices = st.tuples(st.floats(0, 1), st.integers(0, 4), st.binary(max_size=6))

    def splice(data, changes):
        for share, dropped, added in changes:
            at = int(share * len(data))
            data = data[:at] + added + data[at + dropped :]
        return data

    return st.binary() | st.builds(splice, st.sampled_from(samples), st.lists(splices, max_size=4))


def survives(read, data_of, tmp_path, examples=500):
    outcomes = set()

    @settings(max_examples=examples)
    @given(data_of)
    def check(data):
        (tmp_path / "file").write_bytes(data)
        try:
            read(tmp_path / "file")
            outcomes.add("read")
        except BadInputError as error:
            outcomes.add("refused" if "\n" not in str(error) else str(error))

    check()
    assert outcomes == {"read", "refused"}


def test_table_scripts(tmp_path):
    def rule_on(path):
        script = read_script(path)
        replay(script.deal, script.observations)

    survives(rule_on, spoilt(*SCRIPTS), tmp_path)


def test_pad_recordings(tmp_path):
    samples = (b"t,pad\n1.5,1\n2.25,2\n", "title\r\nPad;T\r\n1;1,5\r\n".encode("utf-16"))
    survives(lambda path: read_recording(path, 2), spoilt(*samples), tmp_path)


@pytest.fixture
def deck_bytes(tmp_path):
    lesson = deck_file.lesson_from("egg", stage((400, 360)).photograph(0, [card("egg")]))
    deck_file.store(tmp_path / "deck.zip", deck_file.TaughtDeck([lesson], {"egg": 4}))
    return (tmp_path / "deck.zip").read_bytes()


def test_deck_files(deck_bytes, tmp_path):
    survives(lambda path: deck_file.unpacked(path.read_bytes()), spoilt(deck_bytes), tmp_path)


def test_the_members_of_deck_files(deck_bytes, tmp_path):
    with zipfile.ZipFile(io.BytesIO(deck_bytes)) as sound:
        members = {name: sound.read(name) for name in sound.namelist()}

    def zipped(changed):
        with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            for name, body in (members | changed).items():
                archive.writestr(name, body)
        return data.getvalue()

    one = st.one_of(st.fixed_dictionaries({name: spoilt(body)}) for name, body in members.items())
    survives(
        lambda path: deck_file.reader_of(deck_file.unpacked(path.read_bytes()).lessons),
        one.map(zipped), tmp_path, 150,
    )  # fmt: skip


@given(st.lists(spoilt(b"a1b2c3 7 edge 1000 2 1 0 00000000\n"), max_size=8))
def test_the_picos_lines(chunks):
    reader = LineReader()
    assert not [line for chunk in chunks for line in reader.feed(chunk)]
    assert len(reader._unfinished) <= LONGEST_LINE
