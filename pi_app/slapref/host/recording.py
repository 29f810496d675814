"""Keeps a game's video and pad edges, with all else that is needed to referee it again."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

from slapref.core.clock import MS, format_time
from slapref.core.files import save
from slapref.host.match import Match
from slapref.host.preferences import Preferences
from slapref.rules.games import SLAM
from slapref.rules.settings import house_rules
from slapref.storage import journal
from slapref.vision.decks import deck_file
from slapref.vision.recorder import Tape

FORMAT = 1


class Recording:
    def __init__(self, folder: Path, match: Match, chosen: Preferences) -> None:
        self.folder = folder / match.journal.path.stem
        while self.folder.exists():  # a match's number is used again once it is deleted
            self.folder = self.folder.with_name(f"{self.folder.name}+")
        self._match, self._chosen, self._rolling = match, chosen, False

    def roll(self, send: Callable[[Tape], None]) -> None:
        """It begins with play."""
        started_at, deck = self._match.referee.opening.started_at, self._match.seating.deck
        if self._rolling or started_at is None:
            return
        self._rolling = True
        self.folder.mkdir(parents=True)
        send(Tape(self.folder / "video.avi", started_at))
        about = {"format": FORMAT, "arguments": self._arguments()}
        (self.folder / "game.json").write_text(json.dumps(about, indent=1))
        if deck in deck_file.taught_decks():
            shutil.copyfile(deck_file.deck_path(deck), self.folder / f"{deck}.zip")

    def _arguments(self) -> list[str]:
        deal, chosen = self._match.table.deal, self._chosen
        names = [name.replace(",", " ") for name in deal.players]
        starts = zip(names, deal.head_starts, strict=False)
        return [
            *("play", "--headless", "--camera=video.avi", "--pads=pads.csv"),
            *(f"--game={deal.game.name}", f"--deck={self._match.seating.deck}"),
            f"--players={','.join(names)}",
            *[f"--pile={','.join(map(str, chosen.box))}"] * bool(chosen.box),
            *(f"--view={chosen.view}", f"--side={chosen.side}") * (deal.game is SLAM),
            *(f"--head-start={name}={time // MS}" for name, time in starts),
            *(f"--set={rule}" for rule in house_rules(deal.settings) if rule != "shout=on"),
        ]

    def stop(self, send: Callable[[Tape], None]) -> bool:
        """The match has been closed. Returns whether anything was recorded."""
        if not self._rolling:
            return False
        send(Tape(None))
        stored, order = journal.read_record(self._match.journal.path), [*self._match.pad_map.owners]
        edges = (edge for body in stored.bodies("edges") for edge in json.loads(body))
        rows = [
            f"{format_time(t)},{order.index(p) + 1}" for t, p, down in edges if down and p in order
        ]
        calls = [body for body in stored.bodies("call") if json.loads(body)["call"] != "margin"]
        for name, lines in (
            ("pads.csv", ["t,pad", *rows]),
            ("script.txt", stored.lines),
            ("calls.jsonl", calls),
        ):
            save(self.folder / name, "\n".join([*lines, ""]).encode())
        return True
