"""One seed's game: its frames, its pad edges and the truth about it."""

import json
import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from family import decks
from family.acting import Acting
from family.camera import Camera
from family.drawing import Scene
from family.game import SLIPS, FamilyGame
from family.people import seat_players
from family.style import choose_style
from family.table import SIZE, set_table
from slapref.core.calls import Kind
from slapref.core.clock import SECOND
from slapref.devices.camera.frames import Frame
from slapref.notation import words
from slapref.rules.deal import even_deal
from slapref.rules.game import Game
from slapref.rules.settings import Settings

CALL_FIELDS = {
    Kind.PILE: ("call", "player", "reason", "cards"),
    Kind.SLIP_SLAP: ("call", "player"),
}
AFTERWARDS = 2  # seconds of film after the last deed


class Recording:
    def __init__(
        self, hands: Path, game: Game, seed: int, seconds: float = math.inf, slips: float = SLIPS
    ) -> None:
        rng = np.random.default_rng(seed)
        self.name = f"{game.name}-{seed}"
        self.style = style = choose_style(rng, seed)
        self._table = set_table(rng, style)
        self._pile = self._table.box(1.6) if rng.random() < 0.25 else None
        self.deck = decks.sandwiches(rng) if game.deck.taught else decks.standard(rng, style.aside)
        self._players = seat_players(rng, hands, style, self._table, self.deck.card_mm)
        self.deal = even_deal(game, style.players, Settings())
        self._acting = Acting(rng, style, self.deck, self._players)
        self.game = FamilyGame(self.deal, [seed, 1], self._acting, self._players, seconds, slips)
        # A last race that nobody wins ends the game some time after the last card.
        self._seconds = max(self._acting.free, self.game.state.now / SECOND) + AFTERWARDS
        self._camera = Camera(np.random.default_rng([seed, 2]), style, self._seconds)

    def frames(self, times: Iterable[float] | None = None) -> Iterator[Frame]:
        """Yield every frame, or those at some rising times."""
        scene, fps = Scene(self._table, self._acting.tracks, self._camera.exposure), self.style.fps
        for t in times or (frame / fps for frame in range(round(self._seconds * fps))):
            yield Frame(round(t * SECOND), self._camera.photograph(t, scene.picture(t)))

    def pads(self) -> str:
        rows = (f"{edge.t / SECOND:.6f},{edge.pad + 1}\n" for edge in sorted(self.game.edges))
        return "t,pad\n" + "".join(rows)

    def truth(self) -> dict[str, object]:
        style, game, state = self.style, self.game, words.state_fields(self.game.state.table)
        said = [(call.kind, dict(words.call_fields(call, self.deal))) for call in game.calls]
        doings = sorted(self._acting.doings + self._camera.doings)
        return {
            "habits": sorted([*style.habits, style.surface, f"{style.fps}fps"]),
            "flips": game.flips,
            "clears": game.clears,
            "players": style.players,
            "state": {"hands": state["hands"], "pile": state["pile"], "winner": state["winner"]},
            "calls": [
                {name: fields[name] for name in CALL_FIELDS[kind]}
                for kind, fields in said
                if kind in CALL_FIELDS
            ],
            "game": self.deal.game.name,
            "deck": self.deck.name,
            "design": self.deck.design,
            "pile": self._pile,
            "tones": [player.build.tone for player in self._players],
            "doings": [(round(start, 3), round(end, 3), what) for start, end, what in doings],
        }

    def write(self, folder: Path) -> None:
        """Write the video, the pad edges and, last, the truth."""
        folder.mkdir(parents=True, exist_ok=True)
        codec = cv2.VideoWriter.fourcc(*"mp4v")
        video = cv2.VideoWriter(str(folder / f"{self.name}.mp4"), codec, self.style.fps, SIZE)
        for frame in self.frames():
            video.write(frame.picture)
        video.release()
        (folder / f"{self.name}.pads.csv").write_text(self.pads())
        (folder / f"{self.name}.truth.json").write_text(json.dumps(self.truth()) + "\n")
