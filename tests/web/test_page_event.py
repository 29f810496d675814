"""A tournament table's page, in real Chromium, at the simulated table."""

import threading
from contextlib import closing

import pytest
from test_every_screen import NAMES

from browsing import PHONE, TV, Demo, look, opened, press, sees
from slapref.link.transport import DeskLink
from slapref.protocol.messages import AssignedGame, Orders
from slapref.storage import journal

PLAYERS = (f"<i>{NAMES[0][:37]}", NAMES[1])
GAME = AssignedGame(id="g", match="m", title="Final", players=PLAYERS, rules=("limit_s=600",))
ORDERS = Orders(event="Cup", game="ratscrew", games=(GAME,), steward_pin="111111")


@pytest.fixture
def table(spoken, home, monkeypatch):
    """With a desk on the same box, whose latest news is in `news`."""
    with closing(Demo("--set-up", "--seed", 4)) as running:
        monkeypatch.setenv("SLAPREF_HOME", str(home / "demo"))
        post, done, running.news = DeskLink(), threading.Event(), {}

        def desk():
            while not done.wait(0.1):
                running.news |= post.collect()
                post.send(1, ORDERS)

        threading.Thread(target=desk, daemon=True).start()
        yield running
        done.set()


def sign(page, pin, reason=None):
    page.get_by_label("PIN").fill(pin)
    if reason:
        page.get_by_label("Reason").fill(reason)
    press(page, "Sign")


def test_a_challenge_from_the_page_to_the_result(browser, table):
    faults = []
    page = opened(browser, PHONE, table.link, faults)
    tv = opened(browser, TV, f"{table.address}/watch", faults)
    press(page, "Join a tournament")
    page.get_by_label("Code").fill("wrong")
    press(page, "Join")
    page.locator("[name=code][aria-invalid]").wait_for()
    page.get_by_label("Code").fill("here")
    press(page, "Join")
    table.play_until(lambda view: view.event and view.event.check)
    page.reload()
    sees(page, "Take your seats for the pad check")
    look(page, "event-pad-check", faults)
    table.play_until(lambda view: view.match and view.match.banner.photo_finish)
    table.play(0.4)  # for its last frames
    page.get_by_role("link", name="Photo finish").wait_for()
    press(page, "Challenge")
    press(page, "Bartholomew (2 left)")
    sees(page, "Bartholomew challenges this call")
    sees(tv, "Bartholomew challenges")
    page.reload()
    sees(page, "challenges this call")
    assert not page.get_by_role("button", name="The game").count()
    look(page, "event-challenge", faults)

    # A browser that is not paired is cut off, even with the PIN.
    unruled = """() => new Promise((closed) => {
      const socket = new WebSocket(`ws://${location.host}/live`);
      const ruling = { do: "rule", upheld: true, pin: "111111", reason: "mine" };
      socket.onopen = () => socket.send(JSON.stringify(ruling));
      socket.onclose = (event) => closed(event.code);
    })"""
    assert tv.evaluate(unruled) == 1008
    press(page, "The call stands")
    press(page, "The game")  # without signing
    press(page, "The call stands")
    sign(page, "999999", "A guess")
    sees(page, "only the arbiter or this table's steward")
    press(page, "The call stands")
    page.locator(".refusal").wait_for(state="detached")
    look(page, "event-signature", faults)
    sign(page, "111111", "The film is clear")
    table.play_until(lambda _: any(c.ruling for c in table.news[1].challenges))
    ruling = next(c.ruling for c in table.news[1].challenges if c.ruling)
    assert (ruling.upheld, ruling.by, ruling.reason) == (False, "steward", "The film is clear")

    press(page, "Challenge")
    press(page, "Bartholomew (1 left)")
    press(page, "Bartholomew is right")
    sign(page, "111111", "A card was misread")
    sees(tv, "A correction is owed")
    page.reload()
    sees(page, "A correction is owed")
    look(page, "event-owed", faults)
    press(page, "Correct it")
    press(page, "End the game now")
    press(page, "Yes")
    sign(page, "111111", "The hall is closing")
    press(page, "Play on")
    sign(page, "111111")
    page.reload()
    sees(page, "unless challenged")
    look(page, "event-over", faults)
    number = max(journal.stored_matches())
    assert "not final" in page.request.get(f"{table.address}/api/matches/{number}/record").text()
    press(page, "Confirm the result")
    sign(page, "111111")
    sees(tv, "Waiting for the next match")
    table.play_until(lambda _: table.news[1].results)
    (result,) = table.news[1].results
    assert (result.game, len(result.digest)) == ("g", 64)

    def delete():
        path, origin = f"{table.address}/api/matches/{number}", {"Origin": table.address}
        return page.request.delete(path, headers=origin).status

    assert delete() == 403
    press(page, "Unlock")
    sign(page, "111111")
    page.get_by_role("button", name="Unlock").wait_for(state="detached")
    assert delete() == 200
    assert not faults, "\n".join(faults)
