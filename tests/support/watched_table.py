"""An evening on its virtual clock, with the real page open in Chromium."""

from contextlib import closing, contextmanager

from brokers import until
from browsing import PHONE, look, opened, press, sees
from slapref.web.page import Page


class Table:
    """An evening, and a page whose commands reach it only when the test says."""

    def __init__(self, evening, server, page, faults):
        self.evening, self.server, self.page, self.faults = evening, server, page, faults

    def show(self):
        self.server.show(self.evening.wait(0.2).view)
        return self

    def obey(self):
        self.commands = []
        until(lambda: self.commands.extend(self.server.commands()) or self.commands)
        self.evening.host.tick(self.commands)
        return self.show()

    def click(self, *names, under=None, shows):
        """Press buttons of which the last corrects, and wait for the page to show the result."""
        for name in names:
            press(self.section(under) if under and name == names[0] else self.page, name)
        self.obey()
        sees(self.page, shows)
        return self.evening.hands

    def section(self, title):
        return self.page.locator("section", has=self.page.get_by_role("heading", name=title))

    def put_right(self, *names, under=None, shows):
        press(self.page, "Put right")
        return self.click(*names, under=under, shows=shows)

    def look(self, name):
        look(self.page, name, self.faults)


@contextmanager
def watched(browser, evening, folder):
    faults = []
    with closing(evening.host), closing(Page(0, folder)) as server:
        server.show(evening.view)
        page = opened(browser, PHONE, f"http://localhost:{server.port}/#{server.key}", faults)
        yield Table(evening, server, page, faults)
        page.close()
    assert not faults, "\n".join(faults)
