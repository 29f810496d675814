"""slapref in a process of its own, and real Chromium looking at its page."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from contextlib import suppress
from multiprocessing import Pipe
from pathlib import Path

PHONE, ON_ITS_SIDE = {"width": 360, "height": 640}, {"width": 640, "height": 360}
TV = {"width": 1920, "height": 1080}
# With the smallest type on each, in pixels.
SIZES = {"phone": (PHONE, 10), "side": (ON_ITS_SIDE, 10), "tv": (TV, 18)}
MISFITS = Path(__file__).with_name("misfits.js")
NEXT_FRAME = "new Promise((drawn) => requestAnimationFrame(drawn))"
AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
AS_OLD = """
for (const name of ["at", "with", "findLast", "findLastIndex", "toSorted", "toReversed"])
  delete Array.prototype[name];
delete SubmitEvent.prototype.submitter;
"""
QUIET = ("--disable-background-networking", "--disable-component-update", "--disable-quic")


def children(pid):
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


class Running:
    python, program = sys.executable, ("-m", "slapref")

    def __init__(self, *arguments, port=0, before=(), stdin=subprocess.DEVNULL):
        command = [*before, self.python, *self.program, *map(str, (*arguments, "--port", port))]
        pipes = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = subprocess.Popen(command, errors="replace", **pipes)
        self.out, self.err = [], []
        for line in self.process.stderr:
            self.err.append(line)
            if line.startswith("For a TV"):
                break
        said = "".join(self.err)
        assert "PIN" in said, said
        self.pin, self.link = re.search(r"PIN (\d+)\.\n.*(http://\S+)", said).groups()
        self.address = self.link.partition("/#")[0]
        self.port = int(self.address.rpartition(":")[2])
        for lines, pipe in ((self.out, self.process.stdout), (self.err, self.process.stderr)):
            threading.Thread(target=lines.extend, args=(pipe,), daemon=True).start()

    @property
    def referee(self):
        """What it was started through may have forked."""
        pid = self.process.pid
        while os.path.realpath(f"/proc/{pid}/exe") != os.path.realpath(sys.executable):
            pid = children(pid)[0]
        return pid

    @property
    def server(self):
        """The page's process gives way to the others."""
        usual = os.getpriority(os.PRIO_PROCESS, self.referee)
        return next(c for c in children(self.referee) if os.getpriority(os.PRIO_PROCESS, c) > usual)

    def close(self):
        self.process.terminate()  # a job in the background ignores Ctrl-C
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(30)
        self.process.kill()
        assert "Traceback" not in "".join(self.err), "".join(self.err)


class Demo(Running):
    """`slapref demo`, with a clock that stands still until the test lets them play.

    Wait for the page to show what a command did before playing on, or the two may cross.
    """

    program = (Path(__file__).with_name("stepped_demo.py"),)

    def __init__(self, *arguments, **options):
        self._clock, theirs = Pipe()
        with theirs:
            super().__init__("demo", *arguments, stdin=theirs.fileno(), **options)

    def play(self, seconds):
        """Let simulated time pass, and return the view that the page was then sent."""
        self._clock.send(seconds)
        assert self._clock.poll(120), "the referee is held up"
        return self._clock.recv()

    def play_until(self, reached):
        for _ in range(3000):
            if reached(view := self.play(0.1)):
                return view
        raise AssertionError(f"it never happened: {view}")


def set_up_with(home, names, folder="demo", **more):
    """Store the settings of a table that has been played at, by default `demo --set-up`'s."""
    players = [{"name": name, "pad": pad} for pad, name in enumerate(names)]
    (home / folder).mkdir(parents=True, exist_ok=True)
    settings = {"format": 1, "players": players, "set_up": True, **more}
    (home / folder / "settings.json").write_text(json.dumps(settings))


def opened(browser, size, address, faults, script=None, **more):
    """Open a page, without what browsers have gained since the oldest that slapref supports."""
    page = browser.new_context(viewport=size, reduced_motion="reduce", **more).new_page()
    page.set_default_timeout(1000 * float(os.environ.get("SLAPREF_WAIT_S", 120)))
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("request", lambda r: r.url.startswith("http://localhost:") or faults.append(r.url))
    page.add_init_script(AS_OLD + (script.read_text() if script else ""))
    page.goto(address)
    return page


def touch(page, *places, at=None):
    """Put a finger on each place at once, given as shares of the screen, and lift them."""
    session, size = page.context.new_cdp_session(page), page.viewport_size
    points = [
        {"x": x * size["width"], "y": y * size["height"], "id": finger}
        for finger, (x, y) in enumerate(places)
    ]
    for kind, fingers in (("touchStart", points), ("touchEnd", [])):
        event = {"type": kind, "touchPoints": fingers, "timestamp": at or time.time()}
        session.send("Input.dispatchTouchEvent", event)


def press(page, name):
    choices = page.get_by_role("button", name=name, exact=True)
    choices.or_(page.get_by_role("link", name=name, exact=True)).first.click()


def sees(page, text):
    page.locator("#app").get_by_text(text).first.wait_for()


def look(page, name, faults):
    """Check that the screen fits at each size, and is accessible. $SLAPREF_SHOTS keeps pictures."""
    own = page.viewport_size
    if not page.evaluate("'misfits' in window"):
        page.evaluate(f"() => {{ {MISFITS.read_text()} }}")
    for size_name, (size, least) in sorted(SIZES.items(), key=lambda each: each[1][0] == own):
        page.set_viewport_size(size)
        misfits = page.evaluate(f"{NEXT_FRAME}.then(() => misfits({least}))")
        faults += [f"{name} ({size_name}): {misfit}" for misfit in misfits[:5]]
        if folder := os.environ.get("SLAPREF_SHOTS"):
            page.screenshot(path=f"{folder}/{name}-{size_name}.png", full_page=True)
    page.set_viewport_size(own)
    if AXE.exists():
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE.read_text())
        check = "axe.run({ resultTypes: ['violations'] }).then((found) => found.violations)"
        for fault in page.evaluate(check):
            faults.append(
                f"{name}: {fault['id']} at {[node['html'][:90] for node in fault['nodes'][:2]]}"
            )
