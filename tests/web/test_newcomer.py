"""A family with an unopened box, in real Chromium: from the first start to a winner."""

from contextlib import closing

import pytest

from browsing import PHONE, Demo, look, opened, press, sees
from slapref.storage import journal

GAMES = {
    "slamwich": (["Double Decker", "Thief", "Muncher", "Slip Slap"], 3),
    "slam": (["Lay out five heaps", "What fits", "Stuck?", "Out? Slam!"], 2),
}


def read_how_to_play(page, game, faults):
    """Turn every page, with the voice reading, and return their titles."""
    titles, more = [], page.get_by_role("button", name="And then")
    press(page, "Read aloud")
    while True:
        titles.append(title := page.locator(".lesson h2").inner_text())
        for picture in page.locator(".lesson img").all():
            picture.evaluate("(picture) => picture.decode()")
        if title in GAMES[game][0][:2]:
            look(page, f"how-{game}-{len(titles)}", faults)
        if more.is_disabled():
            return titles
        more.click()
        page.locator(".lesson h2").filter(has_not_text=title).wait_for()


def be_coached(slapref, page, game, faults):
    """Play to the end, and return the lessons that the page showed on the way."""
    shown = []

    def is_news(view):
        lesson = view.coach.lesson
        return view.match.phase == "over" or (lesson and lesson.name not in shown)

    while (view := slapref.play_until(is_news)).match.phase != "over":
        shown.append(view.coach.lesson.name)
        page.get_by_role("heading", name=view.coach.lesson.title, exact=True).wait_for()
        if len(shown) in (2, 5):
            look(page, f"coach-{game}-{shown[-1]}", faults)
        if view.coach.button == "next":
            press(page, "Next")
        elif view.coach.button == "resume" and len(shown) > 4:  # the first is heard out
            press(page, "Play on")
    return shown, view.match


@pytest.mark.parametrize("game", GAMES)
def test_from_the_first_start_through_a_coached_game(browser, spoken, home, game):
    faults, (titles, players) = [], GAMES[game]
    with closing(Demo("--set-up", "--game", game, "--seed", 3)) as slapref:
        page = opened(browser, PHONE, slapref.link, faults)
        press(page, "Next")
        sees(page, "to take a seat")
        slapref.play_until(lambda view: len(view.paired.set_up.preferences.players) == players)
        sees(page, f"Pad {players}")
        press(page, "Next")
        assert set(titles) <= set(read_how_to_play(page, game, faults))
        press(page, "Next")
        sees(page, "Which cards")
        press(page, "Next")
        page.get_by_label("Length").select_option("180")
        press(page, "Next")
        page.locator(".lesson h2").wait_for()
        slapref.play_until(lambda view: view.practice.wants == "slap")
        look(page, f"practice-{game}", faults)
        slapref.play_until(lambda view: not view.practice.lesson)
        sees(page, "You are ready to play!")
        sees(page, "New to")
        press(page, "Play with a coach")
        sees(page, "The deal")
        shown, match = be_coached(slapref, page, game, faults)
        sees(page, f"{match.players[match.winner].name} wins")
    assert not faults, "\n".join(faults)
    assert set(shown) >= (
        {"layout", "fits", "stuck", "out"}
        if game == "slam"
        else {"double-decker", "slamwich", "thief", "muncher", "slip-slap"}
    )
    assert all(title in spoken() for title in titles)
    assert journal.read_match(home / "demo" / "matches" / "1.sqlite").table["coached"]
