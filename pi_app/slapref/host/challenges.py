"""Challenges and officials at an event's table: play stops until an official has ruled."""

import json
import secrets
from collections import deque
from typing import Literal

from slapref.core.calls import FILMED
from slapref.core.clock import NEVER, SECOND
from slapref.core.errors import BadInputError
from slapref.core.names import is_text, tidy
from slapref.core.observations import Pause, Resume, Seat
from slapref.devices.sound.chimes import Chime
from slapref.host import views
from slapref.host.match import Match
from slapref.host.outputs import Outputs
from slapref.link.table_state import TableState
from slapref.link.uploads import Challenged
from slapref.notation.script import parse_correction
from slapref.protocol.commands import Signed
from slapref.protocol.event_views import ChallengesView, OpenChallenge
from slapref.protocol.messages import (
    FAILED_CHALLENGES,
    AssignedGame,
    Challenge,
    Correction,
    Orders,
    Owed,
    Ruling,
    Seated,
)
from slapref.referee.interpreter import Gesture
from slapref.referee.referee import UNTIMED
from slapref.storage import history, journal

RACING, LAPSES = SECOND, 12 * SECOND  # after the button, until a slap names the challenger
GUESSES, WITHIN = 5, 60 * SECOND
LONGEST_REASON = 200
UNLOCKED = 300 * SECOND  # after an official last changed something

Official = Literal["arbiter", "steward"]


class Challenges:
    def __init__(
        self, match: Match, game: AssignedGame, state: TableState, outputs: Outputs
    ) -> None:
        self.held = False  # an official has stopped play
        self._match, self._game, self._state, self._outputs = match, game, state, outputs
        self._asking: tuple[int, float] | None = None  # since when, and about which call
        self._was_paused, self._refusal = False, ""
        state.challenges = [each for each in state.challenges if each.match == game.match]

    @property
    def open(self) -> Challenge | None:
        unruled = (each for each in self._state.challenges if not each.ruling)
        return next((each for each in unruled if each.game == self._game.id), None)

    @property
    def owed(self) -> Challenge | None:
        """The upheld challenge for whose correction play waits."""
        ours = (each for each in self._state.challenges if each.game == self._game.id)
        return next((each for each in ours if each.id == self._state.owed), None)

    @property
    def for_the_desk(self) -> Challenged | None:
        on = self.open or self.owed
        return Challenged(on.id, self._match.journal.path, on.t) if on else None

    @property
    def busy(self) -> bool:
        return bool(self._asking or self.open)

    def left(self, name: str) -> int:
        rulings = (each.ruling for each in self._state.challenges if each.player == name)
        return FAILED_CHALLENGES - sum(not ruling.upheld for ruling in rulings if ruling)

    def hold_play(self) -> bool:
        """Keep the pads from ending a pause while an official is wanted. Return whether one is."""
        if self._asking and self._match.time - self._asking[0] > LAPSES:
            self._drop("Nobody challenges.")
        self._match.referee.interpreter.held = wanted = self.held or self.busy or bool(self.owed)
        return wanted

    def ask(self, seat: Seat | None) -> None:
        """Stop play for a challenge, and ask whose it is unless that is given."""
        match = self._match
        if not self.busy:
            if not any(self.left(name) for name in self._game.players):
                raise BadInputError("no challenges are left. Play on.")
            calls = history.calls_of(journal.read_match(match.journal.path))
            if not (filmed := [call["t"] for call in calls if call["call"] in FILMED]):
                raise BadInputError("there is no call to challenge yet. Play on.")
            self._asking, self._was_paused = (match.time, filmed[-1]), match.table.paused
            match.correct(Pause(UNTIMED))
            self._outputs.say("A challenge! Whose is it? Slap your pad.", Chime.ASK)
        if self._asking and seat is not None and seat in match.deal.seats:
            self._claim(seat, self._asking[1])

    def slapped(self, gesture: Gesture) -> None:
        if self._asking and gesture.t - self._asking[0] > RACING:
            self._claim(gesture.seat, self._asking[1])

    def _claim(self, seat: Seat, t: float) -> None:
        name, self._asking = self._game.players[seat], None
        if not self.left(name):
            self._drop(f"{name} has no challenges left.")
            return
        finish = history.photo_finish(journal.read_match(self._match.journal.path), t)
        challenge = Challenge(
            id=f"{self._game.id[-34:]}-{len(self._state.challenges) + 1}",
            game=self._game.id,
            match=self._game.match,
            player=name,
            call=finish.call.said,
            t=t,
            slaps=tuple(described(finish, slap) for slap in finish.slaps),
        )
        self._state.challenges.append(challenge)
        self.note("challenge", id=challenge.id, player=name, call=challenge.call)
        self._outputs.tell(f"{name} challenges. Leave the cards, and wait for the arbiter.")
        self._state.store(self._outputs.warn)

    def rule(self, ruling: Ruling) -> None:
        if not (challenge := self.open) or challenge.id != ruling.challenge:
            return
        challenges = self._state.challenges
        challenges[challenges.index(challenge)] = challenge.model_copy(update={"ruling": ruling})
        self.note("ruling", **ruling.model_dump())
        self.held, self._refusal = False, ""
        if ruling.upheld:
            self._state.owed, self._state.corrected = challenge.id, 0
        self._outputs.tell(
            f"{challenge.player} is right. Wait while the call is put right."
            if ruling.upheld
            else f"The call stands. {challenge.player} has {self.left(challenge.player)} left."
        )
        self._state.store(self._outputs.warn)

    def play_on(self) -> None:
        """Let the pads start play again: an official has said that all is put right."""
        if self.busy:
            raise BadInputError("a challenge is open. Rule on it first.")
        self.held = False
        if self.owed:
            self._state.owed = ""
            self._state.store(self._outputs.warn)

    def correct(self, correction: Correction) -> None:
        """Make a correction from the desk, if it is the next for the challenge that is owed one."""
        state, match, owed = self._state, self._match, self.owed
        due = (state.owed, state.corrected + 1)
        if not (owed and owed.ruling) or (correction.challenge, correction.number) != due:
            return
        state.corrected, self._refusal = correction.number, ""
        state.store(self._outputs.warn)  # first, so that no crash has it made twice
        try:
            made = parse_correction(correction.words, match.deal)
            if match.deal.after(made) is not match.deal:
                raise BadInputError(
                    "nobody can join a game of an event. Choose another correction."
                )
            if isinstance(made, Resume):
                self.play_on()
            else:
                reason = owed.ruling.reason
                self.note("correction", by="arbiter", reason=reason, words=correction.words)
            match.correct(made)
        except BadInputError as error:
            self._refusal = str(error)

    def news(self) -> Owed | None:
        """Return what the desk needs to make the correction that is owed."""
        if not (owed := self.owed):
            return None
        match, table = self._match, self._match.table
        seats = zip(match.deal.players, match.seating.pads, table.hands, strict=True)
        return Owed(
            challenge=owed.id, made=self._state.corrected, refusal=self._refusal[:300],
            said=self._said(), deck=match.seating.deck,
            players=tuple(Seated(name=name, pad=pad, cards=cards) for name, pad, cards in seats),
            pile=table.pile_size, total=match.deal.total,
            screen=match.deal.game.screen(match.referee.state.rules),
        )  # fmt: skip

    def _said(self) -> str:
        return " ".join(views.just_said(self._match))[:300]

    def note(self, kind: str, **fields: object) -> None:
        t = round(self._match.time / SECOND, 3)
        self._match.journal.note(kind, json.dumps({"t": t} | fields))

    def view(self) -> ChallengesView:
        def shown(on: Challenge | None) -> OpenChallenge | None:
            return OpenChallenge(player=on.player, call=on.call, t=on.t) if on else None

        return ChallengesView(
            asking=bool(self._asking),
            open=shown(self.open),
            owed=shown(self.owed),
            said=self._said() if self.owed else "",
            left=[self.left(name) for name in self._game.players],
        )

    def _drop(self, why: str) -> None:
        self._asking = None
        self._outputs.tell(why)
        if not self._was_paused:
            self._match.correct(Resume(UNTIMED))


def described(finish: history.PhotoFinish, slap: history.SlapNear) -> str:
    behind = slap.ms - min(each.ms for each in finish.slaps)
    when = f"{behind:.1f} ms later" if behind else "first"
    early = ", before their own card landed" if slap.seat in finish.early else ""
    return f"{finish.match.names[slap.seat]}, {when}{early}"


class Officials:
    def __init__(self) -> None:
        self._wrong = deque([-NEVER] * GUESSES, GUESSES)
        self._open_until = -NEVER

    def is_locked(self, orders: Orders, now: int) -> bool:
        """Return whether a change needs a PIN. Until a desk has been heard there is none."""
        return bool(orders.arbiter_pin or orders.steward_pin) and now >= self._open_until

    def unlock(self, command: object, orders: Orders, now: int) -> None:
        """Refuse a change unless it is signed, or an official has lately signed another."""
        if self.is_locked(orders, now):
            self.signed(command if isinstance(command, Signed) else Signed(), orders, now)
        if orders.arbiter_pin or orders.steward_pin:
            self._open_until = now + UNLOCKED

    def lock(self) -> None:
        self._open_until = -NEVER

    def signed(self, command: Signed, orders: Orders, now: int) -> Official:
        given = "".join(command.pin.split()).encode(errors="replace")
        if now - self._wrong[0] < WITHIN:
            raise BadInputError("too many wrong PINs. Wait a minute.")
        pins: dict[Official, str] = {"arbiter": orders.arbiter_pin, "steward": orders.steward_pin}
        for official, pin in pins.items():
            if pin and secrets.compare_digest(given, pin.encode()):
                return official
        if given:
            self._wrong.append(now)
        raise BadInputError("only the arbiter or this table's steward may. Give their PIN.")


def reason_in(command: Signed) -> str:
    if not (reason := "".join(filter(is_text, tidy(command.reason)))[:LONGEST_REASON]):
        raise BadInputError("that needs a reason, for the record. Give one.")
    return reason
