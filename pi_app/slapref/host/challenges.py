"""A player's challenge of the last call: play stops until an official has ruled on it."""

import json
from typing import Any

from slapref.core.calls import FILMED
from slapref.core.clock import SECOND
from slapref.core.errors import BadInputError
from slapref.core.observations import Observation, Pause, Resume, Slap
from slapref.devices.sound.chimes import Chime
from slapref.host.match import Match
from slapref.host.outlets import Outlets
from slapref.link.table_state import TableState
from slapref.protocol.messages import FAILED_CHALLENGES, AssignedGame, Challenge, Ruling
from slapref.storage import history, journal

RACING, LAPSES = SECOND, 12 * SECOND  # after the button, until a slap names the challenger


class Challenges:
    def __init__(
        self, match: Match, game: AssignedGame, satchel: TableState, outlets: Outlets
    ) -> None:
        self._match, self._game, self._satchel, self._outlets = match, game, satchel, outlets
        self._asking: tuple[int, float] | None = None  # since when, and about which call
        self._was_paused = False
        satchel.challenges = [each for each in satchel.challenges if each.match == game.match]

    @property
    def open(self) -> Challenge | None:
        unruled = (each for each in self._satchel.challenges if not each.ruling)
        return next((each for each in unruled if each.game == self._game.id), None)

    @property
    def busy(self) -> bool:
        return bool(self._asking or self.open)

    def left(self, name: str) -> int:
        rulings = (each.ruling for each in self._satchel.challenges if each.player == name)
        return FAILED_CHALLENGES - sum(not ruling.upheld for ruling in rulings if ruling)

    def ask(self, now: int) -> None:
        if self.busy:
            return
        if not any(self.left(name) for name in self._game.players):
            raise BadInputError("no challenges are left. Play on.")
        calls = history.calls_of(journal.read_record(self._match.journal.path))
        if not (filmed := [call["t"] for call in calls if call["call"] in FILMED]):
            raise BadInputError("there is no call to challenge yet. Play on.")
        self._asking, self._was_paused = (now, filmed[-1]), self._match.table.paused
        self._match.order(Pause(now))
        self._outlets.say("A challenge! Whose is it? Slap your pad.", Chime.ASK)

    def hear(self, heard: list[Observation], now: int) -> None:
        """`heard` is by pad."""
        for slap in self._match.pad_map.seated(heard):
            asked_at = self._asking[0] if self._asking else now
            if isinstance(slap, Slap) and not slap.echo and slap.t - asked_at > RACING:
                self.claim(slap.player)
        if self._asking and now - self._asking[0] > LAPSES:
            self._drop("Nobody challenges.")

    def claim(self, seat: int) -> None:
        name = self._game.players[seat]
        if not self._asking:
            return None
        if not self.left(name):
            return self._drop(f"{name} has no challenges left.")
        t, self._asking = self._asking[1], None
        finish = history.photo_finish(journal.read_record(self._match.journal.path), t)
        challenge = Challenge(
            id=f"{self._game.id[-34:]}-{len(self._satchel.challenges) + 1}",
            game=self._game.id,
            match=self._game.match,
            player=name,
            call=finish["call"]["said"],
            t=t,
            slaps=tuple(described(finish)),
        )
        self._satchel.challenges.append(challenge)
        self._note("challenge", id=challenge.id, player=name, call=challenge.call)
        self._outlets.tell(f"{name} challenges. Leave the cards, and wait for the arbiter.")
        return self._satchel.store(self._outlets.warn)

    def rule(self, ruling: Ruling) -> None:
        if not (challenge := self.open) or challenge.id != ruling.challenge:
            return
        challenges = self._satchel.challenges
        challenges[challenges.index(challenge)] = challenge.model_copy(update={"ruling": ruling})
        self._note("ruling", **ruling.model_dump())
        self._match.held = ruling.upheld
        self._outlets.tell(
            f"{challenge.player} is right. Wait while the call is put right."
            if ruling.upheld
            else f"The call stands. {challenge.player} has {self.left(challenge.player)} left."
        )
        self._satchel.store(self._outlets.warn)

    def view(self) -> dict[str, Any]:
        return {
            "asking": bool(self._asking),
            "open": self.open and self.open.model_dump(include={"player", "call", "t"}),
            "left": [self.left(name) for name in self._game.players],
        }

    def _drop(self, why: str) -> None:
        self._asking = None
        self._outlets.tell(why)
        if not self._was_paused:
            self._match.order(Resume(0))

    def _note(self, kind: str, **fields: object) -> None:
        self._match.journal.note(kind, json.dumps({"t": self._match.seconds} | fields))


def described(finish: dict[str, Any]) -> list[str]:
    first = min((slap["ms"] for slap in finish["slaps"]), default=0)
    return [
        f"{finish['names'][slap['seat']]}, "
        + (f"{slap['ms'] - first:.1f} ms later" if slap["ms"] > first else "first")
        + ", before their own card landed" * slap["early"]
        for slap in finish["slaps"]
    ]
