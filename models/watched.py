"""Watches labelled play, and keeps each pile's evidence beside the truth."""

import pickle
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from family.recording import Recording as Film
from flips import Scene, pack
from games import GAMES, set_up
from recordings import Event, Recording
from slam import PLAYERS, landings
from slapref.core.clock import SECOND
from slapref.devices.camera.frames import Frame
from slapref.devices.camera.opencv import VideoFile
from slapref.rules.deal import even_deal
from slapref.rules.games import game_called
from slapref.rules.settings import Settings
from slapref.rules.slam.description import SLAM
from slapref.simulator import standard_deck
from slapref.simulator.moves import filmed
from slapref.simulator.slam_game import SlamGame, slam_table
from slapref.vision.decks import deck_file
from slapref.vision.decks.learning import NullReader
from slapref.vision.mat import Mat
from slapref.vision.messages import WatchConfig
from slapref.vision.read.reading import Reader
from slapref.vision.track.decoder import Decoder, PileEvent
from slapref.vision.track.evidence import Evidence
from slapref.vision.track.history import Priors
from slapref.vision.track.watcher import Watcher
from slapref.vision.worker import watcher_for

TEACHING = 5  # one scene in so many is watched with no card known, as when a deck is taught
FAMILY_SECONDS, FAMILY_SLIPS = 45, 0.25  # short games show more tables, with many penalties
Source = TypeVar("Source")


@dataclass(frozen=True)
class Watched:
    evidence: list[tuple[int, list[Evidence]]]  # each frame's
    priors: Priors
    truth: list[Event] = field(default_factory=list)
    doings: list[tuple[float, float, str]] = field(default_factory=list)


class EvidenceLog(Decoder):
    def __init__(self) -> None:
        super().__init__()
        self.frames: list[tuple[int, list[Evidence]]] = []

    def decide(self, now: int, evidence: list[Evidence], priors: Priors) -> list[PileEvent]:
        self.frames.append((now, evidence))
        return []


def watched(frames: Iterable[Frame], watcher: Watcher) -> list[Watched]:
    """Return the evidence of each pile."""
    watcher.decoders = logs = [EvidenceLog() for _ in watcher.decoders]
    for frame in frames:
        watcher.see(frame)
    watcher.finish()
    return [Watched(log.frames, watcher.priors) for log in logs]


def watched_recording(recording: Recording) -> list[Watched]:
    deck = recording.deck
    if isinstance(deck, Path):
        reader: Reader = deck_file.reader_of(deck_file.lessons_in(deck))
    else:
        reader = deck_file.open_reader(deck)
    config = WatchConfig(str(deck), box=recording.pile, twins=deck != "standard")
    watcher = watcher_for(config, reader) if recording.game else Watcher(reader, recording.pile)
    (pile,) = watched(VideoFile(recording.video).frames(), watcher)
    return [replace(pile, truth=recording.events, doings=recording.doings)]


def watched_scene(seed: int) -> list[Watched]:
    scene = Scene(seed)
    truth = [Event(end - 0.1, "flip", card) for _, end, card, _ in scene.flips]
    (pile,) = watched(scene.frames(), Watcher(scene.reader if seed % TEACHING else NullReader()))
    doings = [(t, t + 1, what) for t, what in scene.others]
    return [replace(pile, truth=truth, doings=doings)]


def watched_family(hands: Path, seed: int) -> list[Watched]:
    film = Film(hands, game_called(GAMES[seed % 2]), seed, FAMILY_SECONDS, FAMILY_SLIPS)
    recording, config = set_up(film)
    (pile,) = watched(film.frames(), watcher_for(config, deck_file.open_reader(film.deck.name)))
    return [replace(pile, truth=recording.events, doings=recording.doings)]


def watched_slam(seed: int) -> list[Watched]:
    mat = Mat(2 + seed % 3)
    game = SlamGame(even_deal(SLAM, PLAYERS[: mat.players], Settings()), mat, seed, rounds=2)
    faces: dict[str, np.ndarray] = pack(("neoclassical", "tigullio")[seed // 3 % 2])[0]
    stage = slam_table(mat, seed, lambda card: faces.get(card, standard_deck.face(card)))
    config = WatchConfig("standard", mat=mat, twins=mat.players > 2)
    watcher = watcher_for(config, deck_file.open_reader("standard"))
    return [
        replace(
            pile,
            truth=[
                Event(t / SECOND, "flip", card)
                for t, on, card, *_ in landings(game.truth)
                if on == number
            ],
        )
        for number, pile in enumerate(watched(filmed(stage, game.moves), watcher))
    ]


def kept(path: Path, watch: Callable[[Source], list[Watched]], source: Source) -> list[Watched]:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(watch(source)))
    found: list[Watched] = pickle.loads(path.read_bytes())
    return found
