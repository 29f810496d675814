"""Every screen, with a full table of the longest names: it fits, keeps its place, and leads on."""

import re
from contextlib import closing
from typing import get_args

from browsing import PHONE, TV, Demo, Running, look, opened, press, sees, set_up_with
from filming import sandwiches
from past_matches import store
from slapref.protocol.commands import Step
from slapref.vision.decks import catalog, deck_file
from slapref.web import pairing

NAMES = [
    "Maximiliana Wilhelmina Featherstonehaugh",
    "Bartholomew Montgomery-Cholmondeley Jnr.",
    "Wolfeschlegelsteinhausenbergerdorffwelch",
    "Oluwadamilola Oluwaseun Adebayo-Williams",
    "María de los Ángeles Fernández Rodríguez",
    "Venkatanarasimharajuvaripeta Subramaniam",
]
DECK = "grandmother's own very old slamwich deck"
PLACE = """() => document.querySelector("#app main h1")?.textContent + " " + location.hash"""
COUNT_FETCHES = """{
  const original = fetch;
  window.fetching = 0;
  window.fetch = (...request) => (fetching++, original(...request).finally(() => fetching--));
}"""
WAYS_ON = "#app :is(button:enabled, a[href])"


class Tour:
    def __init__(self, browser, slapref):
        self.faults, self.slapref = [], slapref
        self.page = opened(browser, PHONE, slapref.link, self.faults)
        self.page.add_init_script(COUNT_FETCHES)

    def wait_for(self, place):
        self.page.wait_for_function(f"(place) => ({PLACE})() === place", arg=place)

    def visit(self, name, text, *buttons):
        """Press the buttons, and check the screen that shows the text, with reload and Back."""
        page = self.page
        for button in buttons:
            press(page, button)
        sees(page, text)
        here = page.evaluate(PLACE)
        page.reload()
        self.wait_for(here)
        sees(page, text)
        self.go_back_and_return(here)
        sees(page, text)
        page.wait_for_function("() => !fetching")
        look(page, name, self.faults)
        assert page.locator(WAYS_ON).count(), name

    def go_back_and_return(self, here):
        page = self.page
        if here.startswith("Go on with"):
            page.go_back()
            press(page, "No, go back")
        elif page.locator(".game").count():
            if self.slapref.play(0).match.phase == "play":  # otherwise Back leaves: see below
                page.go_back()
                press(page, "No, go back")
        elif page.evaluate("history.state.depth"):
            assert page.locator(".ways button").count() == 2 or here.startswith("slapref")
            before = page.locator("#app main").element_handle()
            page.go_back()
            page.wait_for_function(
                f"([main, here]) => !main.isConnected || ({PLACE})() !== here", arg=[before, here]
            )
            page.go_forward()
        self.wait_for(here)

    def visit_game(self, name, reached):
        view = self.slapref.play_until(reached)
        self.page.reload()  # so that it has this view
        self.visit(name, re.compile("The game"))
        return view

    def end(self):
        assert not self.faults, "\n".join(self.faults)


def test_the_names_are_the_longest_allowed():
    assert {len(name) for name in NAMES} == {40}


def test_set_up_and_the_pages_beside_it(browser, spoken, home, monkeypatch):
    set_up_with(home, NAMES)
    with monkeypatch.context() as patch:
        patch.setenv("SLAPREF_HOME", str(home / "demo"))
        deck_file.store(catalog.deck_path(DECK), sandwiches())
        for _ in range(3):
            store({name: 400 + 60 * seat for seat, name in enumerate(NAMES)})
    with closing(Demo("--set-up", "--players", 6)) as slapref:
        tour, stages = Tour(browser, slapref), set()
        page = tour.page

        def step(name, text, *buttons):
            tour.visit(name, text, *buttons)
            stages.add(slapref.play(0.2).stage)

        step("home", "Tonight")
        slapref.play(2)
        step("camera", "Aim the camera", "Camera")
        step("seats", "Pad 6", "Done", "Seats")
        step("seat", "Say it as", f"More: {NAMES[0]}")
        step("game", "Read aloud", "Done", "Game")
        step("deck", "Which cards?", "Done", "Cards")
        step("review", "Keep the deck", f"Mend {DECK}")
        step("teach", "Flip the missing cards", "Flip more cards")
        step("rules", "House rules", "Home", "Rules")
        step("pattern", "No card yet", "Add a slap of our own")
        step("practice", "Skip this one", "Home", "Practice")
        step("doctor", "Check again", "Home", "Doctor")
        sees(page, "A bug report holds")
        assert stages == set(get_args(Step)) - {"devices"}  # which a simulated table has not

        tour.visit("how", "Read aloud", "Home", "How to play")
        tour.visit("sound", "Which device speaks?", "Home", "Sound")
        tour.visit("invite", slapref.pin, "Home", "Add a phone or a TV")
        tour.visit("join", "a code for each table", "Home", "Join a tournament")
        tour.visit("players", NAMES[5], "Home", "Players' pages")
        page.get_by_text(NAMES[0]).click()
        tour.visit("player", "Personal bests")
        tour.visit("player-change", "Mend the name to", "Rename, merge or delete")
        tour.visit("matches", f"{NAMES[0]} won", "Home", "Past matches")
        page.locator(".entry a").first.click()
        tour.visit("summary", "Every call")
        tour.end()


def test_a_game_for_six(browser, spoken, home):
    set_up_with(home, NAMES, deck=catalog.PRINTED)
    with closing(Demo("--set-up", "--players", 6, "--seed", 3)) as slapref:
        tour = Tour(browser, slapref)
        page, tv = tour.page, opened(browser, TV, f"{slapref.address}/watch", tour.faults)
        sees(tv, "being set up")
        look(tv, "waiting", tour.faults)
        tour.visit("deal", "Deal", "Play")
        view = tour.visit_game("call", lambda view: "First by" in view.match.banner.why)
        look(tv, "watch", tour.faults)
        slapref.play(0.4)  # for the photo finish's last frames
        page.evaluate(f"location.hash = '#/matches/1/{view.match.banner.photo_finish}'")
        tour.visit("photo-finish", "the call")
        press(page, "Back")
        tour.visit_game("question", lambda view: view.match.question)
        tour.visit("put-right", "End the game now", "Put right")
        tour.visit("which-card", "Which card was it?", "It is another card")
        tour.visit("count", "of 55 dealt", "Back", "Count the cards")
        tour.visit("stopped", "Stop!", "That is right")
        tour.visit("paused", "Paused", "Nobody")
        tour.visit("come-and-go", "can join between piles", "Come and go")
        press(page, "The game")
        slapref.play(0.5)
        press(page, "Put right")
        press(page, "End the game now")
        look(page, "sure", tour.faults)
        tour.visit("over", "Rematch", "Yes")
        tour.visit("coached", "The deal", "Menu", "Play with a coach")
        page.go_back()  # from a deal, which loses nothing
        press(page, "Seats")
        press(page, f"More: {NAMES[5]}")
        press(page, f"Leave: {NAMES[5]}")
        for button in ("Yes, leave", "Done", "Play", "Start", "Pause"):
            press(page, button)
        tour.visit("newcomer", "Who is joining?", "Come and go", "Someone new")
        tour.end()


def test_a_round_of_slam_for_four(browser, spoken, home):
    set_up_with(home, NAMES[:4], game="slam")
    with closing(Demo("--set-up", "--players", 4, "--seed", 2)) as slapref:
        tour = Tour(browser, slapref)
        slapref.play(1)
        tour.visit("slam-rules", "House rules", "Rules")
        tour.visit("slam-deal", "Stock", "Done", "Play")
        tour.visit_game("slam-play", lambda view: all(p.cards for p in view.match.screen.piles))
        tour.visit_game("slam-round", lambda view: view.match.screen.round == 2)
    with closing(Demo("--set-up", "--players", 4, port=slapref.port)):
        tour.visit("offer", "Go on with the last game?")
        tour.end()


def test_the_devices_and_their_pages(browser, spoken, home):
    set_up_with(home, NAMES, folder="")
    with closing(Running("play", "--camera", "phone", "--pads", "phones")) as slapref:
        tour = Tour(browser, slapref)
        tour.visit("devices", "No camera", "Devices")
        tour.visit("camera-code", "Scan this with the camera phone", "Done", "Camera")
        tour.visit("seats-phones", "Pad 6", "Done", "Seats")
        tour.visit("codes", slapref.pin, "Done", "Add a phone or a TV")
        pad, tablet = (f"/pad#{pairing.pad_token(pairing.key(), each)}" for each in (0, None))
        for name, path, text in (
            ("pair", "/", "PIN"),
            ("tablet", tablet, "Maximiliana"),
            ("pad", pad, "Maximiliana"),
            ("phone-camera", f"/camera#{pairing.key()}", "cereal box"),
        ):
            page = opened(browser, PHONE, slapref.address + path, tour.faults)
            page.wait_for_url(lambda url: pairing.key() not in url)
            sees(page, text)
            page.reload()
            sees(page, text)
            look(page, name, tour.faults)
        tour.end()
