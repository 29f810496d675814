"""The projector, a phone and what is printed, in real Chromium."""

import os
import re
from contextlib import closing
from itertools import product

import pytest

from browsing import PHONE, TV, look, opened, press, sees
from desks import RunningDesk
from hall import Hall
from slapref.protocol.desk_setup import Player
from slapref.rules.settings import YOUNG_CHILDREN

ALIKE = ["Alexandra Montgomery", "Alexandra Montague"]
FIRST = "Ana Ben Christopher Dee Émile Fay Gus Hana Ivy Maximiliana-Josephine Zoë"
LAST = "Alder Birch Cole Díaz Eng Featherstonehaugh Gray Hill Ito Jones Khan Li Moss Novak"
LAST += " Okafor Papadopoulos Quinn Rossi"
PEOPLE = [*ALIKE, *map(" ".join, product(FIRST.split(), LAST.split()))]
MARKUP = "<b>Al</b>"
ON_ONE_SCREEN = """document.documentElement.scrollHeight <= innerHeight &&
  [...document.querySelectorAll(".name, .scrolls")]
    .every((it) => it.scrollWidth <= it.clientWidth)"""


def hall_of(names, divisions=("",), **plan):
    hall = Hall([], start=False, name="Spring Cup", **plan)
    listed = enumerate(names)
    hall.desk.add_players([Player(it, division=divisions[n % len(divisions)]) for n, it in listed])
    hall.desk.start()
    return hall


def projected(page, board, faults):
    """Turn through a board, each page of which must fit on the screen, and return its text."""
    page.evaluate("(board) => { location.hash = `/${board}` }", board.lower())
    tab = page.locator("[aria-current]")
    tab.get_by_text(board).wait_for()
    pages = int(tab.inner_text().partition("/")[2] or 1)
    text = ""
    for number in range(1, pages + 1):
        tab.get_by_text(f"{board} {number}/" if pages > 1 else board).wait_for()
        if folder := os.environ.get("SLAPREF_SHOTS"):
            page.screenshot(path=f"{folder}/projector-{board}-{number}-of-{pages}.png")
        if not page.evaluate(ON_ONE_SCREEN):
            faults.append(f"{board} {number} does not fit")
        text += page.inner_text("main")
        page.keyboard.press("ArrowRight")
    return text


def printed(page, name):
    """Print to A4, and return the number of pages."""
    folder = os.environ.get("SLAPREF_SHOTS")
    pdf = page.pdf(format="A4", path=folder and f"{folder}/{name}.pdf")
    return len(re.findall(rb"/Type /Page\b", pdf))


def test_200_players_find_their_tables_on_the_projector_a_phone_and_paper(browser):
    hall, faults = hall_of(PEOPLE, boxes=0, rules=("limit_s=600", *YOUNG_CHILDREN)), []
    hall.desk.set_tables(paper=range(1, 97))
    with closing(RunningDesk()) as desk:
        tv = opened(browser, TV, f"{desk.address}/watch", faults)
        phone = opened(browser, PHONE, f"{desk.address}/watch", faults)
        arbiter = opened(browser, TV, desk.link, faults)
        press(arbiter, "Hall")
        press(arbiter, "Start the clock")
        tv.get_by_role("timer").wait_for()
        press(arbiter, "Pause the clock")
        sees(tv, "paused")
        look(arbiter, "desk-hall", faults)
        for board in ("Tables", "Scores", "Matches", "Standings"):
            text = projected(tv, board, faults)
            assert all(name in text for name in (PEOPLE if board != "Scores" else ALIKE))

        phone.get_by_label("Your name").fill("alexandra montague")
        assert phone.locator(".finder li").inner_text().split("\n")[::2] == [ALIKE[1], "Table 2"]
        arbiter.get_by_label("Show first names and initials only").check()
        sees(phone, "Alexandra Monta.")
        look(phone, "desk-finder", faults)

        press(arbiter, "Who sits where")
        sees(arbiter, ALIKE[1])
        assert printed(arbiter, "seating") <= 6
        arbiter.goto(f"{desk.address}/#/slips")
        sees(arbiter, "Leave out the Munchers. Deal")
        sees(arbiter, "A player who is out may slap back in.")
        assert printed(arbiter, "slips") == 96 / 3
        slips = re.findall(r"Match \d+", arbiter.inner_text("main"))
        press(arbiter, "Enter slips")
        arbiter.locator(".places input").first.click()
        assert re.findall(r"Match \d+", arbiter.inner_text("main")) == slips
        arbiter.keyboard.type("2110001\n")
        sees(arbiter, "match 4 needs a place for each player")
        arbiter.keyboard.type("1\n")
        sees(arbiter, "Undo: Slips entered for match 1, 2, 3, 4")
        first, second, third, fourth = desk.get("event")["matches"][:4]
        assert (first["places"], fourth["places"]) == ([2, 1], [1, 1])
        assert (second["walkover"], len(second["gone"]), len(third["gone"])) == (True, 1, 2)
        for page in (tv, phone, arbiter):
            page.context.close()
    assert faults == []


@pytest.mark.parametrize("seats", [2, 4])
def test_the_end_of_a_day_has_brackets_podiums_and_certificates(browser, seats):
    plan = {"system": "round-robin", "groups": 2, "cut": 16, "third_place": seats == 2}
    names = [MARKUP, *ALIKE, *PEOPLE[164:197]]
    hall, faults = hall_of(names, ("Under 8", "Under 10"), boxes=8, seats=seats, **plan), []
    hall.play_out()
    assert hall.desk.event.over
    with closing(RunningDesk()) as desk:
        tv = opened(browser, TV, f"{desk.address}/watch", faults)
        assert MARKUP in projected(tv, "Podium", faults)
        assert "Knockout round 1" in projected(tv, "Bracket", faults)
        assert "Under 10" in projected(tv, "Standings", faults)
        tv.goto(f"{desk.address}/watch#/podium")
        look(tv, "desk-podium", faults)
        tv.goto(desk.link)
        press(tv, "Standings")
        sees(tv, f"Under 8 · Champion: {MARKUP}")
        assert printed(tv, f"standings-{seats}") <= 3
        press(tv, "Certificates")
        tv.get_by_role("heading", name=MARKUP).wait_for()
        look(tv, "desk-certificates", faults)
        assert printed(tv, "certificates") == 6
        tv.context.close()
    assert faults == []
