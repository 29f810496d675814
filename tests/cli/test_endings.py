"""However a command is ended or hindered, it gives its true status, and one message or none."""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from browsing import Running, children
from evening import Evening
from slapref.host import recording
from slapref.storage import history, journal, record
from slapref.storage.record.verifying import verify
from slapref.vision.decks.catalog import PRINTED

SLAPREF = (sys.executable, "-m", "slapref")
BUZZER = ("play", "--camera", "none", "--pads", "tablet")


def into_a_closed_pipe(*arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        done = subprocess.run(
            [*SLAPREF, *arguments], stdout=pipe, stderr=subprocess.PIPE, text=True
        )
    assert "Error" not in done.stderr
    return done.returncode


@pytest.fixture
def match(tmp_path):
    evening = Evening(tmp_path, deck=PRINTED).do("deal").slap("Ana").wait(70)
    evening.flip("jam", "egg", "egg").slap("Ben").wait(2).clear().flip("jam", "bacon")
    evening.host.close()
    return journal.find_match("1")


def test_a_closed_pipe_changes_no_status_and_skips_no_work(match, tmp_path):
    record.write(match, kept := tmp_path / "match.slapref")
    assert into_a_closed_pipe("verify", kept) == 0
    assert into_a_closed_pipe("verify", kept, "--digest", "0" * 16) == 1
    written, report = tmp_path / "again.slapref", tmp_path / "report.html"
    assert into_a_closed_pipe("export", "1", "--record", written, "--report", report) == 0
    assert report.exists()
    assert into_a_closed_pipe("doctor", "--no-devices", "--report", tmp_path / "bug.zip") == 0
    assert (tmp_path / "bug.zip").exists()


def test_output_that_cannot_be_stored_is_a_failure(match):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*SLAPREF, "export", "1"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)


@pytest.mark.parametrize(
    "arguments",
    [
        ("demo", "--headless", "--players", "An\udce9,Ben"),
        ("play", "--players", "Ana,Ben", "--head-start", "An\udce9=5"),
        ("deck", "teach", "m\udce9", "."),
        ("pads", "calibrate", "--players", "An\udce9,Ben"),
    ],
)
def test_a_name_that_is_no_text_is_refused(slapref, arguments):
    assert slapref(*arguments).refused("not valid text")


@pytest.mark.parametrize(
    "arguments",
    [BUZZER, ("demo",), ("demo", "--headless"), ("demo", "--set-up"), ("desk",), ("broker",),
     ("join", "here"), ("leave",)],
)  # fmt: skip
def test_a_data_folder_that_cannot_be_written_gets_one_message(home, program, arguments):
    (home / "tournament").mkdir(parents=True)
    (home / "tournament" / "ticket.txt").write_text("here\n")
    read_only = 'mount --bind "$0" "$0" && mount -o remount,ro,bind "$0" && exec "$@"'
    command = [program("unshare"), "-rm", "sh", "-c", read_only, home, *SLAPREF, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=100)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    assert "SLAPREF_HOME" in done.stderr


@pytest.mark.parametrize("wait_s", [0, 0.05, 0.3])
def test_ctrl_c_while_the_other_processes_start(wait_s):
    process = subprocess.Popen(
        [*SLAPREF, "demo", "--port", "0"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
        text=True, start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )  # fmt: skip
    while len(descendants(process.pid)) < 3:  # the resource tracker, the page and vision
        assert process.poll() is None
        time.sleep(0.002)
    time.sleep(wait_s)
    os.killpg(process.pid, signal.SIGINT)
    assert "Traceback" not in (said := process.communicate(timeout=60)[1]), said
    assert process.returncode == 130


def descendants(pid):
    try:
        return children(pid)
    except OSError:  # a thread has just ended
        return []


def test_a_second_referee_leaves_the_first_alone(slapref, spoken):
    with closing(Running(*BUZZER)) as first:
        for second in (BUZZER, (*BUZZER, "--players", "Ana,Ben")):
            refused = slapref(*second)
            assert refused.refused(f":{first.port}, as process {first.process.pid}")
    with closing(Running(*BUZZER)):
        pass


def test_a_match_that_lost_entries_says_so_wherever_it_is_shown(match, tmp_path, slapref):
    with closing(sqlite3.connect(match)) as database, database:
        (last,) = database.execute("SELECT max(id) FROM entry").fetchone()
        database.execute("DELETE FROM entry WHERE id = ?", [last - 2])
    missing = history.heading(journal.read_match(match)).missing
    assert missing.startswith("The match's file was damaged, and lost 3 entries after 1:1")
    for _ in ("as it was found", "and once it has been played on"):
        assert missing in slapref("export", "1").out
        assert missing in record.report(match).replace("&#39;", "'")
        assert missing in slapref("export", "1", "--record", tmp_path / "lost.slapref").err
        verdict = verify(tmp_path / "lost.slapref")
        assert (verdict.word, missing in verdict.lines()[0]) == ("differs", True)
        Evening(tmp_path, deck=PRINTED).do("resume").wait(1).host.close()
    assert journal.read_match(match).whole


def test_the_oldest_recordings_go_once_they_pass_their_cap(monkeypatch):
    monkeypatch.setattr(recording, "MOST_MB", 2.5)
    for age, name in enumerate(["1", "9", "7", "8"]):
        (folder := recording.usual_folder() / name).mkdir(parents=True)
        (folder / "video.avi").write_bytes(bytes(1_000_000))
        (folder / "game.json").touch()
        os.utime(folder / "game.json", (1000 - age, 1000 - age))
    (recording.usual_folder() / "holiday").mkdir()
    recording.delete_oldest()
    assert {path.name for path in recording.usual_folder().iterdir()} == {"1", "9", "holiday"}
