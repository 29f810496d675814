"""The game screen in every state, at every size, in real Chromium."""

import os
from contextlib import closing

import pytest

import game_states
from browsing import MISFITS, NEXT_FRAME, PHONE, SIZES, opened, press, sees
from evening import Evening, player
from game_states import LONG
from slapref.web.page import Page
from watched_table import watched

PLACES = "(all) => all.map((it) => Object.values(it.getBoundingClientRect().toJSON()))"
CUT_PICTURES = """[...document.querySelectorAll(".game :is(svg, .card)")].filter((picture) => {
  const box = picture.closest(".player, .pile, .call, .controls").getBoundingClientRect();
  const { left, right, top, bottom } = picture.getBoundingClientRect();
  return Math.min(left - box.left, box.right - right, top - box.top, box.bottom - bottom) < -1;
}).length"""


def show(server, page, view, number):
    """Pass a view to the page, and wait until it is drawn."""
    paired = view.paired.model_copy(update={"receipts": [number]})
    server.show(view.model_copy(update={"paired": paired}))
    page.locator("main.game").wait_for()
    page.evaluate(f"() => {{ {MISFITS.read_text()} }}")
    page.evaluate("async () => { window.shown = (await import('/static/state.js')).state }")
    page.wait_for_function("(n) => shown.view.paired.receipts[0] === n", arg=number)
    page.wait_for_function("() => [...document.images].every((each) => each.complete)")


@pytest.mark.parametrize(
    ("states", "players"),
    [
        (game_states.slamwich, 6),
        (game_states.slam, 4),
        (game_states.buzzer, 5),
        (game_states.coached, 6),
    ],
)
def test_every_state_fits(states, players, browser, tmp_path):
    faults, places = [], {}
    with closing(Page(0, tmp_path)) as server:
        page = opened(browser, PHONE, f"http://localhost:{server.port}/#{server.key}", faults)
        for number, (state, view) in enumerate(states(tmp_path, LONG[:players])):
            show(server, page, view, number)
            name = f"game-{states.__name__}-{state}"
            for size_name, (size, least) in SIZES.items():
                page.set_viewport_size(size)
                misfits = page.evaluate(f"{NEXT_FRAME}.then(() => misfits({least}))")
                misfits += ["a picture is cut off"] * bool(page.evaluate(CUT_PICTURES))
                faults += [f"{name} ({size_name}): {misfit}" for misfit in misfits[:3]]
                if folder := os.environ.get("SLAPREF_SHOTS"):
                    page.screenshot(path=f"{folder}/{name}-{size_name}.png")
                controls = page.locator(".controls > *").evaluate_all(PLACES)
                assert view.event or places.setdefault(size_name, controls) == controls, name
            assert len(set(page.locator(".player .name b").all_text_contents())) == players
    assert not faults, "\n".join(faults)


def test_long_names_taps_and_questions(browser, tmp_path):
    players = [player(name, pad, head_start_ms=200 * (pad == 2)) for pad, name in enumerate(LONG)]
    evening = Evening(tmp_path, deck="print-and-play", players=tuple(players)).do("deal").hit(0)
    evening.flip("jam", "egg", "egg").hit(0, then=0.22).hit(1, then=0.14).hit(2).wait(1)
    with watched(browser, evening, tmp_path) as table:
        page, margin = table.page, "First by 160 ms, counting Wolfes…"
        sees(page, margin)
        press(page, "Photo finish")
        sees(page, margin)
        assert "senio: 160 ms later" in page.locator(".chart").get_attribute("aria-label")
        table.look("game-photo-finish")
        press(page, "The game")

        press(page, "Menu")
        sees(page, "Leave the game?")
        press(page, "No, go back")
        press(page, "Put right")
        table.obey().look("game-put-right")
        for name, question in (("Leave the game", "Leave the game?"), ("End the game now", "now?")):
            press(page, name)
            sees(page, question)
            press(page, "No, go back")
        assert not table.server.commands()
        press(page, "Count the cards")
        page.reload()
        sees(page, "Count your cards")
        table.look("game-count")
        page.go_back()
        table.click("Grandma", under="Give the pile to", shows="Grandma takes 4 cards.")
        press(page, "Come and go")
        table.look("game-come-and-go")
        press(page, "Back")

        table.put_right("End the game now", "Yes", shows="Grandma wins!")
        rematch = page.get_by_role("button", name="Rematch").bounding_box()
        page.get_by_role("button", name="Rematch").click(trial=True)
        page.mouse.dblclick(rematch["x"] + 9, rematch["y"] + 9)
        sees(table.obey().page, "Deal 9 cards each")
        assert table.commands == [{"do": "rematch"}]
        assert not table.server.commands()


def test_names_are_shortened_and_still_told_apart(browser, tmp_path):
    faults, alike = [], "A" * 39
    with closing(Page(0, tmp_path)) as server:
        page = opened(browser, PHONE, f"http://localhost:{server.port}/", faults)

        def short(*names):
            script = "async (names) => (await import('/static/names.js')).shortNames(names)"
            found = page.evaluate(script, names)
            return [name.replace("\u2060", "").replace("\xa0", " ") for name in found]

        assert short("Ana", "Mary Jane", "Grandma Josephine") == ["Ana", "Mary Jane", "Grandma"]
        assert short("Grandma", "Grandma Josephine") == ["Grandma", "Grandma J"]
        assert short("Anna Maria Smithson", "Anna Maria Jones") == ["Anna Smithson", "Anna Jones"]
        for names in (
            LONG,
            [f"{alike}{n}" for n in range(6)],
            [alike[:n] for n in range(34, 40)],
            [f"{alike[:n]}B{alike[n:]}" for n in range(15, 21)],
            [f"Grandma Jo{end}" for end in ("sephine", "anna-Lee", "celyn", "sephina")],
            ["😀" * 20, "😀" * 19 + "🙂"],
        ):
            assert len(set(found := short(*names))) == len(names)
            assert max(map(len, found)) <= 13
    assert not faults
