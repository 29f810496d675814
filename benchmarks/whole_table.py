"""Times and weighs the real processes: the referee, the camera's and the page's."""

import json
import math
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from figures import Figure, slowest
from long_match import store_long_match
from rounds import SIZE, Laid, Rounds, RoundsCamera
from running import Browser, Running, View
from slapref.core.clock import MS, SECOND
from slapref.core.files import home
from slapref.rules.state import UNDOS
from slapref.storage.resuming import unfinished
from slapref.vision.decks import catalog

HERE = Path(__file__).parent
GAMES = {"slamwich": "taught", "ratscrew": "standard"}
BROWSERS, STARTS = 10, 5
SETTLED = 0.1  # of the games, by when every buffer has filled
FLAT_MB = 5


def table(rounds: Rounds, *arguments: str) -> list[str]:
    # Run as a script, it would be imported into each process, as `slapref play` is not.
    code = f"import sys; sys.path.append({str(HERE)!r}); import timed_table; timed_table.main()"
    return ["-c", code, json.dumps(asdict(rounds)), *arguments]


def slow_disk() -> str:
    library = home() / "slow_sync.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, HERE / "slow_sync.c"], check=True)
    return str(library)


def known_at(card: Laid, cards: list[tuple[str, int]]) -> float:
    times = (t for name, t in cards if name == card.card and 0 < t - card.start < 2 * SECOND)
    return next(times, math.inf)


def delays(races: int, baseline: bool = False, covered: bool = False) -> Iterator[Figure]:
    awarded, shown, uncovered, landed, megabytes = (list[float]() for _ in range(5))
    for game in GAMES:
        rounds = Rounds(game, races // len(GAMES), baseline=baseline, covered=covered)
        _, laid, _, wins = rounds.played()
        arguments = table(rounds, "recording")
        with closing(Running(arguments, BROWSERS, LD_PRELOAD=slow_disk())) as running:
            while running.process.poll() is None:
                megabytes.append(running.megabytes())
                time.sleep(10)
        (origin,) = (which for what, which, _ in running.stamps if what == "origin")
        cards = [(which, t - origin) for what, which, t in running.stamps if what == "card"]
        awards = {which: t - origin for what, which, t in running.stamps if what == "award"}
        for edge in wins:
            awarded.append((awards.get(edge, math.inf) - edge) / MS)
            call = ("pile", round(edge / SECOND, 6))
            last = max(browser.calls.get(call, math.inf) for browser in running.browsers)
            shown.append((last - origin - edge) / MS)
        uncovered += [(known_at(card, cards) - card.uncovered) / MS for card in laid]
        landed += [(known_at(card, cards) - card.landed) / MS for card in laid if not card.hidden]
    if covered:
        yield slowest("edge to award, with a hand over the pile", awarded, 250)
        return
    who = "baseline: " * baseline
    yield slowest(f"{who}edge to award", awarded, None if baseline else 30)
    yield slowest(f"{who}edge to the last browser", shown)
    yield slowest(f"{who}card uncovered to known", uncovered, None if baseline else 100)
    yield slowest(f"{who}card landed under fingertips to known", landed)
    yield Figure(f"{who}memory in those games", max(megabytes), "MB", None if baseline else 300)


def phase(view: View) -> tuple[int, str]:
    return (view["match"]["number"], view["match"]["phase"]) if view["match"] else (0, "")


def next_phase(browser: Browser, last: tuple[int, str]) -> tuple[int, str]:
    browser.until(lambda view: phase(view) != last)
    return phase(browser.view)


def evening(games: int) -> Iterator[Figure]:
    """Rematches in one host, each ended by the match clock, with the frames for a clock."""
    rounds, megabytes = Rounds("slamwich", 10 * games, fps=30, hurried=True), list[float]()
    with closing(Running(table(rounds, "deal", "--set", "limit_s=4"), BROWSERS)) as running:
        browser, now = running.browsers[0], (0, "")
        while len(megabytes) < games:
            if (now := next_phase(browser, now))[1] == "deal":
                browser.send("start")
            elif now[1] == "over":
                megabytes.append(running.megabytes())
                browser.send("rematch")
    span = max(1, round(games * SETTLED))
    early, late = np.median(megabytes[span : 2 * span]), np.median(megabytes[-span:])
    piles = sum(kind == "pile" for kind, _ in browser.calls)
    yield Figure(f"memory at most, in {games} games", max(megabytes), "MB", 300, f"{piles} piles")
    yield Figure("its growth", float(late - early), "MB", FLAT_MB, f"from {early:.1f}")


def start() -> Iterator[Figure]:
    """From the command until a browser shows the match, which waits for the camera's process."""
    video, edges = home() / "table.avi", home() / "edges.csv"
    film = cv2.VideoWriter(str(video), cv2.VideoWriter.fourcc(*"MJPG"), 30, SIZE)
    for frame in islice(RoundsCamera(Rounds("ratscrew", 1, fps=30)).frames(), 150):
        film.write(frame.picture)
    film.release()
    edges.write_text("t,pad\n")
    for game, kind in GAMES.items():
        command = ["-m", "slapref", "play", "--players", "Ana,Ben", "--game", game]
        command += ["--camera", str(video), "--pads", str(edges)]
        command += ["--deck", catalog.DEMO if kind == "taught" else kind]
        times = []
        for _ in range(STARTS):
            with closing(Running(command)) as running:
                running.browsers[0].until(lambda view: view["match"])
                times.append((time.monotonic_ns() - running.began) / SECOND)
        note = f"the slowest of {STARTS}; median {np.median(times):.2f}"
        yield Figure(f"start to ready, {kind} deck", max(times), "s", 2, note)


def answered(browser: Browser, do: str, **fields: object) -> float:
    """Milliseconds until the browser shows the call that it leads to."""
    calls, began = len(browser.calls), time.monotonic_ns()
    browser.send(do, **fields)
    browser.until(lambda _: len(browser.calls) > calls)
    return (time.monotonic_ns() - began) / MS


def long_match(flips: int) -> Iterator[Figure]:
    resumed, undone = [], []
    for _ in range(STARTS):
        store_long_match(flips)
        began = time.monotonic_ns()
        if not unfinished(simulated=False):
            sys.exit("the long match cannot be resumed")
        found = (time.monotonic_ns() - began) / MS
        with closing(Running(table(Rounds("slamwich", 1), "offer"))) as running:
            browser = running.browsers[0]
            browser.until(lambda view: view["stage"] == "offer")
            time.sleep(0.5)
            began = time.monotonic_ns()
            browser.send("resume")
            browser.until(lambda view: view["match"])
            resumed.append(found + (time.monotonic_ns() - began) / MS)
            time.sleep(1)
            undone += [answered(browser, "correct", words=["undo"]) for _ in range(UNDOS)]
    for name, times in (("resume", resumed), ("undo", undone)):
        note = f"the slowest of {len(times)}; median {np.median(times):.0f}"
        yield Figure(f"{name} in a match of {flips:,} flips", max(times), "ms", 100, note)
