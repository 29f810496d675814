"""A family's first evening, in real Chromium, at the simulated table."""

import json
import re
import zipfile
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np

from brokers import until
from browsing import PHONE, TV, Demo, look, opened, press, sees
from filming import reader
from slapref.simulator import deck
from slapref.storage import journal
from slapref.vision.decks import catalog
from slapref.vision.read.reading import read_picture

NAMES = ["<b>Zoë</b>", "O'Neil; --", "Cy"]


def set_up(view):
    return view.paired.set_up


def take_seats(slapref, page):
    press(page, "Next")
    sees(page, "to take a seat")
    slapref.play_until(lambda view: len(set_up(view).preferences.players) == 3)
    sees(page, "Pad 3")


def to_the_cards(page):
    press(page, "Next")
    sees(page, "Read aloud")
    press(page, "Next")
    sees(page, "Which cards?")


def test_a_view_that_was_on_its_way_does_not_undo_a_change(browser, spoken):
    with closing(Demo("--set-up")) as slapref:
        page, sent = browser.new_page(), []

        def one_behind(socket):
            server, views = socket.connect_to_server(), []
            socket.on_message(lambda command: (sent.append(json.loads(command)), pass_on(command)))
            server.on_message(lambda view: (views.append(view), socket.send(view)))

            def pass_on(command):
                if "Zed" in command:
                    view = json.loads(views[-1])
                    view["paired"]["error"] = [len(sent), f"Behind {command.count('Yan')}"]
                    socket.send(json.dumps(view))  # the error shows when it has been drawn
                else:
                    server.send(command)

        page.route_web_socket("**/live", one_behind)
        page.goto(slapref.link)
        take_seats(slapref, page)
        for seat, name in enumerate(["Zed", "Yan"]):
            page.get_by_label("Name", exact=True).nth(seat).fill(name)
            page.keyboard.press("Tab")
            sees(page, f"Behind {seat}")
        assert [player["name"] for player in sent[-1]["changes"]["players"]][:2] == ["Zed", "Yan"]
        page.close()


def test_the_printed_deck_is_offered_and_a_taught_one_deleted(browser, spoken, home):
    faults, lunch = [], home / "demo" / "decks" / "lunch.zip"
    lunch.parent.mkdir(parents=True)
    ((first, png), *others), counts = catalog.pngs_and_counts(catalog.PRINTED)
    view = replace(first, kind="egg", file="view.png", learnt=True)
    catalog.write(lunch, [(first, png), *others, (view, png)], counts)
    with closing(Demo("--set-up")) as slapref:
        page = opened(browser, PHONE, slapref.link, faults)
        take_seats(slapref, page)
        to_the_cards(page)
        assert page.get_by_role("radio", name="lunch").is_checked()
        press(page, "Delete")
        page.get_by_alt_text("thief-fox").evaluate("(picture) => picture.decode()")
        look(page, "deleting-a-deck", faults)
        press(page, "No, go back")
        press(page, "Remove this view of egg")
        press(page, "Yes")
        page.locator(".learnt").wait_for(state="detached")
        assert "view.png" not in zipfile.ZipFile(lunch).namelist()
        assert lunch.exists()
        press(page, "Delete")
        press(page, "Delete for good")
        page.get_by_role("radio", name="sandwich cards", checked=True).wait_for()
        assert not lunch.exists()
        with page.expect_download() as download:
            press(page, "Print them")
        assert download.value.path().read_bytes().startswith(b"%PDF")
        press(page, "Next")
        sees(page, "Young children")
        assert json.loads((home / "demo" / "settings.json").read_text())["deck"] == catalog.PRINTED
        page.close()
    assert not faults


def aim_and_sit(slapref, page, faults):
    slapref.play(4)
    sees(page, "I can see the card well.")
    frame = page.locator(".marker")
    frame.scroll_into_view_if_needed()
    box = frame.bounding_box()
    page.mouse.move(box["x"] + 0.08 * box["width"], box["y"] + 3)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.92 * box["width"], box["y"] + box["height"] - 3, steps=3)
    page.mouse.up()
    page.locator(".marker rect").wait_for()
    look(page, "camera", faults)
    take_seats(slapref, page)
    for seat, name in enumerate(NAMES):
        page.get_by_label("Name", exact=True).nth(seat).fill(name)
        page.keyboard.press("Tab")
    press(page, "More: Cy")
    page.get_by_label("Say it as").last.fill("Sigh")
    page.keyboard.press("Tab")
    to_the_cards(page)


def kind_of(page, group):
    """What the owner would see it to be."""
    png = page.request.get(page.url.rstrip("#/") + group.locator("img").first.get_attribute("src"))
    card = cv2.imdecode(np.frombuffer(png.body(), np.uint8), cv2.IMREAD_UNCHANGED)
    laid = np.where(card[..., 3:] > 128, card[..., :3], np.uint8((51, 112, 181)))
    return read_picture(cv2.copyMakeBorder(laid, *[40] * 4, 0, value=(51, 112, 181)), reader()).card


def merge(groups, one, other):
    last = groups.nth(groups.count() - 1)
    groups.nth(one).get_by_text("Not right?").click()
    press(groups.nth(one), "Same as another")
    press(groups.nth(other), "Same as this")
    last.wait_for(state="detached")


def teach(slapref, page, faults):
    press(page, "Teach a deck")
    sees(page, "Flip through the deck")
    slapref.play_until(lambda view: sum(group.count for group in set_up(view).draft.groups) >= 50)
    slapref.play(6)  # for the last few
    sees(page, re.compile(r"^5\d cards"))
    look(page, "teach", faults)
    press(page, "That is all of them")
    sees(page, "No Thief is marked yet.")
    groups = page.locator(".group")
    kinds = [kind_of(page, group) for group in groups.all()]
    assert len(set(kinds) - {None}) == 17, kinds
    while twice := [place for place, kind in enumerate(kinds) if kind in kinds[:place]]:
        merge(groups, twice[-1], kinds.index(kinds.pop(twice[-1])))
    for kind, group in zip(kinds, groups.all(), strict=True):
        assert group.get_by_text("Looks like another").count() or not kind.startswith("muncher")
        short = deck.COUNTS[kind] - int(group.locator(".stepper b").inner_text())
        if short:  # as an owner would; test_cards.py holds the counts to the truth
            press(group, "More of these" if short > 0 else "Fewer of these")
        if kind.startswith(("thief", "muncher")):
            group.get_by_label("This is").select_option(re.sub("thief-.*", "thief", kind))
    egg = groups.nth(kinds.index("egg"))
    egg.get_by_text("Not right?").click()
    egg.locator(".thumb").last.click()
    groups.nth(17).wait_for()
    merge(groups, 17, kinds.index("egg"))
    egg.get_by_label("Name").fill("Egg")
    press(egg, "More of these")
    sees(page, "That is 56 cards")
    look(page, "review", faults)
    press(egg, "Fewer of these")
    press(page, "Keep the deck")


def agree_and_practise(slapref, page, faults):
    press(page, "Young children")
    page.get_by_label("Leave out the Munchers").uncheck()
    page.get_by_label(NAMES[0]).select_option("100")
    press(page, "Next")
    sees(page, "Slap your pad, not the cards")
    slapref.play_until(lambda view: not view.practice.lesson)
    sees(page, "You are ready to play!")
    press(page, "Play")
    sees(page, "Deal 18 cards each")


def held(page):
    return [int(count) for count in page.locator(".held b").all_inner_texts()]


def play(slapref, page, tv, faults):
    slapref.play_until(lambda view: view.match.question)
    slapref.play(1)  # a correction would wait behind any slap that is still to be judged
    page.get_by_role("heading", name="Stop!").wait_for()
    press(page, "Pause")
    sees(tv, "I could not read a card")
    assert not tv.get_by_role("button").count()
    before, pile = held(page), int(page.locator(".pile p").inner_text().split()[0])
    press(page, NAMES[1])
    sees(page, f"{pile} cards to {NAMES[1]}")
    assert held(page) == [before[0], before[1] + pile, before[2]]
    press(page, "Play on")
    page.get_by_role("button", name="Pause", disabled=False).wait_for()
    slapref.play_until(lambda view: "First by" in view.match.banner.why)
    slapref.play(0.4)  # for the photo finish's last frames
    tv.get_by_text(re.compile("First by")).wait_for()
    press(page, "Put right")
    press(page, "Count the cards")
    press(page, "More for Cy")
    sees(page, "56 cards, of 55")
    press(page, f"Fewer for {NAMES[1]}")
    counted = [int(count) for count in page.locator(".stepper b").all_inner_texts()]
    press(page, "That is right")
    page.reload()
    sees(page, "Paused")
    assert held(page) == held(tv) == counted
    assert tv.locator(".player .name b").all_inner_texts() == NAMES
    press(page, "Put right")
    press(page, "End the game now")
    press(page, "Yes")


def look_back(page, home, faults):
    sees(page, "Rematch")
    press(page, "How it went")
    sees(page, "Races won")
    calls = page.request.get(f"{page.url.partition('#')[0]}api/matches/1").json()["calls"]
    close = next(call for call in calls if call["call"] == "pile" and call.get("margin_ms"))
    until(journal.clip_path(home / "demo" / "matches" / "1.sqlite", close["t"]).exists)
    page.locator(f'.calls a[href$="/{close["t"]}"]').first.click()
    frame = page.get_by_alt_text(re.compile("The pile, .* before the call"))
    frame.wait_for()
    page.wait_for_function("(picture) => picture.naturalWidth > 0", arg=frame.element_handle())
    assert page.locator(".matched").count()
    assert "ms later" in page.locator(".chart").get_attribute("aria-label")
    look(page, "photo-finish", faults)
    press(page, "Frame after")
    sees(page, "after the call")
    press(page, "The game")


def test_from_the_first_start_to_a_rematch(browser, spoken, home, tmp_path):
    faults = []
    with closing(Demo("--set-up", "--seed", 3)) as slapref:
        tv = opened(browser, TV, f"{slapref.address}/watch", faults)
        page = opened(browser, PHONE, slapref.address, faults)
        page.get_by_label("PIN").fill("12345")
        page.keyboard.press("Enter")
        sees(page, "not the PIN")
        look(page, "pair", faults)
        page.get_by_label("PIN").fill(slapref.pin)
        page.keyboard.press("Enter")
        for part in (aim_and_sit, teach, agree_and_practise):
            part(slapref, page, faults)
        play(slapref, page, tv, faults)
        look_back(page, home, faults)

        press(page, "Rematch")
        sees(tv, f"{NAMES[1]}, slap your pad to start.")
        slapref.play_until(lambda view: view.match.phase == "play")
        sees(tv, "flip a card")
        press(page, "Put right")
        press(page, "Leave the game")
        press(page, "Yes")
        sees(page, "Past matches")
        press(page, "Add a phone or a TV")
        sees(page, slapref.pin)
        press(page, "Back")
        press(page, "Past matches")
        press(page, "Delete")
        press(page, "Delete for good")
        page.locator(".entry").nth(1).wait_for(state="detached")
        press(page, "Back")
        press(page, "Cards")
        with page.expect_download() as download:
            press(page, "Export")
        download.value.save_as(tmp_path / "Gran's (1).zip")
        page.get_by_label("Or import one").set_input_files(tmp_path / "Gran's (1).zip")
        sees(page, "gran's 1")

    assert not faults, "\n".join(faults)
    assert all(name in spoken() for name in (*NAMES[:2], "Sigh"))
    assert "Cy" not in spoken()
    assert [path.name for path in (home / "demo" / "matches").glob("*.sqlite")] == ["1.sqlite"]
    remembered = json.loads((home / "demo" / "settings.json").read_text())
    assert [player["head_start_ms"] for player in remembered["players"]] == [100, 0, 0]
    assert "slap_in=on" in remembered["rules"]
