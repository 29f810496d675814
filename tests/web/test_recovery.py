"""Real processes, killed and frozen."""

import json
import os
import signal
import sqlite3
import subprocess
from collections import Counter
from contextlib import closing

import pytest

from brokers import until
from browsing import PHONE, Demo, Running, look, opened, press, sees
from filming import sandwiches
from slapref.host import preferences
from slapref.storage import journal
from slapref.vision.decks import catalog, deck_file


def test_kill_9_in_a_muncher_then_both_clocks_set_back(browser, spoken, home, program, monkeypatch):
    monkeypatch.setenv("SLAPREF_HOME", str(home / "demo"))
    deck_file.store(catalog.deck_path("lunch"), sandwiches())
    players = [{"name": name, "pad": pad} for pad, name in enumerate(["Ana", "Ben", "Cy"])]
    preferences.path().write_text(json.dumps({"format": 1, "players": players, "set_up": True}))
    monkeypatch.setenv("SLAPREF_HOME", str(home))
    faults, demo = [], ("--set-up", "--json", "--seed", 3)

    ahead = (program("unshare"), "--map-root-user", "--time", "--monotonic", "86400", "--fork")
    if subprocess.run([*ahead, "true"], check=False).returncode:
        pytest.skip("needs the program unshare to be allowed a time namespace")
    with closing(Demo(*demo, before=ahead)) as first:
        page = opened(browser, PHONE, first.link, faults)
        press(page, "Play")
        sees(page, "Deal 18 cards each")
        first.play_until(lambda view: any(c.call == "pile" for c in view.match.calls.values()))
        first.play_until(lambda view: view.match.screen.owed == 2)
        until(lambda: "takes" in spoken())
        sees(page, "Owes 2")
        os.kill(first.referee, signal.SIGKILL)
        sees(page, "not answering")
    match = home / "demo" / "matches" / "1.sqlite"
    stored = [json.loads(body).get("said") for body in journal.read_match(match).bodies("call")]
    announced = [line for line in spoken().splitlines() if "takes" in line or "Slip" in line]
    assert announced
    assert not Counter(announced) - Counter(stored)
    # That run's monotonic clock was a day ahead. Now put all its marks of the wall clock ahead too.
    for path in home.rglob("*"):
        os.utime(path, (4_000_000_000,) * 2)
    with closing(sqlite3.connect(match)) as database, database:
        database.execute("UPDATE match SET started = '2096-10-02T07:06:40+00:00'")
    before = page.locator(".players").inner_text(), page.locator(".pile p").inner_text()

    with closing(Demo(*demo, port=first.port)) as second:
        sees(page, "Go on with the last game?")
        look(page, "resume", faults)
        press(page, "Go on with it")
        sees(page, "Paused")
        assert (
            page.locator(".players").inner_text(),
            page.locator(".pile p").inner_text(),
        ) == before
        heard = spoken().count("takes")
        press(page, "Play on")
        page.get_by_role("button", name="Pause", disabled=False).wait_for()
        second.play_until(lambda _: spoken().count("takes") > heard)
    later = [json.loads(body).get("said") for body in journal.read_match(match).bodies("call")]
    assert later[: len(stored)] == stored
    assert not faults


def test_calls_go_on_while_the_pages_server_is_frozen(browser, spoken):
    with closing(Demo("--json")) as slapref:
        page = opened(browser, PHONE, slapref.link, [])
        sees(page, "on the pile")
        os.kill(slapref.server, signal.SIGSTOP)
        slapref.play_until(lambda _: spoken().count("takes") >= 3)
        os.kill(slapref.server, signal.SIGCONT)
        sees(page, "takes")


def test_a_laptop_starts_at_the_page_and_takes_keys_from_it(browser, spoken):
    faults = []
    with closing(Running("play", "--camera", "57", "--pads", "keyboard")) as slapref:
        page = opened(browser, PHONE, slapref.link, faults)
        sees(page, "there is no webcam 57")
        press(page, "Next")
        sees(page, "Aim the camera")
        look(page, "no-camera", faults)
        press(page, "Next")
        sees(page, "The keys are")
        page.keyboard.press("l")
        sees(page, "Key L, leads")
        page.keyboard.press("a")
        sees(page, "Key A")
        look(page, "keys", faults)
        press(page, "Next")
        page.get_by_role("combobox", name="Game").select_option("ratscrew")
        press(page, "Next")
        sees(page, "Standard cards")
        press(page, "Next")
        page.get_by_label("Add two jokers").check()
        press(page, "Add a slap of our own")
        for rank in "96":
            page.locator(".picks button").filter(has_text=rank).click()
        press(page, "Slap on this")
        page.get_by_role("button", name="Remove 6 on 9").wait_for()
        look(page, "ratscrew", faults)
        press(page, "Next")
        press(page, "Play")
        sees(page, "Deal 27 cards each")
        page.keyboard.press("l")
        page.get_by_role("button", name="Pause", disabled=False).wait_for()
    assert "slap_on=6/9" in "".join(journal.read_match(journal.find_match("last")).header)
    assert not faults
