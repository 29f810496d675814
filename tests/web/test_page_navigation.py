"""Back, Forward, reload, refusals and a lost box, in real Chromium."""

import json
import os
import signal
from contextlib import closing

import pytest

from browsing import PHONE, Demo, look, opened, press, sees, set_up_with


@pytest.fixture
def table(spoken, home):
    set_up_with(home, ["Ana", "Ben", "Cy"])
    with closing(Demo("--set-up", "--seed", 3)) as running:
        yield running


def on(page, title):
    page.get_by_role("heading", level=1, name=title).wait_for(state="attached")


def test_back_on_a_first_run_returns_through_the_steps(browser, spoken):
    faults = []
    with closing(Demo("--set-up")) as slapref:
        page, other = (opened(browser, PHONE, slapref.link, faults) for _ in "12")
        on(other, "Aim the camera")
        press(page, "Doctor")
        on(other, "Doctor")
        page.reload()
        sees(page, "A bug report holds")
        page.go_back()
        on(page, "Aim the camera")
        on(other, "Aim the camera")
        press(page, "Next")
        on(page, "to take a seat")
        press(page, "Home")
        press(other, "Set up a game")
        on(page, "Aim the camera")
        page.evaluate("history.go(-2)")
        on(other, "to take a seat")
    assert not faults


def test_a_refusal_stays_at_its_control_and_loses_no_tap(browser, table, home):
    faults = []
    page = opened(browser, PHONE, table.link, faults)
    press(page, "Seats")
    name, refusal = page.get_by_label("Name", exact=True).last, page.locator(".refusal")
    name.fill("Ana")
    press(page, "Done")
    refusal.wait_for()
    on(page, "to take a seat")
    assert (name.input_value(), name.get_attribute("aria-invalid")) == ("Ana", "true")
    bubble, box = refusal.bounding_box(), name.bounding_box()
    assert 0 < box["y"] - bubble["y"] - bubble["height"] < 50
    look(page, "refusal", faults)
    name.fill("Cyrus")
    press(page, "Done")
    sees(page, "Past matches")
    stored = json.loads((home / "demo" / "settings.json").read_text())
    assert stored["players"][-1]["name"] == "Cyrus"

    page.go_back()
    name.fill("Ben")
    page.get_by_role("button", name="Done").hover()
    page.mouse.down()
    refusal.wait_for()  # with the finger still down
    page.mouse.up()
    assert (table.play(0.1).stage, name.input_value()) == ("seats", "Ben")
    page.go_back()
    sees(page, "Past matches")
    assert not refusal.count()
    assert not faults


def test_back_from_a_game_asks_first(browser, table):
    faults = []
    page = opened(browser, PHONE, table.link, faults)
    press(page, "Play")
    on(page, "The game")
    table.play_until(lambda view: view.match.pile > 1)
    press(page, "Put right")
    press(page, "Count the cards")
    press(page, "More for Cy")
    sees(page, "The pile gets 1 fewer")
    page.reload()
    sees(page, "The pile gets 1 fewer")
    press(page, "The game")
    sees(page, "Paused")
    page.go_back()
    look(page, "leave-the-game", faults)
    press(page, "No, go back")
    assert table.play(0.1).match
    page.go_back()
    press(page, "Yes")
    sees(page, "Past matches")
    assert table.play(0.1).stage == "home"
    assert not faults


def test_a_box_that_falls_silent_is_missed_and_found_again(browser, table):
    page = browser.new_page()
    page.clock.install()
    page.goto(table.link)
    sees(page, "Past matches")
    os.kill(server := table.server, signal.SIGSTOP)  # as with a lost network, no socket is closed
    try:
        page.clock.run_for(9000)
        sees(page, "not answering")
    finally:
        os.kill(server, signal.SIGCONT)
    page.get_by_text("not answering").wait_for(state="detached")
    press(page, "Seats")
    on(page, "to take a seat")
