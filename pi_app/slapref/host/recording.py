"""Keeps a game's video and pad edges, with all else that is needed to referee it again."""

import json
import shutil
from pathlib import Path

from slapref.core.clock import MS, format_time
from slapref.core.errors import BadInputError
from slapref.core.files import save
from slapref.host.devices import Devices
from slapref.host.match import Match
from slapref.host.outputs import Outputs
from slapref.protocol.preferences import Preferences
from slapref.rules.settings import house_rules
from slapref.storage import journal
from slapref.vision.decks import catalog
from slapref.vision.messages import RecordCommand

FORMAT = 1


class Recording:
    def __init__(self, folder: Path, match: Match, chosen: Preferences) -> None:
        self.folder = folder / match.journal.path.stem
        while self.folder.exists():  # a match's number is used again once it is deleted
            self.folder = self.folder.with_name(f"{self.folder.name}+")
        self._match, self._chosen, self._started = match, chosen, False

    def start(self, devices: Devices, outputs: Outputs) -> None:
        """Start recording, if play has started and this has not."""
        started_at, deck = self._match.referee.started_at, self._match.seating.deck
        if self._started or started_at is None:
            return
        self._started = True
        try:
            self.folder.mkdir(parents=True)
            devices.send(RecordCommand(self.folder / "video.avi", started_at))
            about = {"format": FORMAT, "arguments": self._arguments()}
            (self.folder / "game.json").write_text(json.dumps(about, indent=1))
            if deck in catalog.taught_decks():
                shutil.copyfile(catalog.deck_path(deck), self.folder / f"{deck}.zip")
        except OSError as error:
            outputs.warn(f"The game is not being recorded: {error.strerror}.")

    def _arguments(self) -> list[str]:
        deal, chosen = self._match.table.deal, self._chosen
        names = [name.replace(",", " ") for name in deal.players]
        starts = zip(names, deal.head_starts, strict=False)
        return [
            *("play", "--headless", "--camera=video.avi", "--pads=pads.csv"),
            *(f"--game={deal.game.name}", f"--deck={self._match.seating.deck}"),
            f"--players={','.join(names)}",
            *([f"--pile={','.join(map(str, chosen.box))}"] if chosen.box else ()),
            *((f"--view={chosen.view}", f"--side={chosen.side}") if deal.game.pile_each else ()),
            *(f"--head-start={name}={time // MS}" for name, time in starts),
            *(f"--set={rule}" for rule in house_rules(deal.settings) if rule != "shout=on"),
        ]

    def stop(self, devices: Devices, outputs: Outputs) -> None:
        if not self._started:
            return
        devices.send(RecordCommand(None))
        try:
            self._save_evidence()
            outputs.warn(f"The game is recorded in {self.folder}.")
        except BadInputError as error:
            outputs.warn(str(error))

    def _save_evidence(self) -> None:
        stored, order = journal.read_record(self._match.journal.path), [*self._match.pads]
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
