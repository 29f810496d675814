"""A snapshot may only shorten resuming, never change it."""

import io
import pickle

import pytest

from long_match import store_long_match
from slapref.notation import script
from slapref.rules.deal import replay
from slapref.storage import journal, resuming
from slapref.storage.resuming import Snapshot, unfinished


@pytest.fixture
def record():
    store_long_match(250)
    return journal.read_match(journal.find_match("last"))


def resumed(record, lines):
    """The state, and how many lines had to be ruled again."""
    deal = script.parse_script(record.header, "").deal
    state, rest = Snapshot(record.path, deal).load(lines)
    for seen in script.parse_script([*record.header, *rest], "").observations:
        state, _ = state.after(seen)
    return state, len(rest)


def test_it_gives_the_state_that_ruling_everything_gives(record):
    lines = record.bodies("seen")
    quick, ruled = resumed(record, lines)
    assert ruled < resuming.EVERY
    assert unfinished(simulated=False)
    record.path.with_suffix(".bookmark").unlink()
    assert resumed(record, lines) == (quick, len(lines))


def test_it_is_passed_over_unless_the_journal_is_the_same(record, monkeypatch):
    lines = record.bodies("seen")
    for other in (lines[:150], ["1 flip jam", *lines[1:]]):
        assert resumed(record, other)[1] == len(other)
    monkeypatch.setattr(resuming, "rules_hash", lambda: "other")
    assert resumed(record, lines)[1] == len(lines)


def test_a_damaged_one_is_passed_over(record):
    lines, path = record.bodies("seen"), record.path.with_suffix(".bookmark")
    whole = path.read_bytes()
    for data in (b"", whole[:20], whole[:900], whole[:900] + b"\0" * 9 + whole[909:]):
        path.write_bytes(data)
        assert resumed(record, lines)[1] == len(lines)


def test_it_holds_only_the_rules_values():
    for value in (print, replay, journal.StoredMatch):
        with pytest.raises((pickle.UnpicklingError, AttributeError, TypeError)):
            resuming.StateUnpickler(io.BytesIO(pickle.dumps(value))).load()
