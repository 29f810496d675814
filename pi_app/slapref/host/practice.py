"""Rehearses each thing to slap and one to leave alone, which also tries the camera and pads."""

from collections import defaultdict
from collections.abc import Sequence

from slapref.core.clock import MS, SECOND, DeviceTime
from slapref.core.observations import Clear, Flip, Hit, Named, Observation, Pad
from slapref.devices.sound.chimes import Chime
from slapref.host.guide import HowToPlay
from slapref.host.outputs import Outputs
from slapref.notation import words
from slapref.protocol.coaching_views import PracticeView
from slapref.protocol.preferences import Player
from slapref.rules.guide import Drill, Pile
from slapref.vision.messages import Report

ALREADY_THERE = 500 * MS  # a card that is seen so soon was not flipped
STILL = 3 * SECOND  # without a slap, to have left a card alone
PRAISE = 2 * SECOND  # before the next step
READY = "You are ready to play!"


class Practice:
    def __init__(
        self, how: HowToPlay, players: Sequence[Player], outputs: Outputs, now: int
    ) -> None:
        self._how, self._outputs = how, outputs
        self._names = {player.pad: player.say_as or player.name for player in players}
        self._piles: dict[int, list[str | None]] = defaultdict(list)  # top last
        self._pile: list[str | None] = []  # the one that was last flipped on
        self._times: dict[Pad, int] = {}
        self._hits: list[Hit] = []  # that the camera is not yet past
        self._since = self._touched_at = now + ALREADY_THERE
        self._step = -1
        self.next(now)

    @property
    def _drill(self) -> Drill | None:
        drills = self._how.guide.drills
        return drills[self._step] if self._step < len(drills) else None

    def next(self, now: int) -> None:
        self._step = min(self._step + 1, len(self._how.guide.drills))
        drill = self._drill
        self._flips, self._hint = 0, ""
        self._laid_at = None if drill and drill.is_laid else now
        self._passed_at: int | None = None
        self._waiting = [*self._names] if drill and drill.slap else []
        self._outputs.interrupt(drill.lesson.aloud if drill else READY)

    def follow(self, now: int, reports: list[Report], hits: list[Observation[DeviceTime]]) -> None:
        self._hits += [h for h in hits if isinstance(h, Hit) and h.pad in self._names]
        for report in reports:
            for seen in report.observations:
                self._see(seen)
            if report.touched_at > self._touched_at and self._waiting and self._laid_at:
                self._hint = words.PADS_ONLY.sentence
                self._outputs.say(self._hint, Chime.ASK)
            self._touched_at = max(self._touched_at, report.touched_at)
        # A slap may be quicker than the reading of the card that it is for.
        told = max(now - SECOND, *(report.complete for report in reports), 0)
        while self._hits and self._hits[0].t <= told:
            self._slapped(self._hits.pop(0))
        if self._passed_at is not None and now - self._passed_at >= PRAISE:
            self.next(now)
        elif self._passed_at is None and self._has_passed(now):
            self._passed_at, self._hint = now, "Well done!"
            self._outputs.say(self._hint, Chime.GOOD)

    def _has_passed(self, now: int) -> bool:
        if not (drill := self._drill) or self._laid_at is None:
            return False
        return not self._waiting if drill.slap else now - self._laid_at >= STILL

    def _roles(self) -> Pile:
        deal = self._how.deal
        return [deal.game.deck.role(c, deal.settings) if c else None for c in self._pile[::-1]]

    def _see(self, seen: Observation[DeviceTime]) -> None:
        if isinstance(seen, Flip):
            self._pile = self._piles[seen.pile]
            self._pile.append(seen.card)
            self._flips += seen.t > self._since
        elif isinstance(seen, Named) and self._pile:
            self._pile[-1] = seen.card
        elif isinstance(seen, Clear):
            self._piles[seen.pile].clear()
        else:
            return
        if (drill := self._drill) and drill.is_laid and self._passed_at is None:
            laid = self._flips and self._pile and drill.is_laid(self._roles())
            self._laid_at = seen.t if laid else None
            self._hint = "I could not read that card." if self._pile[-1:] == [None] else ""

    def _slapped(self, hit: Hit) -> None:
        drill, name, deal = self._drill, self._names[hit.pad], self._how.deal
        if not drill or self._passed_at is not None:
            return
        if drill.slap and self._laid_at is not None:
            if hit.pad in self._waiting:
                self._waiting.remove(hit.pad)
                self._times[hit.pad], self._hint = max(0, hit.t - self._laid_at), ""
                self._outputs.interrupt(f"Good, {name}!", Chime.GOOD)
        elif hit.echo:
            return
        elif shown := next((p for p in deal.patterns if p.shows(self._roles())), None):
            self._hint = f"{shown.title}! That is right too."
            self._outputs.interrupt(self._hint, Chime.GOOD)
        else:
            self._laid_at = hit.t if self._laid_at else None  # the wait starts again
            self._hint = "Not now! There is nothing to slap."
            self._outputs.interrupt(self._hint, Chime.BAD)

    def view(self) -> PracticeView:
        drill, laid = self._drill, self._laid_at is not None
        return PracticeView(
            step=self._step, steps=len(self._how.guide.drills),
            lesson=drill.lesson if drill else None,
            wants="nothing" if not drill or self._passed_at is not None
            else "cards" if not laid else "slap" if drill.slap else "still",
            cards=self._pile[-min(4, self._flips) :] if self._flips else [],
            waiting=self._waiting, ms={pad: time // MS for pad, time in self._times.items()},
            hint=self._hint if drill else READY,
        )  # fmt: skip
