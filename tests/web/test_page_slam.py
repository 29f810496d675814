"""A round of Slam, in real Chromium, at the simulated table."""

import re
from contextlib import closing

from browsing import PHONE, TV, Demo, look, opened, press, sees


def held(page):
    return [int(count) for count in page.locator(".held b").all_inner_texts()]


def test_a_round_of_slam(browser, spoken):
    faults = []
    with closing(Demo("--game", "slam", "--seed", 2)) as slapref:
        page = opened(browser, PHONE, slapref.link, faults)
        sees(page, "Deal 26 cards each")
        assert page.get_by_role("img", name="Piles of 1, 2, 3, 4, 5").count() == 2
        sees(page, "Stock: 11 cards")
        slapref.play_until(lambda view: sum(bool(p.cards) for p in view.match.screen.piles) == 2)
        page.locator(".centre .card").nth(1).wait_for()
        slapref.play_until(lambda view: view.match.screen.guides)
        slapref.play(0.4)  # for the photo finish's last frames
        page.get_by_role("heading", name=re.compile("Round 2|Check!")).wait_for()
        page.locator(".guides").wait_for()
        press(page, "Pause")
        sees(page, re.compile("Paused|Check!"))
        hands = held(page)
        assert sum(hands) == 52
        assert hands != [26, 26]
        for cards in hands:
            sees(page, f"Stock: {cards - 15} card" if cards > 15 else "No stock")
        look(page, "slam-lay-out", faults)

        summary = page.request.get(f"{slapref.address}/api/matches/1").json()
        first, second = (
            call | {"player": summary["match"]["names"][call["seats"][0]]}
            for call in summary["calls"]
            if call["call"] == "pile"
        )
        assert first["cards"] <= second["cards"]
        press(page, "Put right")
        look(page, "slam-put-right", faults)
        press(page, second["player"])
        page.wait_for_function(
            "(was) => document.querySelector('.held b')?.textContent == was",
            arg=hands[0]
            + (second["cards"] - first["cards"]) * (1 if first["player"] == "Ana" else -1),
        )
        page.goto(f"{slapref.address}/#/matches/1/{first['t']}")
        sees(page, "Slam!")
        assert f"{first['player']}: first" in page.locator(".chart").get_attribute("aria-label")
        page.get_by_alt_text(re.compile("before the call")).wait_for()
        page.set_viewport_size(TV)
        look(page, "slam-photo-finish", faults)
    assert not faults, "\n".join(faults)
    assert "One, two, three!" in spoken()
    assert "is out" not in spoken()
