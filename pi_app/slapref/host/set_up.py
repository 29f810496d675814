"""What has been chosen, and the stages in which it is chosen. It keeps the devices to match."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from slapref.core.clock import MS
from slapref.core.errors import BadInputError
from slapref.core.observations import Clear, Fault, Flip, Named, Observation, Slap, Trouble
from slapref.devices.sound.chimes import Chime
from slapref.devices.sound.microphone import Microphone
from slapref.host import dealing, preferences
from slapref.host.draft import Draft
from slapref.host.outlets import Outlets
from slapref.host.practice import Practice
from slapref.host.preferences import Player, Preferences
from slapref.host.rig import Rig
from slapref.notation.words import trouble_line
from slapref.rules.deal import Deal
from slapref.rules.games import SLAM, Game, game_called
from slapref.vision.decks import deck_file
from slapref.vision.worker import Preview, Report, Sighting

if TYPE_CHECKING:
    from slapref.system.box import Box

STAGES = ("home", "camera", "seats", "deck", "teach", "review", "rules", "practice", "doctor")
PREVIEWED = ("camera", "teach", "practice", "doctor")
SEATS = 6


@dataclass(frozen=True)
class Occasion:
    scratch: Path  # for pictures that are not kept
    recorded: bool = False  # play starts at once, and the evening ends with the recording
    simulated: bool = False
    rematches: bool = True
    resumable: bool = True  # after Ctrl-C; a match that crashed always is
    remembered: bool = True  # whether changes to the settings are stored
    address: str = ""  # of the page
    box: "Box | None" = None  # where it runs as a service, with no screen
    recordings: Path | None = None  # the folder in which to keep each game's video


class SetUp:
    def __init__(self, rig: Rig, outlets: Outlets, chosen: Preferences, occasion: Occasion) -> None:
        self.stage, self.chosen = "home" if chosen.set_up and chosen.players else "camera", chosen
        self.draft = Draft(occasion.scratch)
        self.microphone: Microphone | None = None
        self.top: str | None = None  # the card that lies there
        self._rig, self._outlets, self._occasion = rig, outlets, occasion
        self._practice: Practice | None = None
        self._sighting: dict[str, Any] | None = None
        self._pad_faults: dict[int | None, str] = {}
        self._decks = deck_file.taught_decks()
        self._last_hit = (0, -1)

    @property
    def game(self) -> Game:
        return game_called(self.chosen.game)

    @property
    def deck(self) -> str:
        return dealing.deck_of(self.chosen)

    @property
    def troubles(self) -> dict[str, str]:
        voice, deaf = self._outlets.voice, self.microphone and not self.microphone.working
        own = {
            "speaker": voice.trouble if voice else "",
            "microphone": "the microphone is unplugged. Plug it back in." * bool(deaf),
        }
        return self._rig.troubles | {device: line for device, line in own.items() if line}

    def enter(self, stage: str, deck: str | None = None, deal: Deal | None = None) -> None:
        game, players = (deal.game, deal.players) if deal else (self.game, self.chosen.players)
        on_a_mat = game is SLAM and stage == "rules"
        deck = self.deck if stage == "practice" or on_a_mat else deck
        self.stage, self._practice, self._decks = stage, None, deck_file.taught_decks()
        aim = dealing.aim_at(deck, game, self.chosen, len(players))
        if self._rig.aim(replace(aim, lessons=self.draft.folder if stage == "teach" else None)):
            self.top = None
        previewed = stage in PREVIEWED or on_a_mat
        self._rig.send(Preview(self._occasion.scratch / "preview.jpg" if previewed else None))
        if stage == "practice":
            since = self._rig.now() + 500 * MS  # the card that lies there already is no flip
            self._practice = Practice(self.chosen.players, self._outlets, since)

    def change(self, changes: dict[str, Any]) -> None:
        if self._occasion.simulated and {"camera", "pads", "pins"} & set(changes):
            raise BadInputError("this table is simulated. Run `slapref play` for real devices.")
        if self._occasion.simulated:
            self._keep_the_table(preferences.changed(self.chosen, changes))
        changes = {"box": []} | changes if "camera" in changes else changes
        self.remember(changes)
        self._decks = deck_file.taught_decks()
        if {"box", "game", "view", "side"} & set(changes):
            self.enter(self.stage)
        if "camera" in changes:
            self._sighting = None
            self._rig.open_camera(self.chosen.camera)
        if {"pads", "pins"} & set(changes):
            self._pad_faults.clear()
            self._rig.open_pads(self.chosen.pads, self.chosen.pins)
        if {"rules", "shout_db"} & set(changes):
            self.listen("shout=on" in self.chosen.rules)

    def _keep_the_table(self, wanted: Preferences) -> None:
        laid, asked = ((c.game == SLAM.name, c.view, c.side) for c in (self.chosen, wanted))
        if asked != laid:
            view = f" --view {wanted.view}" * (wanted.game == SLAM.name)
            raise BadInputError(
                f"this simulated table is laid for another game or view. "
                f"Run `slapref demo --game {wanted.game}{view}`."
            )

    def remember(self, changes: dict[str, Any]) -> None:
        self.chosen = preferences.changed(self.chosen, changes)
        if self._occasion.remembered:
            preferences.store(self.chosen, changes)

    def keep_deck(self, name: str) -> None:
        self.draft.store(name)
        self.draft = Draft(self._occasion.scratch)
        self.remember({"deck": name.casefold(), "game": "slamwich"})
        self.enter("rules")

    def listen(self, wanted: bool) -> None:
        voice = self._outlets.voice
        if self.microphone and not wanted:
            self.microphone.close()
            self.microphone = None
        elif self.microphone:
            self.microphone.gate.loud_db = self.chosen.shout_db
        elif wanted:
            self.microphone = Microphone(
                self.chosen.shout_db, lambda: bool(voice and voice.is_heard)
            )

    def hear(self, reports: list[Report], heard: list[Observation]) -> None:
        if self._practice:
            self._practice.hear(reports, heard)
        for report in reports:
            for seen in report.observations:
                if isinstance(seen, Flip | Named | Clear):
                    self.top = getattr(seen, "card", None)
            for news in report.news:
                if isinstance(news, Sighting):
                    self._sighting = asdict(news) | {"lag_ms": (self._rig.now() - report.t) // MS}
                elif self.stage in ("teach", "review"):
                    self.draft.add(news)
        for fault in (seen for seen in heard if isinstance(seen, Fault)):
            self._pad_faults.pop(fault.player, None)
            if fault.trouble not in (Trouble.WORKING, Trouble.LOST_EDGES):
                pad = None if fault.player is None else f"Pad {fault.player + 1}"
                self._pad_faults[fault.player] = trouble_line(fault.trouble, pad)
        for slap in (seen for seen in heard if isinstance(seen, Slap) and not seen.echo):
            if self.stage == "seats":
                self._last_hit = (self._last_hit[0] + 1, slap.player)
                self._seat(slap.player)

    def _seat(self, pad: int) -> None:
        players = self.chosen.players
        if len(players) < SEATS and all(player.pad != pad for player in players):
            with suppress(BadInputError):
                self.remember(
                    {"players": [*map(asdict, (*players, Player(f"Player {pad + 1}", pad)))]}
                )
            self._outlets.say("", Chime.GOOD)

    def _mat_view(self) -> dict[str, Any]:
        mat = dealing.mat_for(self.chosen, len(self.chosen.players))
        return {"piles": mat.piles, "layouts": mat.layouts}

    def view(self) -> dict[str, Any]:
        pads, microphone = self._rig.pads, self.stage == "rules" and self.microphone
        return {
            "stage": self.stage,
            "preferences": asdict(self.chosen),
            "decks": self._decks,
            "draft": self.draft.view() if self.stage in ("teach", "review") else None,
            "practice": self._practice and self._practice.view(),
            "sighting": self._sighting,
            "mat": self._mat_view() if self.game is SLAM else None,
            "level_db": round(microphone.gate.level_db) if microphone else None,
            "pads": {"kind": pads.kind, "tie_ms": pads.tie_ms, "hit": self._last_hit}
            | {"calibrated": bool(pads.calibration), "faults": [*self._pad_faults.values()]},
            "simulated": self._occasion.simulated,
            "recorded": self._occasion.recorded,
            "troubles": self.troubles,
        }
