"""The desk's Players tab in real Chromium, and the routes for rosters and event files."""

from contextlib import closing

from browsing import PHONE, look, opened, press, sees
from desks import RunningDesk

TICKETS = """Spring Cup,,,,

Buyer name,Attendee name,Age group,Year,Consent
Pat Alder,Ana Alder,U8,3,yes
Sam Birch,<b>Ben</b>,U8,3,no
Jo Alder,Ana Alder,U11,6,yes
Al Ray,Zoë Ray,U11,5,
Bo Oak,Alexandra Montgomery-Featherstonehaugh,U8,2,yes
Total,5,,,
"""


def test_a_roster_is_previewed_mended_and_checked_in(browser):
    faults = []
    with closing(RunningDesk()) as desk:
        page = opened(browser, PHONE, desk.link, faults)
        file = {"name": "cup.csv", "mimeType": "text/csv", "buffer": TICKETS.encode()}
        page.get_by_label("A CSV or xlsx file").set_input_files(file)
        sees(page, "Which column holds the players' names?")
        look(page, "desk-roster-question", faults)
        page.get_by_label("C: Age group").select_option("division")
        sees(page, "U8, no consent to publish")
        press(page, "Attendee name: Ana Alder, <b>Ben</b>")
        sees(page, "Ana Alder is also on row 4")
        page.get_by_label("D: Year").select_option("keep")
        sees(page, "Year: 3")
        look(page, "desk-roster-preview", faults)
        page.get_by_label("Name on row 6").fill("Ana Alder (6)")
        press(page, "Take row 6")
        press(page, "Import 5 players")
        press(page, "Check in everyone")
        sees(page, "5 of 5 here")
        for name in ("Zoë Ray", "<b>Ben</b>"):
            page.get_by_label(f"{name} is here").uncheck()
        sees(page, "3 of 5 here")
        page.get_by_label("Find a player").fill("zoe")
        page.keyboard.press("Enter")
        sees(page, "U11: 2 of 2 here")
        press(page, "Change Zoë Ray")
        look(page, "desk-check-in", faults)
        page.get_by_label("Name", exact=True).fill("Zoë Rae")
        page.get_by_label("Consent to publish").select_option("yes")
        press(page, "Save")
        sees(page, "Zoë Rae")

        desk.do("set_plan", plan={"rounds": 3})
        desk.do("start")
        press(page, "Players")
        press(page, "Enter late <b>Ben</b>")
        sees(page, "5 of 5 here")
        press(page, "Change Ana Alder")
        press(page, "Miss round 2")
        sees(page, "misses round 2")
        look(page, "desk-players-late", faults)
        players = {player["name"]: player for player in desk.get("event")["players"]}
        assert players["Zoë Rae"]["consent"] is True
        assert players["Ana Alder (6)"]["columns"] == [["Year", "6"]]
        assert "Year" not in desk.web.get("/event").text
    assert not faults


def test_choices_made_before_a_slow_preview_comes_all_count(browser):
    faults, held = [], []
    roster = "Name,Year,School\nAna,3,Oak\nBen,4,Elm\nCy,5,Oak\nDee,6,Elm\n"
    with closing(RunningDesk()) as desk:
        page = opened(browser, PHONE, desk.link, faults)
        file = {"name": "cup.csv", "mimeType": "text/csv", "buffer": roster.encode()}
        page.get_by_label("A CSV or xlsx file").set_input_files(file)
        sees(page, "Import 4 players")
        page.route("**/api/roster/preview?*", lambda route: held.append(route), times=1)
        press(page, "Leave out row 2")
        press(page, "Leave out row 3")
        page.get_by_label("B: Year").select_option("keep")
        page.get_by_label("C: School").select_option("keep")
        press(page, "Import 4 players")
        held.pop().continue_()
        sees(page, "Check in everyone")
        assert {player["name"]: player["columns"] for player in desk.get("event")["players"]} == {
            "Cy": [["Year", "5"], ["School", "Oak"]],
            "Dee": [["Year", "6"], ["School", "Elm"]],
        }
    assert not faults


def test_the_routes_take_choices_and_move_a_whole_event(tmp_path):
    (path := tmp_path / "cup.csv").write_text(TICKETS, "utf-8")
    choices = ["name=B", "skip=6"]
    flags = [part for choice in choices for part in ("--choose", choice)]
    with closing(RunningDesk("--roster", path, *flags)) as desk:
        assert "Row 9 (Total, 5) was left out" in "".join(desk.err)
        refusal = desk.web.post("/api/roster", content=TICKETS)
        assert (refusal.status_code, "choose=name=B" in refusal.text) == (400, True)
        answer = desk.web.post("/api/roster", content=TICKETS, params={"choose": choices})
        assert answer.json()["players"] == 4
        desk.do("start")
        event, file = desk.get("event"), desk.web.get("/api/export").content
        desk.web.post(f"/api/delete?event={event['id']}").raise_for_status()
        assert desk.get("stored") == []
        assert "no event file" in desk.web.post("/api/import", content=TICKETS).text
        desk.web.post("/api/import", content=file).raise_for_status()
        assert desk.get("event") == event
