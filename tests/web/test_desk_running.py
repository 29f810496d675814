"""Planning and running an event from the desk's page, in real Chromium."""

from contextlib import closing

from browsing import PHONE, look, opened, press, sees
from desks import RunningDesk

JUNIORS, SENIORS = ["Ana", "Ben", "Cy", "Di", "Ed", "Flo"], ["Gus", "Hal", "Ivy", "Jo", "Kit"]


def plan(page, desk, faults):
    press(page, "Plan")
    page.get_by_label("Rounds", exact=False).first.select_option("1")
    page.get_by_label("Then a knockout").select_option("2")
    page.get_by_text("Rounds and knockout for each division").click()
    page.get_by_label("Seniors: knockout").select_option("0")
    press(page, "Young children")
    page.get_by_label("A Slip Slap does not change the turn").check()
    sees(page, "6 players, 1 Swiss round, then 1 knockout round")
    sees(page, "Round 1 needs 5 tables and has 3")
    page.get_by_label("Leave out the Munchers").and_(page.locator(":checked")).wait_for()
    look(page, "running-plan", faults)
    assert {"munchers=off", "slip_turn=keep"} <= set(desk.get("event")["plan"]["rules"])
    press(page, "Play")
    look(page, "running-start", faults)
    press(page, "Start the event")
    sees(page, "1 player did not check in")
    press(page, "Start")
    sees(page, "Waiting for a table")


def mend_round_one(page, desk, faults):
    press(page, "Rounds")
    page.get_by_text("Change pairings that have not begun").click()
    page.get_by_label("One player").select_option("Di")
    page.get_by_label("The other player").select_option("Ed")
    press(page, "Swap the players")
    page.get_by_role("link", name="Match 1").get_by_text("Ed", exact=True).wait_for()
    look(page, "running-rounds", faults)
    press(page, "Undo: Di and Ed were swapped")
    page.get_by_role("link", name="Match 1").get_by_text("Di", exact=True).click()
    page.get_by_label("Move to table").fill("88")
    press(page, "Move")
    sees(page, "knows of no such table")
    assert desk.get("event")["matches"][0]["table"] == 1
    press(page, "Move it anyway")
    sees(page, "at table 88")
    press(page, "Somebody did not come")
    page.get_by_label("Di", exact=True).check()
    look(page, "running-absent", faults)
    press(page, "Mark as absent")
    sees(page, "Walkover for Ana")


def test_divisions_a_swap_an_absence_and_a_tie_at_the_cut(browser):
    faults = []
    with closing(RunningDesk()) as desk:
        desk.do("add_names", names=JUNIORS, division="Juniors")
        desk.do("add_names", names=SENIORS, division="Seniors")
        desk.do("check_in", names=JUNIORS + SENIORS[:-1])
        desk.do("set_tables", paper=[1, 2, 3])
        page = opened(browser, PHONE, desk.link, faults)
        plan(page, desk, faults)
        mend_round_one(page, desk, faults)
        for match in range(2, 6):
            desk.do("decide", match=match, places=[1, 2], reason="From the slip")
        desk.do("decide", match=1, places=[1, 2], reason="Di came after all")
        press(page, "Play")
        sees(page, "Choose 2 to go through")
        look(page, "running-tie", faults)
        press(page, "Draw lots")
        sees(page, "Juniors, Final")
        press(page, "New event")
        sees(page, "It is not over")
        press(page, "Begin a new event")
        sees(page, "not started")
        page.context.close()
    assert faults == []
