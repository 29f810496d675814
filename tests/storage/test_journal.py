import os
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from slapref.core.clock import SECOND
from slapref.core.errors import BadInputError
from slapref.core.observations import Flip
from slapref.rules.deal import even_deal
from slapref.rules.games import SLAMWICH
from slapref.rules.settings import Settings
from slapref.rules.turns import engine
from slapref.storage.journal import Journal, Seating

DEAL = even_deal(SLAMWICH, ["Robert'); DROP TABLE entry;--", "Ben"], Settings())
SEATING = Seating("standard", (0, 1), DEAL.players)

# Format 1, as released. It must open for ever.
FORMAT_1 = """
PRAGMA user_version = 1;
CREATE TABLE match (started TEXT NOT NULL, release TEXT NOT NULL, header TEXT NOT NULL);
CREATE TABLE entry (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, body TEXT NOT NULL);
INSERT INTO match VALUES ('2026-12-25T10:00:00+00:00', '0.1.0', 'version 1
game slamwich
players Ana Ben
hands 27 27
set tie_ms=3 munchers=on tie=play-on muncher_match=number slip_turn=left short_payer=collect
pile ?');
INSERT INTO entry (kind, body) VALUES ('seen', '1 leftover egg'), ('seen', '2 flip egg'),
    ('seen', '2.4 slap Ben'), ('seen', '2.41 echo Ana'), ('call', '{"call": "pile"}'),
    ('seen', '3 timeout camera'), ('seen', '3.1 back camera'), ('seen', '4 wait');
"""


def store(card):
    with closing(Journal(DEAL, SEATING, pytest.fail)) as journal:
        journal.record([Flip(SECOND, card)], [], engine.begin(DEAL).table)
    return journal.path


def test_matches_are_numbered_and_last_is_the_highest(slapref):
    for number in range(1, 12):
        store(f"food-{number}")
    assert slapref("export", "last").out.endswith("1 flip food-11\n")
    assert slapref("export", "2").out.endswith("1 flip food-2\n")
    assert "DROP TABLE" in slapref("export", "2", "--json").lines[3]["line"]
    assert slapref("export", "../2").refused("no match")


def test_a_match_in_format_1_opens(slapref, home, tmp_path):
    (home / "matches").mkdir(parents=True)
    with closing(sqlite3.connect(home / "matches" / "1.sqlite")) as database:
        database.executescript(FORMAT_1)
    (tmp_path / "s.txt").write_text(slapref("export", "last").out)
    lines = slapref("replay", "--json", tmp_path / "s.txt").lines
    assert (lines[0]["margin_ms"], lines[-1]["hands"]) == (10, {"Ana": 26, "Ben": 29})


def test_no_match_a_damaged_one_and_one_from_the_future(slapref):
    assert slapref("export", "last").refused("Play one first")
    with closing(sqlite3.connect(store("egg"))) as database:
        database.execute("PRAGMA user_version = 99")
    assert slapref("export", "last").refused("Upgrade")
    store("egg").write_bytes(b"not a database" * 99)
    assert slapref("export", "last").refused("damaged")


def test_a_home_that_cannot_be_written_in(home):
    home.write_text("a file")
    with pytest.raises(BadInputError, match="SLAPREF_HOME"):
        Journal(DEAL, SEATING, print)


def test_what_could_not_be_written_is_written_later(slapref):
    warnings = []
    with closing(Journal(DEAL, SEATING, warnings.append)) as journal:
        journal._database.execute("PRAGMA query_only = ON")
        for t in (1, 2):
            journal.record([Flip(t * SECOND, "egg")], [], engine.begin(DEAL).table)
        journal._database.execute("PRAGMA query_only = OFF")
        journal.record([Flip(3 * SECOND, "egg")], [], engine.begin(DEAL).table)
    assert len(warnings) == 1
    assert slapref("export", "last").out.endswith("1 flip egg\n2 flip egg\n3 flip egg\n")


def test_a_killed_game_loses_no_announced_call(slapref, tmp_path):
    command = [sys.executable, "-m", "slapref", "demo", "--headless", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        announced = [demo.stdout.readline() for _ in range(3)]
        os.kill(demo.pid, signal.SIGKILL)
    (tmp_path / "s.txt").write_text(slapref("export", "last").out)
    again = slapref("replay", "--json", tmp_path / "s.txt").out
    assert all(announced)
    assert again.startswith("".join(announced))


def test_only_the_journals_own_thread_waits_for_the_disk(monkeypatch):
    synced, stalled = [], threading.Event()

    def slow_sync(descriptor):
        synced.append((threading.current_thread(), os.readlink(f"/proc/self/fd/{descriptor}")))
        assert stalled.wait(60)

    monkeypatch.setattr(os, "fsync", slow_sync)
    with closing(Journal(DEAL, SEATING, pytest.fail)) as journal:
        journal.record([Flip(SECOND, "egg")], [], engine.begin(DEAL).table)
        assert journal._database.execute("PRAGMA synchronous").fetchone() == (0,)
        stalled.set()
    path = str(journal.path)
    assert {name for _, name in synced} == {path, f"{path}-wal", str(journal.path.parent)}
    assert threading.current_thread() not in dict(synced)
