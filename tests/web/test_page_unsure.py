"""Questions about unsure flips, in real Chromium, with a camera that the test works."""

from contextlib import closing

from brokers import until
from browsing import PHONE, look, opened, press, sees
from evening import Evening
from slapref.core.observations import NO_CARD
from slapref.web.page import Page


def test_one_tap_says_what_an_unsure_flip_was(browser, tmp_path):
    faults, table = [], Evening(tmp_path, deck="print-and-play").do("deal").flip("jam").slap("Ana")
    with closing(table.host), closing(Page(0, tmp_path)) as server:
        server.show(table.view)
        page = opened(browser, PHONE, f"http://localhost:{server.port}/#{server.key}", faults)

        def answer(question, button, screen):
            server.show(table.wait(1).view)
            sees(page, question)
            look(page, screen, faults)
            press(page, button)
            commands = []
            until(lambda: commands.extend(server.commands()) or commands)
            table.host.tick(commands)
            return table.wait(1).said[-1]

        table.flip("bacon", "egg").lay("egg", 0, rival=NO_CARD).slap("Cy")
        said = answer("Is there another one just the same?", "No, only one", "unsure-twin")
        assert said.startswith("Slip Slap! Cy")
        table.lay("cheese", 0, rival="bacon").flip("jam", "bacon").slap("Cy")
        said = answer("the third card from the top", "bacon", "unsure-card")
        assert said.startswith("Slamwich! Cy")
    assert not faults, "\n".join(faults)
