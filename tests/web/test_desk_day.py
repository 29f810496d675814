"""A whole day of 40 players in real Chromium, with two real tables behind a real Mosquitto."""

import csv
import io
import json
import os
import re
import sqlite3
from contextlib import ExitStack, closing
from itertools import product

from brokers import free_port, until
from browsing import TV, look, opened, press, sees
from desks import RunningDesk
from event_table import FRAMES, TableProcess
from slapref.link import broker
from slapref.tournament import backups

LOOPBACK = ("--host", "127.0.0.1")
FIRST = ("Ana", "Ben", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivy", "Jo")
PEOPLE = [*map(" ".join, product(FIRST, ("Alder", "Birch", "Cole", "Dunn")))]
ABSENT, WITHOUT_CONSENT = ("Cy Cole", "Fay Dunn", "Jo Alder"), "Ana Birch"
DIVISIONS = ("Under 8", "Under 10")


def roster():
    rows = ["Spring Cup sign-ups;;", "", "Name;Age group;Consent"]
    for n, name in enumerate(PEOPLE):
        rows.append(f"{name};{DIVISIONS[n % 2]};{'no' if name == WITHOUT_CONSENT else 'yes'}")
    rows.append(rows[3])  # a parent signed up twice
    return {"name": "cup.csv", "mimeType": "text/csv", "buffer": "\n".join(rows).encode()}


def fill(page, label, text):
    page.get_by_label(label).fill(text)
    page.keyboard.press("Tab")


def paired_with(desk, browser, faults):
    return opened(browser, TV, desk.link.replace("127.0.0.1", "localhost"), faults)


def enter_the_players(page, faults):
    page.get_by_label("A CSV or xlsx file").set_input_files(roster())
    sees(page, "also on row 4")
    press(page, "Leave out row 44")
    sees(page, "Import 40 players")
    page.get_by_label("B: Age group").select_option("division")
    page.locator(".taken", has_text="Age group").wait_for()
    look(page, "day-preview", faults)
    press(page, "Import 40 players")
    press(page, "Check in everyone")
    sees(page, "40 of 40 here")
    for name in ABSENT:
        page.get_by_label(f"{name} is here").uncheck()
    sees(page, "37 of 40 here")


def plan_the_day(page, desk):
    desk.do("set_plan", plan={"game": "snap", "rules": ["limit_s=12"]})  # what the tables can play
    press(page, "Plan")
    until(lambda: page.get_by_role("combobox", name="Game").first.input_value() == "snap")
    fill(page, "Name of the event", "Spring Cup")
    page.get_by_role("combobox", name=re.compile("^Rounds")).first.select_option("2")
    page.get_by_label("Then a knockout").first.select_option("4")
    page.get_by_label("Play a match for third place").check()
    until(lambda: desk.get("event")["plan"]["third_place"])
    press(page, "Tables")
    fill(page, "Their numbers", "3-18")
    page.get_by_text("Box heard").nth(1).wait_for()
    press(page, "Play")
    press(page, "Start the event")
    press(page, "Start")


def rule_on_the_challenge(page, faults):
    sees(page, re.compile("Table 1: .* challenges"))
    page.get_by_label("Frame", exact=True).fill(str(FRAMES - 1))
    page.wait_for_function("() => document.querySelector('[alt*=after]')?.naturalWidth")
    page.get_by_role("img", name="20 ms later").wait_for()
    look(page, "day-challenge", faults)
    page.get_by_label("Reason").fill("Clear in the last frame")
    press(page, "Reject")


def on_slips(event):
    return [m for m in event["matches"] if m["table"] > 2 and not m["places"]]


def type_slips(page, matches, wrong=False):
    """Enter slips in the grid. As at the boxes, the first name in the alphabet wins."""
    page.evaluate("location.hash = '/enter'")
    boxes = []
    for match in matches:
        for name in match["players"]:
            wins = (name == min(match["players"])) != wrong
            boxes.append((f"{match['games'][0]['id']}/{name}", "1" if wins else "2"))
    for box, place in boxes:
        page.locator(f'[name="{box}"]').fill(place)
    press(page, "Save the slips")
    page.locator(f'[name="{boxes[0][0]}"]').wait_for(state="detached")


def play_until(reached, page, desk):
    def step():
        if reached(event := desk.get("event")):
            return event
        for division in event["divisions"]:
            if division["tie_at_cut"]:
                press(page, "Play")
                tie = page.locator(".tie", has_text=division["name"])
                tie.get_by_role("button", name="Draw lots").click()
                tie.wait_for(state="detached")
        return type_slips(page, matches) if (matches := on_slips(event)) else None

    return until(step)


def undo_a_mistake(page, desk):
    before = on_slips(desk.get("event"))
    type_slips(page, before[:1], wrong=True)
    page.get_by_role("button", name="Undo: Slips entered").click()
    until(lambda: before[0] in on_slips(desk.get("event")))


def results_of(event, round):
    return [(m["players"], m["places"]) for m in event["matches"] if m["round"] == round]


def is_backed_up(round):
    with closing(sqlite3.connect(f"file:{max(backups.copies())}?immutable=1", uri=True)) as copy:
        matches = [json.loads(body) for (body,) in copy.execute("select body from matches")]
    return all(match["places"] for match in matches if match["round"] == round) and matches


def sound_records(desk):
    return {record["game"] for record in desk.get("records") if record["verdict"] == "sound"}


def downloaded(page, label):
    with page.expect_download() as download:
        press(page, label)
    return download.value.path().read_text("utf-8-sig")


def test_a_day_of_40_players(browser, program, home, tmp_path):
    program("mosquitto_passwd")
    faults = []
    with ExitStack() as running:
        desk = running.enter_context(closing(RunningDesk(*LOOPBACK)))
        # The page's own button would take the usual port, which another test might hold.
        desk.web.post(f"/api/broker/start?tables=2&port={free_port()}").raise_for_status()
        tickets = {ticket.table: ticket for ticket in broker.stored_tickets()}
        for number, flags in ((1, ["--challenge"]), (2, [])):
            table = TableProcess(tmp_path / f"table-{number}", tickets[number], *flags)
            running.enter_context(closing(table))
        page = paired_with(desk, browser, faults)
        enter_the_players(page, faults)
        plan_the_day(page, desk)
        rule_on_the_challenge(page, faults)
        undo_a_mistake(page, desk)
        first_round = results_of(play_until(lambda event: event["round"] > 1, page, desk), 1)

        until(lambda: is_backed_up(1))
        page.context.close()
        desk.kill()
        (home / "desk" / "events.sqlite").write_bytes(b"junk" * 5000)
        (home / "desk" / "events.sqlite-wal").unlink(missing_ok=True)
        desk = running.enter_context(closing(RunningDesk(*LOOPBACK)))
        page = paired_with(desk, browser, faults)
        sees(page, "It has been set aside")
        look(page, "day-restore", faults)
        press(page, "Restore this copy")
        page.get_by_role("heading", name="Spring Cup").wait_for()
        assert results_of(desk.get("event"), 1) == first_round

        event = play_until(lambda event: event["over"], page, desk)
        at_boxes = [m["games"][0] for m in event["matches"] if m["table"] in (1, 2)]
        assert {m["table"] for m in event["matches"]} > {1, 2}
        until(lambda: sound_records(desk) >= {game["id"] for game in at_boxes})
        assert "Clear in the last frame" in str(desk.get("log"))

        press(page, "Standings")
        sees(page, "Under 10 · Champion: Ana Birch")
        look(page, "day-standings", faults)
        standings = [*csv.DictReader(io.StringIO(downloaded(page, "Standings as CSV")))]
        assert {row["Name"] for row in standings} == {*PEOPLE} - {*ABSENT}
        html = downloaded(page, "Publish as a web page")
        page.goto("about:blank")
        page.set_content(html)
        assert page.locator(".champion").all_inner_texts() == [
            "Champion: Ana A.",
            "Champion: Player 1",
        ]
        assert page.get_by_role("heading", name="Third place").count() == 2
        assert not [name for name in (*PEOPLE, "Ana B.", "Cy C.") if name in html]
        if folder := os.environ.get("SLAPREF_SHOTS"):
            page.pdf(format="A4", path=f"{folder}/published.pdf")
        page.context.close()
    assert faults == []
