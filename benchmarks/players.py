"""Times a player's page among 2,000 stored matches, and the calls of a game that goes on meanwhile.

The matches are whole simulated games, with their pads' edges. A few dozen differ, and the rest
are copies of them under later dates. The table's processes share one core.
"""

import argparse
import json
import math
import os
import shutil
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from random import Random
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
from playwright.sync_api import sync_playwright

from figures import Figure, slowest
from rounds import Rounds
from running import Running
from slapref.cli.demo import taught_deck
from slapref.core.clock import MS
from slapref.core.files import home
from slapref.core.observations import Observation
from slapref.devices.pads.edges import Edge
from slapref.referee.pad_map import usual_pads
from slapref.referee.referee import MatchState
from slapref.rules.deal import even_deal
from slapref.rules.game import Deal
from slapref.rules.games import SLAMWICH
from slapref.rules.settings import Settings
from slapref.rules.slam.description import SLAM
from slapref.simulator.game import SimulatedGame, pack
from slapref.simulator.slam_game import SlamGame
from slapref.storage import journal
from slapref.storage.journal import Journal, Seating
from slapref.vision.mat import Mat
from slapref.web import pairing
from whole_table import table

OTHERS = ("Ben", "Cy", "Di", "Eve", "Flo")  # Ana is in every match
DIFFERENT, OPENINGS, GOAL_MS = 40, 20, 300
PAGE = "/api/players/page?name=Ana"
OPEN_PAGE = """async () => {
  const began = performance.now();
  document.querySelector('a[href="#/players/Ana"]').click();
  while (!document.querySelector(".totals")) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return performance.now() - began;
}"""


class WatchedGame(SimulatedGame):
    def __init__(self, deal: Deal, seed: int) -> None:
        self.truth: list[Observation] = []
        super().__init__(deal, seed)

    def _tell(self, observation: Observation) -> None:
        self.truth.append(observation)
        super()._tell(observation)


def played(seed: int) -> tuple[Deal, list[Observation], list[Edge]]:
    """A whole game: Slamwich for two to four or, one time in five, Slam for two."""
    rng, settings = Random(seed), Settings()
    game: SlamGame | WatchedGame
    if seed % 5:
        names = ["Ana", *rng.sample(OTHERS, rng.randint(1, 3))]
        deal = even_deal(SLAMWICH, names, settings, cards=len(pack(SLAMWICH, settings)))
        game = WatchedGame(deal, seed)
    else:
        deal = even_deal(SLAM, ["Ana", rng.choice(OTHERS)], settings)
        game = SlamGame(deal, Mat(2, False, "bottom"), seed)
    return deal, game.truth, game.edges


def store_matches(count: int) -> Figure:
    lengths = []
    for seed in range(DIFFERENT):
        deal, observations, edges = played(seed)
        state, seating = MatchState.dealt(deal), Seating("standard", usual_pads(deal), deal.players)
        with closing(Journal(deal, seating, print)) as stored:
            for seen in observations:
                state, calls = state.after(seen)
                stored.record([seen], calls, state.rules.table)
            stored.note_edges(edges, 0)
            stored.note("closed")
        lengths.append(len(observations))
    for number in range(1, count + 1):
        path = home() / "matches" / f"{number}.sqlite"
        if number > DIFFERENT:
            shutil.copyfile(path.with_stem(str(number % DIFFERENT + 1)), path)
        started = datetime.now(UTC) - timedelta(hours=8 * (count - number))
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("UPDATE match SET started = ?", [started.isoformat()])
    size = sum(path.stat().st_size for path in journal.stored_matches().values()) / 1e6
    return Figure(
        f"{count:,} matches", size, "MB", note=f"{np.mean(lengths):.0f} observations each"
    )


def ask(port: int, path: str) -> tuple[Any, float]:
    """A route's answer, and the milliseconds that it took."""
    cookie, began = {"Cookie": f"slapref={pairing.key()}"}, time.monotonic_ns()
    request = Request(f"http://127.0.0.1:{port}{path}", headers=cookie)
    with build_opener(ProxyHandler({})).open(request) as answer:
        return json.load(answer), (time.monotonic_ns() - began) / MS


@contextmanager
def at_home() -> Iterator[int]:
    """Run a table with no camera and no game on, and yield its port."""
    settings = {"format": 1, "set_up": True, "camera": "none", "pads": "tablet", "muted": True}
    seated = [{"name": name, "pad": pad} for pad, name in enumerate(["Ana", "Ben"])]
    (home() / "settings.json").write_text(json.dumps(settings | {"players": seated}))
    with closing(Running(["-m", "slapref", "play"])) as running:
        running.browsers[0].until(lambda view: view["stage"] == "home")
        yield running.port


def after_an_upgrade() -> Iterator[Figure]:
    with at_home() as port:
        answer, total = ask(port, PAGE)
        games = answer["career"]["player"]["games"]
        yield Figure("with no cache, the first figures", total, "ms", note=f"of {games} games")
        while answer["waiting"]:
            answer, ms = ask(port, PAGE)
            total += ms
        games = answer["career"]["player"]["games"]
        yield Figure("with no cache, all counted", total / 1000, "s", note=f"{games} games")


def openings() -> Iterator[Figure]:
    with at_home() as port, sync_playwright() as playwright:
        yield Figure("the first answer after a restart", ask(port, PAGE)[1], "ms", GOAL_MS)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"http://127.0.0.1:{port}/#{pairing.key()}")
        page.get_by_role("link", name="Past matches").wait_for()
        times = []
        for _ in range(OPENINGS):
            page.evaluate("location.hash = '#/players'")
            page.locator(".people a").first.wait_for()
            times.append(page.evaluate(OPEN_PAGE))
    note = f"the slowest of {OPENINGS}; median {np.median(times):.0f}"
    yield Figure("from the tap until the page is drawn", max(times), "ms", GOAL_MS, note)


def calls(races: int, opening: bool) -> Figure:
    """Time the awards of a filmed game, with or without the page being opened all the while."""
    rounds, opened = Rounds("slamwich", races), 0
    with closing(Running(table(rounds, "recording"))) as running:
        running.browsers[0].until(lambda view: view["match"])
        while running.process.poll() is None:
            time.sleep(0.1)
            with suppress(OSError):  # the recording has ended
                opened += opening and bool(ask(running.port, PAGE))
    (origin,) = (which for what, which, _ in running.stamps if what == "origin")
    awards = {which: t - origin for what, which, t in running.stamps if what == "award"}
    delays = [(awards.get(edge, math.inf) - edge) / MS for edge in rounds.played()[3]]
    return slowest(f"edge to award, with the page opened {opened} times", delays, 30)


def figures(matches: int, races: int) -> Iterator[Figure]:
    taught_deck()
    yield store_matches(matches)
    yield from after_an_upgrade()
    yield from openings()
    if races:
        yield from (calls(races, opening) for opening in (False, True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=2000)
    parser.add_argument("--races", type=int, default=30)
    options, missed = parser.parse_args(), False
    with tempfile.TemporaryDirectory() as os.environ["SLAPREF_HOME"]:
        for figure in figures(max(DIFFERENT, options.matches), options.races):
            print(f"{figure}  (load {os.getloadavg()[0]:.1f})", flush=True)
            missed |= figure.missed
    sys.exit(missed)


if __name__ == "__main__":
    main()
