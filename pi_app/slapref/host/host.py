"""The evening's one loop. It takes orders from the page, the pads and the button."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from slapref.core.clock import MS, NEVER
from slapref.core.errors import BadInputError
from slapref.core.observations import Observation, Shout, Slap, Start, Undo
from slapref.devices.pads.page_keys import PageKeys
from slapref.devices.panel import Press
from slapref.host import dealing, views
from slapref.host.faults import Faults
from slapref.host.in_step import LAST_SLAPS
from slapref.host.match import Match, Seating, unfinished
from slapref.host.outlets import Outlets
from slapref.host.preferences import Preferences
from slapref.host.recording import Recording
from slapref.host.rig import Rig
from slapref.host.set_up import STAGES, Occasion, SetUp
from slapref.notation import words
from slapref.notation.script import parse_script
from slapref.referee.opening import LiveOpening, RecordedOpening
from slapref.referee.pad_map import PadMap
from slapref.rules.deal import Deal
from slapref.rules.games import SLAM
from slapref.storage.journal import Record, mend

VIEWS_APART = 40 * MS

Fields = dict[str, Any]


class Host:
    def __init__(self, rig: Rig, outlets: Outlets, chosen: Preferences, occasion: Occasion) -> None:
        self.finished = self.shutting_down = False
        self._rig, self._outlets, self._occasion = rig, outlets, occasion
        self._set_up = SetUp(rig, outlets, chosen, occasion)
        self._match: Match | None = None
        self._offer = None if occasion.recorded else unfinished(occasion.simulated)
        self._faults = Faults(outlets)
        self._recording: Recording | None = None
        self._error = (0, "")
        self._receipts: deque[object] = deque(maxlen=50)  # for changes that a browser sent

    @property
    def address(self) -> str:
        """A box's changes with its network."""
        return self._occasion.box.address() if self._occasion.box else self._occasion.address

    def open(self) -> None:
        self._set_up.enter(self._set_up.stage)
        if self._offer:
            self._outlets.tell("The last game was cut short. Slap a pad to go on with it.")

    def deal_or_offer(self) -> None:
        """The players were named, so only a match of theirs is offered."""
        names = self._offer and {name for name, _ in views.offer_view(self._offer)["players"]}
        theirs = names == {player.name for player in self._set_up.chosen.players}
        if theirs and self._occasion.rematches:
            self.open()
        else:
            self.deal()

    def run(self, commands: Callable[[], list[Fields]], show: Callable[[Fields], None]) -> None:
        shown_at, shown_call = -NEVER, None
        while not self.finished:
            self._rig.wait()
            now = self.tick(commands())
            match = self._match  # a new one, or a new call, is shown at once
            call = match and (id(match), match.calls[-1][0] if match.calls else 0)
            if now - shown_at >= VIEWS_APART or call != shown_call:
                shown_at, shown_call = now, call
                show(self.view(now))

    def tick(self, commands: list[Fields]) -> int:
        for command in commands:
            self._obey(command)
        reports, now = self._rig.reports(), self._rig.now()
        heard, complete = self._rig.slaps(now + LAST_SLAPS * self._rig.ended)
        if microphone := self._set_up.microphone:
            # With no microphone the first slap wins, so each is taken to come with a shout.
            slapped = any(isinstance(seen, Slap) for seen in heard)
            heard += [Shout(now)] * (microphone.shouted() or (slapped and not microphone.working))
        if match := self._match:
            match.hear(reports, self._for_the_match(heard, now), complete, now)
            match.keep(self._rig.edges)
            self.finished = match.referee.done and not self._occasion.rematches
        elif self._offer and any(isinstance(seen, Slap) for seen in heard):
            self._obey({"do": "resume"})
        self._set_up.hear(reports, heard)
        self._look_after_the_box()
        self._attend(now, heard)
        self.finished |= self._rig.ended
        return now

    def view(self, now: int) -> Fields:
        view = self._set_up.view() | {"error": self._error, "receipts": list(self._receipts)}
        view["address"] = self.address
        view["match"] = self._match and views.match_view(self._match, now)
        offer = self._offer and {"stage": "offer", "offer": views.offer_view(self._offer)}
        return view | (offer or {})

    def close(self) -> None:
        if self._match:
            self._match.close(for_good=not self._occasion.resumable)
            self._stop_recording()
        self._set_up.listen(False)

    def _obey(self, command: Fields) -> None:
        if isinstance(receipt := command.get("receipt"), int):
            self._receipts.append(receipt)
        try:
            self._do(command)
        except BadInputError as error:
            self._complain(str(error))

    def _complain(self, error: str) -> None:
        self._error = (self._error[0] + 1, error)

    def _for_the_match(self, heard: list[Observation], now: int) -> list[Observation]:
        return heard

    def _do(self, command: Fields) -> None:
        set_up, match = self._set_up, self._match
        match command:
            case {"do": "key", "pad": int(pad), "ms": int(ms) | float(ms)} if abs(ms) < 1e12:
                keys = self._rig.pads.device
                if isinstance(keys, PageKeys) and 0 <= pad < len(keys.piezos):
                    keys.press(pad, round(ms * MS), self._rig.now())
            case {"do": "correct", "words": [_, *_] as words} if match:
                match.order(match.correction([str(word) for word in words]))
            case {"do": "start"} if match:
                match.order(Start(0))
            case _ if self._occasion.recorded:
                raise BadInputError("this is a recording. Only its calls can be corrected.")
            case {"do": "rematch"} if match:
                players = set_up.chosen.players  # the lead passes to the left, where there is one
                if set_up.game is not SLAM:
                    set_up.chosen = replace(set_up.chosen, players=(*players[1:], *players[:1]))
                match.gestures.rematch = False
                self.deal()
            case {"do": "go", "stage": stage} if stage in STAGES:
                set_up.enter(stage)
                self._leave()
            case {"do": "set", "changes": dict(changes)} if not match:
                set_up.change(changes)
            case {"do": "edit", "group": int()}:
                set_up.draft.edit(command)
            case {"do": "keep", "name": str(name)} if not match:
                set_up.keep_deck(name.strip())
            case {"do": "deal"} if not match:
                self.deal()
                set_up.remember({"set_up": True})
            case {"do": "resume"} if offer := self._offer:
                self._resume(offer)
            case _:
                raise BadInputError("that is out of date. Reload the page.")

    def deal(self, chosen: Preferences | None = None) -> Match:
        chosen, pads = chosen or self._set_up.chosen, self._rig.pads
        deck = dealing.deck_of(chosen)
        deal = dealing.dealt(chosen, pads.tie_ms, deck)
        spoken = [player.say_as or player.name for player in chosen.players]
        seats = [player.pad for player in chosen.players]
        match = self._begin(deal, Seating(deck, seats, spoken, self._occasion.simulated), None)
        if folder := self._occasion.recordings:
            self._recording = Recording(folder, match, chosen)
        if pads.calibration:
            match.journal.note("pads", pads.calibration.json())
        if not self._occasion.recorded:
            self._outlets.tell(*(words.how_to_start(deal, n) for n in (deal.players, spoken)))
        return match

    def _resume(self, record: Record) -> None:
        deal, seating = parse_script(record.header, record.path).deal, Seating(**record.table)
        dealing.cards_in(seating.deck, deal.game, deal.settings)  # in case the deck has gone
        if not record.whole:
            mend(record)
        self._begin(deal, seating, record)
        who = "Then" if deal.game is SLAM else "Whoever is next,"
        self._outlets.tell(f"Count your cards. {who} slap your pad to play on.")

    def _begin(self, deal: Deal, seating: Seating, stored: Record | None) -> Match:
        rig, set_up = self._rig, self._set_up
        if max(PadMap(deal, seating.pads).owners) >= len(rig.pads.device.piezos):
            raise BadInputError("a player's pad is not connected. Take your seats again.")
        set_up.listen(deal.settings.shout)
        self._leave()
        set_up.enter("match", seating.deck, deal)
        recorded = self._occasion.recorded
        opening = RecordedOpening(deal) if recorded else LiveOpening(deal, rig.now(), set_up.top)
        try:
            self._match = Match(deal, seating, opening, self._outlets, rig.send, rig.origin, stored)
        finally:
            set_up.stage = "match" if self._match else "home"
        return self._match

    def _leave(self) -> None:
        if self._match:
            self._match.close(for_good=True)
            self._stop_recording()
        self._match = self._offer = None

    def _stop_recording(self) -> None:
        recording, self._recording = self._recording, None
        try:
            if recording and recording.stop(self._rig.send):
                self._outlets.warn(f"The game is recorded in {recording.folder}.")
        except BadInputError as error:
            self._outlets.warn(str(error))

    def _look_after_the_box(self) -> None:
        match = self._match
        if not match:
            self._rig.look_for_pads()
        self._faults.attend(self._set_up.troubles, match)
        if self._occasion.box:
            self._occasion.box.beat(playing=bool(match and match.in_play))
        try:
            if self._recording:
                self._recording.roll(self._rig.send)
        except OSError as error:
            self._outlets.warn(f"The game is not being recorded: {error.strerror}.")
        if match and match.referee.done:
            self._stop_recording()

    def _attend(self, now: int, heard: list[Observation]) -> None:
        panel, match = self._outlets.panel, self._match
        panel.show(now, match.table.turn if match and not match.table.over else None)
        press = panel.pressed(now)
        if press == Press.VERY_LONG:
            self.finished = self.shutting_down = True
        elif press == Press.SHORT and self._occasion.box and not match:
            self._outlets.say(self._occasion.box.directions())
        else:
            self._pressed(press)

    def _pressed(self, press: Press | None) -> None:
        if not (match := self._match):
            if press and (self._offer or self._set_up.stage == "home"):
                self._obey({"do": "resume" if self._offer and press == Press.SHORT else "deal"})
        elif press == Press.LONG or (press and match.table.over) or match.gestures.rematch:
            self._obey({"do": "rematch"})
        elif press:
            match.order(Undo(0) if match.started else Start(0))
