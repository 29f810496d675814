"""Phones, a tablet, controllers, keys and the page's voice, in real Chromium."""

import json
import re
from contextlib import closing
from pathlib import Path

import pytest

from brokers import until
from browsing import PHONE, QUIET, Running, look, opened, press, sees, touch
from slapref.web import pairing

TABLET = {"width": 1024, "height": 768}
FAKES = Path(__file__).with_name("fake_devices.js")


def buzzer(pads):
    return closing(Running("play", "--json", "--camera", "none", "--pads", pads))


def pad_page(browser, slapref, pad, faults, size=PHONE):
    link = f"{slapref.address}/pad#{pairing.pad_token(pairing.key(), pad)}"
    return opened(browser, size, link, faults, has_touch=True)


def called(slapref, kind, times=1):
    def calls():
        return [call for call in map(json.loads, slapref.out) if call["call"] == kind]

    until(lambda: len(calls()) >= times)
    return calls()[times - 1]


def to_the_seats(page):
    sees(page, "What do you have?")
    press(page, "Next")


def to_the_game(page):
    press(page, "Next")
    sees(page, "Head starts")
    press(page, "Play")
    sees(page, "Play!")


def test_a_family_with_nothing_but_phones(browser, spoken):
    faults = []
    with buzzer("keyboard") as slapref:
        page = opened(browser, PHONE, slapref.link, faults)
        page.get_by_role("radio", name="A phone each").check()
        page.get_by_text("Looking for webcams").wait_for(state="detached")
        look(page, "devices", faults)
        to_the_seats(page)
        phones = []
        for pad in range(2):
            page.locator(f"img[src$='pad={pad}']").evaluate("(code) => code.decode()")
            phones.append(pad_page(browser, slapref, pad, faults))
            sees(phones[-1], "Slap to take a seat")
            touch(phones[-1], (0.5, 0.5))
            sees(phones[-1], f"Player {pad + 1}")
        look(page, "seats-phones", faults)
        look(phones[1], "pad", faults)
        to_the_game(page)
        touch(phones[1], (0.5, 0.5))
        assert called(slapref, "first")["player"] == "Player 2"
        sees(page, "Player 2 was first")
        look(page, "buzzer", faults)

        link = phones[0].url
        phones[0].goto("about:blank")
        sees(page, "Player 1's pad is not answering")
        press(page, "Show the codes")
        look(page, "codes", faults)
        phones[0].goto(link)
        assert called(slapref, "pad", 2)["reason"] == "working"
        touch(phones[0], (0.1, 0.9))
        assert called(slapref, "first", 2)["player"] == "Player 1"
        assert phones[0].evaluate("[scrollY, visualViewport.scale, `${getSelection()}`]") == [
            0,
            1,
            "",
        ]
    assert not faults, "\n".join(faults)


def test_a_tablet_has_a_zone_for_each_seat_and_takes_touches_together(browser, spoken):
    faults = []
    with buzzer("tablet") as slapref:
        page = opened(browser, PHONE, slapref.link, faults)
        tablet = pad_page(browser, slapref, None, faults, TABLET)
        to_the_seats(page)
        for seat in range(4):
            press(page, "Add a player")
            sees(tablet, f"Player {seat + 1}")
        look(tablet, "tablet", faults)
        to_the_game(page)
        assert not tablet.locator("button, a").count()
        touch(tablet, (0.5, 0.5), (0.1, 0.5), (0.12, 0.55), (0.5, 0.1))
        assert called(slapref, "tie")["players"] == ["Player 2", "Player 3"]
    assert not faults, "\n".join(faults)


def test_controllers_and_quiz_buzzers_take_seats_by_any_button(browser, spoken):
    faults = []
    with buzzer("controllers") as slapref:
        page = opened(browser, PHONE, slapref.link, faults, script=FAKES)
        to_the_seats(page)
        page.evaluate(
            "plugIn('Xbox Controller', 17); plugIn('Buzz (Vendor: 054c Product: 0002)', 20)"
        )
        for seat, (controller, button) in enumerate([(1, 5), (0, 9), (1, 0)]):
            page.evaluate(f"push({controller}, {button})")
            sees(page, f"Pad {seat + 1}")
        to_the_game(page)
        page.evaluate("push(0, 2)")
        assert called(slapref, "first")["player"] == "Player 2"
        page.evaluate("unplug(0)")
        sees(page, "Player 2's pad is not answering")
    assert not faults, "\n".join(faults)


def test_keys_at_the_page_and_one_page_that_speaks(browser, spoken):
    faults = []
    with buzzer("keyboard") as slapref:
        one, other = (opened(browser, PHONE, slapref.link, faults, script=FAKES) for _ in "12")
        to_the_seats(one)
        for key in "AL":
            one.keyboard.press(key)
            sees(one, f"Key {key}")
        for page in (one, other):
            page.evaluate("location.hash = '#/sound'")
            press(page, "This one")
            page.get_by_role("button", name="This one", pressed=True).wait_for()
        sees(one, "Another phone or tablet is speaking")
        other.get_by_label("Volume").fill("50")
        look(other, "sound", faults)
        press(one, "Back")
        press(one, "More: Player 1")
        one.get_by_label("Say it as").first.fill("Neeve")
        press(one, "Hear it: Player 1")
        other.wait_for_function("() => said.length")
        assert other.evaluate("said") == [["Neeve", "Local", 0.25]]
        assert (one.evaluate("said"), "Neeve" in spoken()) == ([], False)
        other.close()
        one.evaluate("location.hash = '#/sound'")
        one.get_by_role("button", name="The computer or Pi", pressed=True).wait_for()
        press(one, "Test the sound")
        until(lambda: "Can you hear me" in spoken())
    assert not faults, "\n".join(faults)


def test_a_phone_is_the_camera_over_https(program, spoken, chromium):
    faults = []
    fake = ("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream")
    browser = chromium.browser_type.launch(executable_path=program("chromium"), args=fake + QUIET)
    with closing(browser), closing(Running("play", "--camera", "phone")) as slapref:
        page = opened(browser, PHONE, slapref.link, faults)
        to_the_seats(page)
        sees(page, "Scan this with the camera phone")
        look(page, "camera-code", faults)
        phone = browser.new_context(viewport=PHONE, ignore_https_errors=True).new_page()
        # Here plain HTTP is secure, as it is not across a network.
        phone.add_init_script(INSECURE)
        phone.goto(slapref.link.replace("/#", "/camera#"))
        sees(phone, "it will warn you")
        look(phone, "camera-warning", faults)
        press(phone, "Go on to the warning")
        phone.wait_for_url(re.compile(r"^https://.*/camera$"))
        sees(phone, "cereal box")
        look(phone, "camera-propping", faults)
        press(phone, "Start the camera")
        sees(page, "Only the middle")
        phone.evaluate("dispatchEvent(new Event('orientationchange'))")
        sees(page, "the phone stopped sending")
        page.get_by_text("the phone stopped sending").wait_for(state="detached")
    assert not faults, "\n".join(faults)


INSECURE = (
    "Object.defineProperty(window, 'isSecureContext', {value: location.protocol === 'https:'})"
)


@pytest.mark.parametrize("path", ["/", "/pad", "/camera"])
def test_a_browser_that_is_too_old_is_told_so(browser, spoken, path):
    with buzzer("phones") as slapref:
        page, notice = browser.new_page(), "This browser is too old"
        page.goto(slapref.address + path)
        page.locator("h1").wait_for(state="attached")
        assert not page.get_by_text(notice).is_visible()
        page.route(
            "**/*.js", lambda route: route.fulfill(content_type="text/javascript", body="?.")
        )
        page.reload()
        assert page.get_by_text(notice).is_visible()
