"""What has been chosen, and the steps in which it is chosen. It keeps the devices to match."""

from collections.abc import Iterator, Mapping
from contextlib import nullcontext, suppress
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING

from slapref.core.clock import MS, DeviceTime
from slapref.core.errors import BadInputError
from slapref.core.log import logged
from slapref.core.observations import (
    Clear,
    Flip,
    Hit,
    Named,
    Observation,
    Pad,
    PadFault,
    Shout,
    Trouble,
)
from slapref.devices.pads.wiring import MAX_PADS
from slapref.devices.sound.chimes import Chime
from slapref.host import dealing, playable, preferences
from slapref.host.devices import Devices
from slapref.host.draft import Draft
from slapref.host.outputs import Outputs
from slapref.host.run_mode import RunMode
from slapref.notation.words import trouble_line
from slapref.protocol.commands import Step
from slapref.protocol.preferences import Player, Preferences
from slapref.protocol.set_up_commands import EditGroup, KeepDeck, OfSetUp, OpenDraft, SetPreferences
from slapref.protocol.set_up_views import CameraView, MatView, PadsView, RulesView, SetUpView
from slapref.referee.referee import worst_pair
from slapref.rules.game import Deal, Game
from slapref.rules.games import USUAL, game_called
from slapref.rules.settings import Settings
from slapref.vision.decks import catalog
from slapref.vision.messages import CameraStatus, Mirroring, Preview, Report, WatchConfig

if TYPE_CHECKING:
    from slapref.devices.sound.microphone import Microphone

PREVIEWED = ("devices", "camera", "teach", "rules", "practice", "doctor")
DRAFTING = ("deck", "teach", "review")
DEALT_BY = {"camera", "players", "game", "deck", "rules"}
SEATS = 6


class SetUp:
    def __init__(
        self, devices: Devices, outputs: Outputs, chosen: Preferences, mode: RunMode
    ) -> None:
        first: Step = "camera" if mode.simulated else "devices"
        self.step: Step = "home" if chosen.set_up and chosen.players else first
        self._wanted = chosen  # as it is stored; `chosen` has only the rules that can be played
        self.chosen, self.draft = chosen, Draft(mode.scratch)
        self.top: Named[DeviceTime] | None = None  # the card that lies on the pile
        self._devices, self._outputs, self._mode = devices, outputs, mode
        self._microphone: Microphone | None = None
        self._camera: CameraView | None = None
        self._pad_faults: dict[Pad | None, Trouble] = {}
        self._last_hit = (0, -1)
        self._try_the_deal()
        self._found, self._widest_tie = list[str](), 0
        if outputs.voice:
            outputs.voice.set_volume(chosen.volume, chosen.muted)
            outputs.voice.choose(chosen.speaker)

    @property
    def game(self) -> Game:
        return dealing.game_of(self.chosen)

    @property
    def troubles(self) -> dict[str, str]:
        troubles, voice = dict(self._devices.troubles), self._outputs.voice
        if voice and voice.trouble:
            troubles["speaker"] = voice.trouble
        if self._microphone and not self._microphone.working:
            troubles["microphone"] = "the microphone is unplugged. Plug it back in."
        return troubles

    def _try_the_deal(self) -> None:
        """Find what can be played. It opens the deck, so it is not done for each view."""
        self.chosen = chosen = playable.with_playable_rules(self._wanted)
        self._decks, self._obstacle = catalog.taught_decks(), playable.obstacle(chosen)
        self._suited = playable.suited_decks(self.game, self._decks) if self.step == "deck" else []
        self._rules: RulesView | None = None
        if self.step == "rules":
            self._rules = playable.rules_view(self._wanted, chosen)

    def enter(self, step: Step) -> None:
        deck = self._deck_read_at(step)
        config = dealing.watch_config(deck, self.game, self.chosen, len(self.chosen.players))
        if step == "camera":  # the card for aiming may lie anywhere
            config = replace(config, mat=None)
        lessons = self.draft.folder if step == "teach" else None
        self._watch(step, replace(config, lessons=lessons), step in PREVIEWED)
        if step == "devices" and not self._mode.simulated:
            self._found = preferences.found_devices()

    def _deck_read_at(self, step: Step) -> str | None:
        if step == "practice":
            return dealing.deck_of(self.chosen)
        if step in ("camera", "rules"):  # only to aim the camera, so any fault can wait
            with suppress(BadInputError):
                deck = dealing.deck_of(self.chosen)
                dealing.cards_in(deck, self.game, Settings())
                return deck
        return None

    def watch_match(self, deal: Deal, deck: str) -> None:
        config = dealing.watch_config(deck, deal.game, self.chosen, len(deal.players))
        self._watch("home", config, previewed=False)

    def _watch(self, step: Step, config: WatchConfig, previewed: bool) -> None:
        self.step = step
        self._try_the_deal()
        if self._devices.watch(config):
            self.top = None
        self._devices.send(Preview(self._mode.scratch / "preview.jpg" if previewed else None))

    def obey(self, command: OfSetUp) -> None:
        match command:
            case SetPreferences(changes=changes):
                self.change(changes.model_dump(include=changes.model_fields_set))
            case OpenDraft(deck=deck):
                self._open_draft(deck)
                self.enter("review" if deck else "teach")
            case EditGroup():
                self.draft.edit(command)
            case KeepDeck():
                self.keep_deck(command.name.strip())

    def change(self, changes: Mapping[str, object]) -> None:
        if self._mode.simulated:
            self._check_simulated(changes)
        changes = {"box": (), "mirrored": False, **changes} if "camera" in changes else changes
        if {"game", "rules", "shout_db"} & set(changes):  # first, so that it may refuse the rule
            wanted = self._wanted.changed(changes)
            is_new = "game" not in changes and "shout=on" not in self._wanted.rules
            with nullcontext() if is_new else logged(BadInputError):
                self.listen("shout=on" in wanted.rules, wanted.shout_db)
        self.remember(changes)
        if {"box", "mirrored", "game", "view", "side"} & set(changes):
            self.enter(self.step)
        if "camera" in changes:
            self._camera = None
            self._devices.open_camera(self.chosen.camera)
        if {"pads", "pins"} & set(changes):
            self._pad_faults.clear()
            self._devices.open_pads(self.chosen.pads, self.chosen.pins)

    def _check_simulated(self, changes: Mapping[str, object]) -> None:
        """Refuse a change that the simulated table cannot follow."""
        if {"camera", "pads", "pins"} & set(changes):
            raise BadInputError("this table is simulated. Run `slapref play` for real devices.")
        wanted = self.chosen.changed(changes)
        laid, asked = (
            (game_called(c.game).pile_each, c.view, c.side) for c in (self.chosen, wanted)
        )
        if asked != laid:
            view = f" --view {wanted.view}" if asked[0] else ""
            raise BadInputError(
                f"this simulated table is laid for another game or view. "
                f"Run `slapref demo --game {wanted.game}{view}`."
            )

    def remember(self, changes: Mapping[str, object]) -> None:
        self._choose(changes)
        if self._mode.remembered:
            preferences.store(self._wanted, changes)

    def _choose(self, changes: Mapping[str, object]) -> None:
        self._wanted = self._wanted.changed(changes)
        self.chosen = self._wanted.model_copy(update={"rules": self.chosen.rules})
        if DEALT_BY & set(changes):
            self._try_the_deal()

    def pass_the_lead(self, leader: str) -> None:
        """Put first whoever sits after the last game's leader, which may have been resumed."""
        players = self.chosen.players
        after = next((n for n, player in enumerate(players, 1) if player.name == leader), 0)
        self._choose({"players": players[after:] + players[:after]})

    def _open_draft(self, deck: str = "") -> None:
        given_up, self.draft = self.draft, Draft(self._mode.scratch, deck)
        given_up.discard()

    def keep_deck(self, name: str) -> None:
        """Store the draft. A new deck is chosen; a mended one stays as chosen as it was."""
        mended, renamed, name = self.draft.deck, self.draft.renamed, catalog.stored_name(name)
        in_use = playable.usable_deck(self.chosen) == mended or self.chosen.deck == mended
        self.draft.store(name)
        self._open_draft()
        if not mended:
            suits = name in playable.suited_decks(self.game, [name])
            self.remember({"deck": name, "game": self.chosen.game if suits else USUAL.name})
        elif in_use:
            rules = playable.with_cards_renamed(self._wanted.rules, renamed)
            self.remember({"deck": name, "rules": rules})
        self.enter("deck" if mended else "rules")

    def listen(self, wanted: bool, loud_db: int | None = None) -> None:
        """Open or close the microphone."""
        voice, loud_db = self._outputs.voice, self.chosen.shout_db if loud_db is None else loud_db
        if self._microphone and not wanted:
            self._microphone.close()
            self._microphone = None
        elif self._microphone:
            self._microphone.gate.loud_db = loud_db
        elif wanted:
            from slapref.devices.sound.microphone import Microphone  # which loads numpy

            self._microphone = Microphone(loud_db, lambda: bool(voice and voice.is_heard))

    def shouts(
        self, now: DeviceTime, hits: list[Observation[DeviceTime]]
    ) -> list[Observation[DeviceTime]]:
        if not (microphone := self._microphone):
            return []
        # With no microphone the first slap wins, so each is taken to come with a shout.
        unheard = not microphone.working and any(isinstance(hit, Hit) for hit in hits)
        return [Shout(now)] if microphone.shouted() or unheard else []

    def follow(
        self, reports: list[Report], hits: list[Observation[DeviceTime]],
        tie_windows: Mapping[Pad, int],
    ) -> None:  # fmt: skip
        self._widest_tie = worst_pair(tie_windows.values())
        for report in reports:
            for seen in report.observations:
                if isinstance(seen, Flip | Named | Clear):
                    card = None if isinstance(seen, Clear) else seen.card
                    self.top = Named(report.t, card) if card else None
            for news in report.news:
                if isinstance(news, CameraStatus):
                    lag_ms = (self._devices.now() - report.t) // MS
                    self._camera = CameraView(**vars(news), lag_ms=lag_ms)
                elif isinstance(news, Mirroring):
                    self._mirror(news)
                else:
                    self.draft.add(news)
        for hit in hits:
            if isinstance(hit, PadFault):
                self._pad_faults.pop(hit.pad, None)
                if hit.trouble.lasts:
                    self._pad_faults[hit.pad] = hit.trouble
            elif isinstance(hit, Hit) and not hit.echo and self.step == "seats":
                self._last_hit = (self._last_hit[0] + 1, hit.pad)
                self._seat(hit.pad)

    def _mirror(self, news: Mirroring) -> None:
        """Flip the picture, and with it the box and the side that were chosen in it."""
        chosen = self.chosen
        if news.mirrored == chosen.mirrored or self.step not in PREVIEWED:  # the news is stale
            return
        side = {"left": "right", "right": "left"}.get(chosen.side, chosen.side)
        changes: dict[str, object] = {"mirrored": news.mirrored, "side": side}
        if chosen.box:
            x, y, width, height = chosen.box
            changes["box"] = (max(0, news.width - x - width), y, width, height)
        with logged(BadInputError):
            self.remember(changes)
        with logged(BadInputError):
            self.enter(self.step)
        self._outputs.tell("The picture was a mirror image, so I have flipped it.")

    def _seat(self, pad: Pad) -> None:
        players = self.chosen.players
        if len(players) < SEATS and all(player.pad != pad for player in players):
            taken = {player.name.casefold() for player in players}  # one may have changed pads
            name = next(f"Player {n}" for n in count(pad + 1) if f"player {n}" not in taken)
            with logged(BadInputError):
                self.remember({"players": [*players, Player(name=name, pad=pad)]})
            self._outputs.say("", Chime.GOOD)

    def _pad_fault_lines(self) -> Iterator[str]:
        """Name each pad that is at fault. A phone that nobody sits at is free to go."""
        names = {player.pad: f"{player.name}'s pad" for player in self.chosen.players}
        for pad, trouble in self._pad_faults.items():
            if pad in names or trouble != Trouble.OFFLINE:
                name = None if pad is None else names.get(pad, f"Pad {pad + 1}")
                yield trouble_line(trouble, name)

    def view(self, chosen: Preferences | None) -> SetUpView:
        """Show set-up, with an event's choices in place of the box's if they are given."""
        pads, deck = self._devices.pads, ""
        microphone = self._microphone if self.step == "rules" else None
        mat = dealing.mat_for(self.game, self.chosen, len(self.chosen.players))
        with suppress(BadInputError):  # one must be chosen
            deck = dealing.deck_of(self.chosen, self._decks)
        return SetUpView(
            preferences=chosen or self.chosen,
            deck=deck,
            decks=self._decks,
            draft=self.draft.view() if self.step in DRAFTING else None,
            suited=self._suited, rules=self._rules, obstacle=self._obstacle,
            camera=self._camera,
            mat=MatView(piles=mat.piles, layouts=mat.layouts) if mat else None,
            level_db=round(microphone.gate.level_db) if microphone else None,
            pads=PadsView(
                kind=pads.kind, tie_ms=pads.tie_ms, hit=self._last_hit,
                calibrated=bool(pads.calibration), faults=[*self._pad_fault_lines()],
                usable=[Pad(pad) for pad in range(MAX_PADS) if self._devices.all_pads.has(pad)],
                in_browsers=self._devices.browsers.connected,
                widest_tie_ms=max(pads.tie_ms, self._widest_tie / MS),
            ),
            troubles=self.troubles, found=self._found,
        )  # fmt: skip
