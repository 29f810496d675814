"""Fifty tables on one desk, through Mosquitto: how long a score takes to reach a browser.

Every result is followed by its record, so that records flow as fast as the desk takes them.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import numpy as np
from websockets.sync.client import connect

from slapref.core.calls import FILMED
from slapref.core.files import home, replacing
from slapref.core.network import listening
from slapref.link import broker
from slapref.link.ticket import Ticket
from slapref.link.transport import TableLink
from slapref.protocol.desk_setup import Plan, Player
from slapref.protocol.messages import News, Result, Score
from slapref.storage import journal
from slapref.storage.record import archive, contents
from slapref.tournament import records
from slapref.tournament.desk import Desk

TABLES, SEATS, SECONDS = 50, 4, 40
FLIP_S, GAME_S = 0.7, 8
FRAMES, FRAME_BYTES = 100, 15_000
LOOPBACK = ("--host", "127.0.0.1")


@contextmanager
def running(*arguments: object) -> Iterator[None]:
    command = [sys.executable, "-m", "slapref", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


def free_port() -> int:
    with listening(0, host="127.0.0.1") as probe:
        return int(probe.getsockname()[1])


class Game:
    """A simulated game, with noise for frames, whose record is written under any game's id."""

    def __init__(self) -> None:
        command = [sys.executable, "-m", "slapref", "demo", "--headless", "--seed", "1"]
        subprocess.run(command, capture_output=True, check=True)
        stored = journal.read_match(next(home().rglob("matches/*.sqlite")))
        t = next(c["t"] for c in map(json.loads, stored.bodies("call")) if c["call"] in FILMED)
        self._lines = contents.lines_of(stored)
        self._frames = [
            (f"{contents.folder_of(t)}/{ms}.jpg", os.urandom(FRAME_BYTES)) for ms in range(FRAMES)
        ]

    def write(self, folder: Path, game: str) -> str:
        lines = [*self._lines, contents.line_of("event", {"game": game})]
        with replacing(folder / f"{game}.slapref", sync=False) as draft, draft.open("wb+") as file:
            return archive.pack(file, lines, self._frames)


class Table:
    """Its first hand counts its flips, so that each score can be known again."""

    def __init__(self, joined: Ticket, start: float, played: Game) -> None:
        self._folder, self._played = home() / f"table{joined.table}", played
        self.sent: dict[int, float] = {}
        self.games = 0
        self._post = TableLink(joined, self._folder)
        self._news, self._flip_at, self._end_at = News(), start, start + GAME_S

    def close(self) -> None:
        self._post.close()

    def play(self, now: float) -> None:
        orders = self._post.exchange(self._news)
        if not orders or not orders.games or now < self._flip_at:
            return
        game, hands = orders.games[0].id, (len(self.sent), 0, 0, 0)
        self.sent[hands[0]], self._flip_at = now, now + FLIP_S
        if now > self._end_at:
            self._end_at, self.games = now + GAME_S, self.games + 1
            del self.sent[hands[0]]
            digest = self._played.write(self._folder, game)
            self._news = News(
                results=(Result(game=game, places=(1, 2, 3, 4), hands=hands, digest=digest),)
            )
        else:
            self._news = News(score=Score(game=game, phase="play", hands=hands))
        self._post.exchange(self._news)


def main() -> None:
    with ExitStack() as stack:
        os.environ["SLAPREF_HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
        with closing(Desk()) as desk:
            desk.add_players([Player(f"Player {n}") for n in range(TABLES * SEATS)])
            desk.set_plan(Plan(seats=SEATS, games=12))
            desk.start()
        port, lines = free_port(), ("--tables", TABLES, *LOOPBACK)
        stack.enter_context(running("broker", *lines, "--port", free_port()))
        stack.enter_context(running("desk", "--port", port, *LOOPBACK))
        played = Game()
        time.sleep(5)
        began, address = time.monotonic(), f"localhost:{port}"
        tables = [
            stack.enter_context(closing(Table(joined, began + GAME_S * n / TABLES, played)))
            for n, joined in enumerate(broker.stored_tickets()[1:])
        ]
        socket = stack.enter_context(
            connect(
                f"ws://{address}/live",
                additional_headers={"Origin": f"http://{address}"},
                proxy=None,
            )
        )
        shown: dict[tuple[int, int], float] = {}
        while (now := time.monotonic()) < began + SECONDS + 3:
            for table in tables if now < began + SECONDS else ():
                table.play(now)
            try:
                scores = json.loads(socket.recv(0.02))["event"]["scores"]
            except TimeoutError:
                continue
            for score in (score for score in scores if score["hands"]):
                shown.setdefault((score["table"] - 1, score["hands"][0]), time.monotonic())
        sizes = [path.stat().st_size for path in records.root().glob("*/*.slapref")]
        verdicts = [
            json.loads(path.read_bytes())["verdict"] for path in records.root().glob("*/*.json")
        ]
    sent = {(n, flip): at for n, table in enumerate(tables) for flip, at in table.sent.items()}
    delays = np.array([shown.get(score, np.inf) - at for score, at in sent.items()]) * 1000
    print(
        f"{len({table for table, _ in shown})} tables, {len(delays)} scores and "
        f"{sum(table.games for table in tables)} results: half showed within "
        f"{np.median(delays):.0f} ms, and all within {delays.max():.0f} ms. Meanwhile "
        f"{len(sizes)} records came, of {sum(sizes) / 1e6:.0f} MB, "
        f"and {len(verdicts)} were verified"
    )
    sys.exit(bool(delays.max() > 1000) or not sizes or bool({*verdicts} - {"sound"}))


if __name__ == "__main__":
    main()
