import json
import logging
import subprocess
import sys
import threading
import zipfile
from contextlib import closing, contextmanager

import pytest
from pydantic import BaseModel, ValidationError

from brokers import until
from desks import RunningDesk
from slapref.core import log as logs
from slapref.core.errors import BadInputError
from slapref.core.log import log, logged
from slapref.link.ticket import Ticket
from slapref.link.transport import TableLink
from slapref.protocol.messages import News

PIN = "735102"


@pytest.fixture
def logging_here(home):
    @contextmanager
    def started():
        with logs.destinations(files=True, verbose=False), logs.start("test"):
            yield

    home.mkdir()
    return started


def text_in(home):
    return "".join(path.read_text() for path in sorted(home.glob("logs/*")))


def test_an_error_is_logged_by_type_and_place_and_never_by_its_message(logging_here, home):
    class Signed(BaseModel):
        pin: bool

    with logging_here():
        with logged(ValidationError):
            Signed(pin=PIN)
        with logged(OSError):
            (home / PIN).read_text()
        try:
            raise BadInputError(f"{PIN} is wrong") from None
        except BadInputError as error:
            log.warning("refused: %s", error)
            log.exception(error)
    text = text_in(home)
    assert "carried on after ValidationError at " in text
    assert "FileNotFoundError (No such file or directory)" in text
    assert "refused: BadInputError at test_log.py:" in text
    assert PIN not in text


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_crashes_are_logged_from_threads_too(logging_here, home):
    def crash():
        with logging_here():
            thread = threading.Thread(target=lambda: int(f"x{PIN}"))
            thread.start()
            thread.join()
            raise KeyError(PIN)

    with pytest.raises(KeyError):
        crash()
    before, thread, main = text_in(home).split("crashed")
    assert "started" in before
    assert "ValueError at test_log.py" in thread
    assert "in crash\nKeyError at test_log.py" in main
    assert PIN not in thread + main


def test_a_fault_at_every_tick_leaves_the_history(logging_here, home):
    with logging_here():
        log.info("opened the camera")
        for tick in range(20_000):
            log.warning("no frame at %d", tick)
        log.warning("lost the Pico")
    lines = text_in(home).splitlines()
    assert len(lines) < 25
    assert "opened the camera" in lines[1]
    assert lines[-3].endswith("no frame at 16383 (16384 times)")
    assert "lost the Pico" in lines[-2]


def test_a_fault_that_comes_back_later_is_logged_afresh():
    repeats = logs.Repeats()

    def passes(at):
        return repeats.filter(logging.makeLogRecord({"msg": "lost", "levelno": 30, "created": at}))

    assert [passes(second) for second in range(10)] == [True] * 8 + [False] * 2
    assert passes(10 + logs.FORGET_S)


def test_the_files_are_capped(logging_here, home, monkeypatch):
    monkeypatch.setattr(logs, "FILE_BYTES", 2_000)
    with logging_here():
        for number in range(500):
            log.info("match %d", number)
    sizes = {path.name: path.stat().st_size for path in home.glob("logs/*")}
    assert sizes.keys() == {"test.log", "test.log.1"}
    assert max(sizes.values()) <= 2_000
    assert "match 499" in (home / "logs" / "test.log").read_text()


def test_a_stalled_disk_costs_lines_and_holds_up_nobody(logging_here, home, monkeypatch, capfd):
    disk, emit = threading.Event(), logs.LogFile.emit
    monkeypatch.setattr(logs.LogFile, "emit", lambda *each: disk.wait() and emit(*each))
    with logging_here():
        for number in range(3 * logs.BACKLOG):
            log.info("match %d", number)
        disk.set()
    assert logs.BACKLOG <= len(text_in(home).splitlines()) <= logs.BACKLOG + 2
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("disk", ["full", "unwritable"])
def test_a_log_that_cannot_be_written_is_silent(home, disk):
    home.mkdir()
    if disk == "full":
        (home / "logs").mkdir()
        (home / "logs" / "test.log").symlink_to("/dev/full")
    else:
        (home / "logs").touch()
    code = """from slapref.core.log import *
with destinations(files=True, verbose=False), start("test"): log.error("one")"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_a_child_process_has_its_own_file_and_inherits_verbose(home, capfd):
    home.mkdir()
    code = "from slapref.core.log import *\nwith start('vision'): log.info('opened')"
    with logs.destinations(files=True, verbose=True):
        subprocess.run([sys.executable, "-c", code], check=True)
    assert "opened" in (home / "logs" / "vision.log").read_text()
    assert [line.split()[0] for line in capfd.readouterr().err.splitlines()] == ["vision:"] * 3


@pytest.mark.parametrize("flags", [("--verbose", "replay"), ("replay", "--verbose")])
def test_verbose_shows_the_log_of_a_command_that_stores_nothing(slapref, home, tmp_path, flags):
    (script := tmp_path / "game.txt").write_text("game snap\nplayers Ana Ben\n")
    quiet, verbose = slapref("replay", script), slapref(*flags, script)
    assert (quiet.status, quiet.err, quiet.out) == (0, "", verbose.out)
    assert "started" in verbose.err
    assert verbose.err.endswith("stopped\n")
    assert not home.exists()


def test_a_desks_log_is_in_the_report_and_holds_no_secret(slapref, home, tmp_path):
    code = Ticket(1, "127.0.0.1", 8421, "ab" * 6).code
    with closing(RunningDesk()) as desk:
        assert desk.web.post("/pair", content=PIN).status_code == 403
        desk.do("add_names", names=["Ana", "Ben"])
        desk.do("start")
        orders = home / "tournament" / "orders.json"
        secrets = [PIN, code, desk.pin, desk.link.partition("#")[2]]
        assert desk.web.post("/api/do", json={"do": desk.pin, code: PIN}).status_code == 400
        with closing(TableLink(Ticket())) as table:
            until(lambda: table.exchange(News()))
        secrets += [json.loads(orders.read_text())[n] for n in ("steward_pin", "arbiter_pin")]
        (home / "tournament" / "news.json").write_text(json.dumps({"results": secrets}))
        until(lambda: "ValidationError" in text_in(home))
    assert not slapref("doctor", "--no-devices", "--report", tmp_path / "report.zip").status
    with zipfile.ZipFile(tmp_path / "report.zip") as report:
        text = (report.read("logs/desk.log") + report.read("logs/doctor.log")).decode()
    for line in ("paired a browser", "wrong PIN", "refused a request", "stopped by Keyboard"):
        assert line in text
    assert not [secret for secret in secrets if secret in text]
