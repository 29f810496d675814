"""The desk's database: its formats, and whole events in it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from slapref.tournament import store


def test_format_1_is_migrated_with_every_row():
    store.path().parent.mkdir(parents=True)
    tables = ("events", "matches", "sent", "results", "notes")
    with closing(sqlite3.connect(store.path())) as database:
        database.executescript(Path(__file__).with_name("desk_format_1.sql").read_text())
        before = {name: database.execute(f"select * from {name}").fetchall() for name in tables}
        store.Store().close()
        after = {name: database.execute(f"select * from {name}").fetchall() for name in tables}
        assert store.format_of(database) == 2
    assert before["notes"]
    assert after == before | {"notes": [(*note, "ruling") for note in before["notes"]]}


def test_an_event_is_made_the_latest_or_dropped_whole():
    with closing(store.Store()) as kept, kept.transaction():
        for event in "abc":
            kept.put_event(event, "{}")
            kept.note(event, "A note")
        kept.make_latest("a")
        kept.drop_event("b")
        assert [row["id"] for row in kept.events()] == ["a", "c"]
        assert [len(kept.notes(event)) for event in "abc"] == [1, 0, 1]
