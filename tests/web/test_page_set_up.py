"""Seats, rules and mending a deck, in real Chromium, with a host that the test works."""

from contextlib import closing

import pytest

from brokers import until
from browsing import PHONE, look, opened, press, sees
from evening import Evening, player
from slapref.vision.decks import catalog, draft_files
from slapref.vision.messages import Learnt
from slapref.web.page import Page

NAMES = [f"{first} Wolfeschlegelsteinhausen-Bergerdorff" for first in ("Ana", "Ben", "Cyd")]
NAMES += ["Dee Maximiliana Josephine Featherstonhay", "Eli", "Player 6"]
SIX = [player(name, pad, head_start_ms=50 * pad) for pad, name in enumerate(NAMES[:5])]
SIX += [player(NAMES[5], 5)]


class Table(Evening):
    @property
    def chosen(self):
        return self.view.paired.set_up.preferences

    def hears(self):
        """Obey what the page has sent, and show it the result."""
        commands = []
        until(lambda: commands.extend(self.server.commands()) or commands)
        self.host.tick(commands)
        self.server.show(self.wait(0.1).view)
        return self


@pytest.fixture
def table(browser, tmp_path):
    catalog.write(catalog.deck_path("lunch"), *catalog.pngs_and_counts(catalog.PRINTED))
    table, table.faults = Table(tmp_path, players=SIX), []
    with closing(table.host), closing(Page(0, tmp_path)) as table.server:
        table.server.show(table.view)
        address = f"http://localhost:{table.server.port}/#{table.server.key}"
        table.page = opened(browser, PHONE, address, table.faults, has_touch=True)
        sees(table.page, "Past matches")
        yield table
    assert not table.faults, "\n".join(table.faults)


def at(table, stage):
    table.server.show(table.do("go", stage=stage).view)
    return table.page


def drag(page, handle, target):
    """Drag with a finger."""
    handle.evaluate("(it) => it.scrollIntoView({ block: 'center' })")
    boxes = [handle.bounding_box(), target.bounding_box()]
    start, end = ([{"x": b["x"] + b["width"] / 2, "y": b["y"] + b["height"] / 2}] for b in boxes)
    session = page.context.new_cdp_session(page)
    for kind, points in (("touchStart", start), ("touchMove", end), ("touchEnd", [])):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def test_players_change_places_and_pads_and_keep_what_is_theirs(table):
    page = at(table, "seats")
    seats = page.locator(".sitter")
    drag(page, seats.nth(2).locator(".grip"), seats.nth(1))
    assert table.hears().chosen.players == (SIX[0], SIX[2], SIX[1], *SIX[3:])
    press(page, f"More: {NAMES[1]}")
    press(page, f"Earlier: {NAMES[1]}")
    assert table.hears().chosen.players == tuple(SIX)
    drag(page, seats.nth(4).locator(".pad-handle"), seats.nth(5))
    assert table.hears().chosen.players[4:] == (player("Eli", 5, "", 200), player("Player 6", 4))
    page.get_by_label("Slaps on").select_option("7")
    assert table.hears().chosen.players[1] == player(NAMES[1], 7, "", 50)
    look(page, "six-seats", table.faults)
    press(page, f"Leave: {NAMES[1]}")
    press(page, "Yes, leave")
    assert len(table.hears().chosen.players) == 5
    page.get_by_label("Name").nth(3).fill("Player 2")
    page.keyboard.press("Tab")
    assert table.hears().hit(1).chosen.players[-1] == player("Player 3", 1)


def test_a_pattern_is_picked_from_pictures_and_kept_for_its_game(table):
    page = at(table, "rules")
    press(page, "Add a slap of our own")
    for name in ("cheese", "any card", "tomato"):
        press(page, name)
    look(page, "own-pattern", table.faults)
    press(page, "Slap on this")
    assert table.hears().chosen.rules == ("slap_on=tomato/any/cheese",)
    page.locator(".own").wait_for()
    look(page, "six-rules", table.faults)
    page.get_by_role("combobox", name="Game").select_option("slam")
    table.hears()
    sees(page, "Slam is for 2 to 4 players, and 6 are seated.")
    assert not page.get_by_text("Three play with one deck").count()
    page.get_by_role("combobox", name="Game").select_option("slamwich")
    table.hears()
    press(page, "Remove tomato on any on cheese")
    assert table.hears().chosen.rules == ()


def test_a_deck_is_mended_over_a_reload_and_started_again_only_after_asking(table, tmp_path):
    page = at(table, "deck")
    press(page, "Mend lunch")
    folder = tmp_path / table.hears().view.paired.set_up.draft.folder
    card, (entry, png) = draft_files.count(folder), draft_files.read(folder, 0)
    draft_files.write(folder, card, png, entry.outline)
    table.camera.news.append(Learnt(folder, card, [], [0]))
    table.server.show(table.wait(0.1).view)
    first, *_, new = table.view.paired.set_up.draft.groups
    groups = page.locator(".group")
    groups.last.locator(".alike").get_by_text(first.kind).wait_for()
    look(page, "mending", table.faults)
    page.go_back()
    table.hears()
    page.reload()
    press(page, "Teach a deck")
    sees(page, "Give up your changes to lunch?")
    press(page, "No, go back")
    look(page, "half-mended", table.faults)
    press(page, "Go on mending")
    table.hears()
    press(page, "Keep the deck")
    assert table.hears().view.stage == "deck"
    assert catalog.kinds_and_counts("lunch")[1][new.kind] == 1
