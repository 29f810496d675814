"""Keeps a game's video and pad edges, with all else that is needed to referee it again."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from slapref.core.clock import MS, format_time
from slapref.core.disk_space import over_cap
from slapref.core.files import home, read_bytes, save
from slapref.core.log import log, logged
from slapref.core.observations import Pad
from slapref.protocol.preferences import Preferences
from slapref.rules.game import Deal
from slapref.rules.settings import house_rules
from slapref.storage.journal import StoredMatch
from slapref.vision.decks import catalog
from slapref.vision.messages import RecordCommand

FORMAT = 1
MOST_MB = 6_000  # of earlier recordings in slapref's own folder


def usual_folder() -> Path:
    return home() / "recordings"


def delete_oldest() -> None:
    """Keep slapref's own folder within its cap. A folder that the owner named is theirs to tidy."""
    with logged(OSError):
        abouts = sorted(usual_folder().glob("*/game.json"), key=lambda about: about.stat().st_mtime)
        for folder in over_cap([about.parent for about in abouts], MOST_MB):
            log.info("deleting the recording %s", folder.name)
            shutil.rmtree(folder)


@dataclass
class Recording:
    folder: Path
    deal: Deal
    chosen: Preferences
    deck: str
    started: bool = False

    def __post_init__(self) -> None:
        delete_oldest()  # at the deal, when no call can be held up

    def start(self, started_at: int) -> RecordCommand:
        """Make the folder, and return the command that starts the video."""
        self.started = True
        while self.folder.exists():  # a match's number is used again once it is deleted
            self.folder = self.folder.with_name(f"{self.folder.name}+")
        about = {"format": FORMAT, "arguments": self._arguments()}
        save(self.folder / "game.json", json.dumps(about, indent=1).encode(), sync=False)
        if self.deck in catalog.taught_decks():
            deck = read_bytes(catalog.deck_path(self.deck), catalog.MAX_MB)
            save(self.folder / f"{self.deck}.zip", deck, sync=False)
        return RecordCommand(self.folder / "video.avi", started_at)

    def _arguments(self) -> list[str]:
        deal, chosen = self.deal, self.chosen
        names = [name.replace(",", " ") for name in deal.players]
        starts = zip(names, deal.head_starts, strict=False)
        return [
            *("play", "--headless", "--camera=video.avi", "--pads=pads.csv"),
            *(f"--game={deal.game.name}", f"--deck={self.deck}"),
            f"--players={','.join(names)}",
            *([f"--pile={','.join(map(str, chosen.box))}"] if chosen.box else ()),
            *((f"--view={chosen.view}", f"--side={chosen.side}") if deal.game.pile_each else ()),
            *(f"--head-start={name}={time // MS}" for name, time in starts),
            *(() if deal.settings.heal else ("--set=heal=off",)),
            *(f"--set={rule}" for rule in house_rules(deal.settings) if rule != "shout=on"),
        ]

    def finish(self, stored: StoredMatch, pads: list[Pad]) -> None:
        """Save the match's edges, script and calls beside the video."""
        edges = (edge for body in stored.bodies("edges") for edge in json.loads(body))
        rows = [
            f"{format_time(t)},{pads.index(p) + 1}" for t, p, down in edges if down and p in pads
        ]
        calls = [body for body in stored.bodies("call") if json.loads(body)["call"] != "margin"]
        for name, lines in (
            ("pads.csv", ["t,pad", *rows]),
            ("script.txt", stored.lines),
            ("calls.jsonl", calls),
        ):
            save(self.folder / name, "\n".join([*lines, ""]).encode())
