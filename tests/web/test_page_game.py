"""The game screen in every state, at every size, in real Chromium."""

import os
from contextlib import closing

import pytest

import game_states
from browsing import MISFITS, NEXT_FRAME, SIZES, opened
from game_states import LONG, SHORT
from slapref.web.page import Page

PLACES = "(all) => all.map((it) => Object.values(it.getBoundingClientRect().toJSON()))"
CUT_PICTURES = """[...document.querySelectorAll(".game :is(svg, .card)")].filter((picture) => {
  const box = picture.closest(".player, .pile, .call, .controls").getBoundingClientRect();
  const { left, right, top, bottom } = picture.getBoundingClientRect();
  return Math.min(left - box.left, box.right - right, top - box.top, box.bottom - bottom) < -1;
}).length"""


@pytest.fixture
def screen(browser, tmp_path):
    """Gives a function that shows a view on the real page, and returns the page."""
    faults = []
    with closing(Page(0, tmp_path)) as server:
        pages = []

        def show(view):
            receipt = len(pages) + 1
            paired = view.paired.model_copy(update={"receipts": [receipt]})
            server.show(view.model_copy(update={"paired": paired}))
            address, size = (
                f"http://localhost:{server.port}/#{server.key}",
                {"width": 360, "height": 640},
            )
            pages.append(pages[0] if pages else opened(browser, size, address, faults))
            page = pages[0]
            page.locator("main.game").wait_for()
            page.evaluate("async () => { window.it = (await import('/static/state.js')).state }")
            page.wait_for_function("(n) => it.view.paired.receipts[0] === n", arg=receipt)
            page.wait_for_function("() => [...document.images].every((each) => each.complete)")
            return page

        show.server = server
        yield show
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("states", "names"),
    [
        (game_states.slamwich, LONG),
        (game_states.slamwich, SHORT[:2]),
        (game_states.slam, LONG[:4]),
        (game_states.slam, SHORT[:2]),
        (game_states.buzzer, LONG[:5]),
    ],
    ids=["slamwich6", "slamwich2", "slam4", "slam2", "buzzer5"],
)
def test_every_state_fits(states, names, screen, tmp_path):
    faults, places = [], {}
    for state, view in states(tmp_path, names):
        page, name = screen(view), f"{states.__name__}{len(names)}-{state}"
        page.evaluate(f"() => {{ {MISFITS.read_text()} }}")
        for size_name, (size, least) in SIZES.items():
            page.set_viewport_size(size)
            misfits = page.evaluate(f"{NEXT_FRAME}.then(() => misfits({least}))")
            misfits += ["a picture is cut off"] * bool(page.evaluate(CUT_PICTURES))
            faults += [f"{name} ({size_name}): {misfit}" for misfit in misfits[:3]]
            if folder := os.environ.get("SLAPREF_SHOTS"):
                page.screenshot(path=f"{folder}/game-{name}-{size_name}.png")
            controls = page.locator(".controls > *").evaluate_all(PLACES)
            assert view.event or places.setdefault(size_name, controls) == controls, name
        assert len(set(page.locator(".player .name b").all_inner_texts())) == len(names)
    assert not faults, "\n".join(faults)
