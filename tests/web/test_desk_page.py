"""A small knockout, run from a phone in real Chromium. Its one box only sends messages."""

import re
import time
from contextlib import closing

from browsing import PHONE, Running, look, opened, press, sees
from hall import digest_of
from slapref.link import ticket
from slapref.link.transport import TableLink
from slapref.protocol.messages import Challenge, News, Result, Score

ROSTER = "Spring Cup;;\n\nName;Club;Rating\n<b>Zoë</b>;Kings;1900\nBen Ode;Rooks;1500\nCy;;1400\n"


def orders_when(link, news, wanted):
    for _ in range(1200):
        if (orders := link.exchange(news)) and wanted(orders):
            return orders
        time.sleep(0.05)
    raise AssertionError(f"the desk's last orders were {orders}")


def fill(page, label, text):
    page.get_by_label(label).fill(text)
    page.keyboard.press("Tab")


def enter(page, places, reason):
    for seat, place in enumerate(places):
        page.locator("select[name=place]").nth(seat).select_option(str(place))
    page.get_by_label("Reason").fill(reason)


def set_up(page, faults):
    file = {"name": "cup.csv", "mimeType": "text/csv", "buffer": ROSTER.encode()}
    page.get_by_label("A CSV or xlsx file").set_input_files(file)
    press(page, "Import 3 players")
    fill(page, "Names, one on each line", "Dee\n")
    press(page, "Add")
    sees(page, "4 players")
    look(page, "desk-players", faults)
    press(page, "Next: the plan")
    fill(page, "Points by place", "0 1")
    sees(page, "points do not fit")
    fill(page, "Name of the event", "Spring Cup")
    page.get_by_label("System").select_option("knockout")
    fill(page, "Minutes on the clock", "5")
    sees(page, "sudden death")
    look(page, "desk-plan", faults)
    press(page, "Next: the tables")
    press(page, "This box is table 1")
    fill(page, "Their numbers", "2")
    sees(page, "This box is a table.")


def test_a_knockout_with_one_box_and_one_slip(browser):
    faults, news = [], News(address="http://localhost:8420")
    with closing(Running("desk")) as desk:
        page = opened(browser, PHONE, desk.address, faults)
        fill(page, "PIN", desk.pin)
        look(page, "desk-pair", faults)
        press(page, "Pair")
        set_up(page, faults)
        with closing(TableLink(ticket.read(ticket.path()))) as box:
            pin = orders_when(box, news, bool).steward_pin
            press(page, "Show PINs and codes")
            sees(page, pin)
            look(page, "desk-tables", faults)
            press(page, "Next: the hall")
            press(page, "Next: play")
            press(page, "Start the event")
            (game,) = orders_when(box, news, lambda orders: orders.games).games
            assert game.players == ("<b>Zoë</b>", "Dee")
            assert "limit_s=300" in game.rules

            slaps = ("<b>Zoë</b>, first", "Dee, 4.1 ms later")
            challenge = Challenge(
                id="c", game=game.id, match=game.match, player="Dee", call="Zoë's pile", slaps=slaps
            )
            score = Score(game=game.id, phase="paused", hands=(31, 17), left_s=125)
            box.exchange(
                news := news.model_copy(update={"score": score, "challenges": (challenge,)})
            )
            sees(page, "Paused 2:05")
            page.get_by_label("Reason").fill("Clear in frame 3")
            page.keyboard.press("Enter")  # which must not choose a verdict
            look(page, "desk-play", faults)
            press(page, "Reject")
            (ruling,) = orders_when(box, news, lambda orders: orders.rulings).rulings
            assert (ruling.upheld, ruling.reason) == (False, "Clear in frame 3")
            result = Result(game=game.id, places=(1, 2), hands=(55, 0), digest=digest_of(game.id))
            orders_when(box, News(results=(result,)), lambda orders: orders.stored)

            press(page, "Slips to print")
            sees(page, "Table 2 · Match 2")
            look(page, "desk-slips", faults)
            press(page, "Enter slips")
            look(page, "desk-slip-grid", faults)
            page.goto(f"{desk.address}/#/match/2")
            enter(page, (2, 1), "From the slip")
            look(page, "desk-match", faults)
            press(page, "Save the result")
            (final,) = orders_when(box, News(), lambda orders: orders.games).games
            assert final.players == ("<b>Zoë</b>", "Cy")
            last = Result(game=final.id, places=(1, 2), hands=(), digest="")
            orders_when(box, News(results=(last,)), lambda orders: final.id in orders.stored)

        sees(page, "Finished")
        press(page, "Overrule")
        enter(page, (1, 2), "The slip was misread")
        press(page, "Save the result")
        sees(page, "changes who plays in match 3")
        page.get_by_label("Play later matches again").check()
        press(page, "Save the result")
        sees(page, "By hand: The slip was misread")
        press(page, "Rounds")
        page.get_by_role("link", name="Match 3").get_by_text("Ben Ode").wait_for()
        look(page, "desk-rounds", faults)
        press(page, "Records")
        fill(page, "Its digest", result.digest[:12])
        press(page, "Find")
        sees(page, "Dee 2nd. Counted.")
        look(page, "desk-records", faults)
        press(page, "Standings")
        with page.expect_download() as download:
            press(page, "Results as CSV")
        assert result.digest in download.value.path().read_text()
        look(page, "desk-standings", faults)
        press(page, "Players")
        press(page, "Change Ben Ode")
        press(page, "Withdraw")
        page.locator(".question").get_by_role("button", name="Withdraw").click()
        press(page, "Play")
        sees(page, "Champion: <b>Zoë</b>")
        press(page, "New event")
        press(page, "Begin a new event")
        sees(page, "No players yet.")
        press(page, "Records")
        page.get_by_role("link", name=re.compile("^Spring Cup")).click()
        sees(page, "Ben Ode withdrew")
        page.context.close()
    assert not faults, "\n".join(faults)
