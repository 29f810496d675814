"""The desk's page with its broker and a real table: a challenge ruled, corrected and recorded."""

import socket
from contextlib import closing

import pytest

from brokers import free_port, until
from browsing import TV, look, opened, press, sees
from desks import RunningDesk
from event_table import FRAMES, TableProcess
from hall import Hall
from slapref.link import broker
from slapref.link.ticket import Ticket
from slapref.web.desk_broker import codes_and_trouble

LOOPBACK = ("--host", "127.0.0.1")
PLAN = {"game": "snap", "system": "knockout", "games": 1, "rules": ["limit_s=12"]}


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_the_pages_broker_ends_with_a_killed_desk_and_starts_with_the_next(program):
    program("mosquitto_passwd")
    port = free_port()
    with closing(RunningDesk(*LOOPBACK)) as desk:
        assert desk.web.post("/api/broker/start?tables=101").status_code == 400
        desk.web.post(f"/api/broker/start?tables=2&port={port}").raise_for_status()
        tickets = broker.stored_tickets()
        assert listens(port)
        desk.kill()
        until(lambda: not listens(port))
    with closing(RunningDesk(*LOOPBACK)) as desk:
        assert desk.get("broker") == {"state": "running", "tables": 2, "notice": ""}
        assert broker.stored_tickets() == tickets
        desk.web.post("/api/broker/stop").raise_for_status()
        assert (desk.get("broker")["state"], listens(port)) == ("stopped", False)


def test_a_silent_broker_is_warned_of_only_while_the_event_needs_it():
    hall = Hall(start=False)
    hall.tickets, hall.trouble = [Ticket(1, "127.0.0.1", 1, "ab" * 6)], "it is not answering."
    assert codes_and_trouble(hall.desk, hall) == ({}, "")
    hall.desk.start()
    hall.boxes = set()
    hall.tick()
    assert codes_and_trouble(hall.desk, hall) == ({1: hall.tickets[0].code}, hall.trouble)
    hall.desk.set_tables(paper=[1, 2])
    assert codes_and_trouble(hall.desk, hall) == ({}, "")


@pytest.fixture
def desk():
    with closing(RunningDesk(*LOOPBACK)) as running:
        running.do("add_names", names=["<i>Ana", "Ben"])
        running.do("set_plan", plan=PLAN)
        yield running


def test_on_one_box_a_challenge_is_ruled_and_corrected_at_the_desk(browser, desk, home, slapref):
    faults = []
    page = opened(browser, TV, desk.link.replace("127.0.0.1", "localhost"), faults)
    press(page, "Tables")
    sees(page, "Start the broker")
    look(page, "desk-broker", faults)
    press(page, "This box is table 1")
    sees(page, "This box is a table")
    with closing(TableProcess(home, Ticket(), "--challenge")):
        desk.do("start")
        press(page, "Play")
        sees(page, "Table 1: Ben challenges")
        page.get_by_role("img", name="Ben: 20 ms later").wait_for()
        page.get_by_label("Frame", exact=True).fill(str(FRAMES - 1))
        page.wait_for_function("() => document.querySelector('[alt*=after]')?.naturalWidth")
        look(page, "desk-challenge", faults)
        page.get_by_label("Reason").fill("Ana's hand was on the pad")
        press(page, "Uphold")
        sees(page, "A correction is owed")
        sees(page, "Cards now: <i>Ana 27, Ben 25")
        page.get_by_text("Other corrections").click()
        look(page, "desk-correction", faults)
        page.locator(".panel .panel", has_text="Give the challenged pile").get_by_role(
            "button"
        ).click()
        sees(page, "Cards now: <i>Ana 25, Ben 27")
        press(page, "Count the cards")
        press(page, "More for Ben")
        press(page, "That is right")
        sees(page, "Cards now: <i>Ana 25, Ben 28")
        press(page, "Play on")
        (record,) = until(lambda: [r for r in desk.get("records") if r["verdict"] == "sound"])
    press(page, "Records")
    sees(page, "1 sound record")
    page.get_by_text("Sound records").click()
    look(page, "desk-records", faults)
    assert not faults, "\n".join(faults)

    files = f"/api/records/{record['game']}"
    (home / "got.slapref").write_bytes(desk.web.get(f"{files}/record").content)
    verdict = slapref("verify", home / "got.slapref", "--json").lines[0]
    assert (verdict["verdict"], verdict["matches"], verdict["frames"]) == ("sound", "desk", FRAMES)
    report = desk.web.get(f"{files}/report").raise_for_status().text
    assert all(each in report for each in (verdict["digest"], "data:image/jpeg", "overrule"))
    assert "<i>Ana" not in report
    desk.web.cookies.clear()
    for path in (f"{files}/record", f"{files}/report", "/api/finishes/1.c", "/card?deck=1&kind=a"):
        assert desk.web.get(path).status_code == 401
