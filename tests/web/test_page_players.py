"""The players' pages and past matches in Chromium, with six players who have long names."""

import json
from contextlib import closing

from browsing import PHONE, TV, Running, look, opened, press, sees
from past_matches import store
from slapref.core.clock import MS
from slapref.storage import history, journal

NAMES = [
    "Maximiliana Wilhelmina Featherstonehaugh",
    "Bartholomew Alexander Montgomery-Smythes",
    "Anastasia Evangeline Christodoulopoulous",
    "<b>Cy</b> / 100% #1?",
    "Siobhan",
    "Di",
]
TIMES = dict(zip(NAMES, (400, 820, 500, 520, 540, 560), strict=True))


def seat(home, names):
    players = [{"name": name, "pad": pad} for pad, name in enumerate(names)]
    settings = {"format": 1, "set_up": True, "players": players}
    (home / "settings.json").write_text(json.dumps(settings))


def seated(home):
    return {it["name"]: it for it in json.loads((home / "settings.json").read_text())["players"]}


def test_players_come_back_and_can_be_renamed_merged_and_deleted(browser, spoken, home):
    for week in range(history.LISTED):
        times = {"Dee": 700 - week, NAMES[0]: 450}
        store(times, races=1, started=f"2025-{week // 5 + 1:02}-10T18:00:00+00:00")
    store(TIMES, coached=True)
    for _ in range(3):
        store(TIMES)
    seat(home, NAMES)
    faults = []
    with closing(Running("play", "--camera", "none", "--pads", "tablet")) as slapref:
        page = opened(browser, PHONE, slapref.link, faults)
        sees(page, "won 3 of 3")
        sees(page, "usually slaps in 820 ms")
        look(page, "home-tonight", faults)
        page.get_by_role("button", name="a 400 ms head start").click()
        page.get_by_text("A closer game?").wait_for(state="detached")

        press(page, "Players' pages")
        sees(page, "53 games, 53 wins")
        look(page, "players", faults)
        page.get_by_role("link", name=NAMES[0]).click()
        sees(page, "Most wins in a row")
        look(page, "player", faults)
        page.get_by_role("link", name=NAMES[3]).click()
        page.reload()
        sees(page, "520 ms")
        press(page, "Rename, merge or delete")
        page.get_by_label("Mend the name to").fill("di")
        press(page, "Rename")
        sees(page, "If they are one person")
        page.get_by_label("Mend the name to").fill("Cy")
        look(page, "player-change", faults)
        press(page, "Rename")
        page.get_by_role("link", name="Di Won").click()
        page.get_by_role("heading", name="Di").wait_for()
        press(page, "Rename, merge or delete")
        page.get_by_label("same person").select_option("Dee")
        press(page, "Merge")
        press(page, "Merge for good")
        sees(page, "A dot for each week")
        assert page.locator(".totals b").all_inner_texts() == ["53", "0", "0"]
        look(page, "player-weeks", faults)
        page.get_by_role("link", name="Siobhan").click()
        page.get_by_role("heading", name="Siobhan").wait_for()
        press(page, "Rename, merge or delete")
        press(page, "Delete this player")
        press(page, "Delete for good")
        sees(page, "Everyone who has played")
        page.locator(".people a").first.wait_for()
        assert page.locator(".people b").all_inner_texts() == [*NAMES[:3], "Cy", "Dee"]

        press(page, "Home")
        press(page, "Past matches")
        sees(page, "Coached")
        look(page, "history-long", faults)
        page.locator(".entry > a").first.click()
        sees(page, "Races won")
        look(page, "summary-long", faults)
        page.go_back()
        press(page, "Older")
        page.locator('a[href="#/matches/1"]').click()
        sees(page, "Races won")
        page.go_back()
        page.reload()
        page.locator('a[href="#/matches/1"]').wait_for()
    assert list(seated(home)) == [*NAMES[:3], "Cy", "Player 5", "Dee"]
    assert seated(home)[NAMES[1]]["head_start_ms"] == 400
    assert not faults


def test_a_name_is_picked_and_a_head_start_is_taken_for_the_rematch(browser, spoken, home):
    for _ in range(3):
        store(TIMES, header=["head_start 0 0 0 0 0 50"], spoken=[*NAMES[:5], "Dye"])
    seat(home, [*NAMES[:5], "Player 6"])
    faults = []
    with closing(Running("play", "--camera", "57", "--pads", "keyboard")) as slapref:
        page = opened(browser, PHONE, slapref.link, faults)
        tv = opened(browser, TV, f"{slapref.address}/watch", faults)
        press(page, "Seats")
        page.get_by_label("Played before?").select_option("Di")
        press(page, "Done")
        press(page, "Play")
        press(page, "Start")
        press(page, "Put right")
        press(page, "End the game now")
        press(page, "Yes")
        sees(tv, "Played game number 4")
        sees(page, "a 400 ms head start")
        look(page, "proud", faults)
        press(page, "Give Bartholomew a 400 ms head start")
        sees(page, "Bartholomew 400 ms")
        press(page, "Rematch")
        sees(tv, "to start")
        deal = journal.read_match(journal.find_match("last")).deal
    assert deal.head_starts[deal.players.index(NAMES[1])] == 400 * MS
    assert seated(home)["Di"] == {"name": "Di", "pad": 5, "say_as": "Dye", "head_start_ms": 50}
    assert not faults
