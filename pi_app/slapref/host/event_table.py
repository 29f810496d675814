"""This table's part in an event: the desk's games, one after another, and their results."""

import json
from collections.abc import Callable, Sequence

from slapref.core.calls import Kind
from slapref.core.clock import MS, NEVER, SECOND, DeviceTime
from slapref.core.errors import BadInputError
from slapref.core.log import log, logged
from slapref.core.observations import Observation, Pad
from slapref.devices.pads.kinds import SeatedPads
from slapref.devices.pads.wiring import MAX_PADS
from slapref.host import dealing
from slapref.host.challenges import Challenges, Officials, reason_in
from slapref.host.match import Match
from slapref.host.outputs import Outputs
from slapref.host.pad_check import PadCheck
from slapref.link import table_state, uploads
from slapref.link.ticket import Ticket
from slapref.link.transport import TableLink
from slapref.protocol.commands import ChallengeCall, Join, Leave, RuleOnChallenge, Signed
from slapref.protocol.event_views import TableEventView
from slapref.protocol.messages import AssignedGame, News, Result, Ruling, Score
from slapref.protocol.preferences import Preferences
from slapref.referee.pad_map import pad_map, usual_pads
from slapref.rules.games import game_called
from slapref.rules.state import Table
from slapref.storage import journal, record
from slapref.storage.journal import StoredMatch
from slapref.storage.resuming import Resumable, resumable

LAST_WORD = 20 * SECOND  # after a game, in which its last call may be challenged
NEWS_APART = 100 * MS


class EventTable:
    def __init__(
        self, joined: Ticket, open_link: Callable[[Ticket], TableLink], outputs: Outputs
    ) -> None:
        self._state, self._officials = table_state.load(outputs.warn), Officials()
        self.ticket, self.link, self._outputs = joined, open_link(joined), outputs
        self.game: AssignedGame | None = None
        self.chosen: Preferences | None = None  # for that game
        self.challenges: Challenges | None = None
        self._check: PadCheck | None = None
        self._trouble, self._called_off, self._unstored = "", "", False
        self._over_at, self._sent_at, self._tried_at = NEVER, -NEVER, -NEVER
        log.info("joined an event as table %d", joined.table)

    def cut_short(self) -> Resumable | None:
        """The game that is due, if it was being played when slapref or the desk stopped it."""
        if game := self._state.unfinished:
            with logged(BadInputError, ValueError):
                stored = journal.read_match(journal.find_match(str(self._state.number)))
                games = [json.loads(body)["game"] for body in stored.bodies("event")]
                if games == [game.id] and (match := resumable(stored)):
                    self.game = game
                    return match
        return None

    def is_ready(
        self, own: Preferences, pads: SeatedPads, hits: list[Observation[DeviceTime]]
    ) -> bool:
        """Check the pads between games, and return whether the next may be dealt."""
        game = self._state.next_game
        if game != self.game or (game and not self._check and self._tried_at < self._sent_at):
            self.game, self._check, self.chosen, self._trouble = game, None, None, ""
            self._tried_at = self._sent_at
            try:
                self._check = self._seat(game, own, pads) if game else None
            except BadInputError as error:
                self._trouble = str(error)
        if not self._check or not self._check.passes(hits):
            return False
        self._check = None  # so that it is checked again if the deal fails
        return True

    def _seat(self, game: AssignedGame, own: Preferences, pads: SeatedPads) -> PadCheck:
        def seated(firsts: Sequence[int]) -> dict[str, object]:
            return {
                "players": [
                    {"name": n, "pad": p} for n, p in zip(game.players, firsts, strict=False)
                ]
            }

        rules = ("heal=off", *game.rules)  # unless the plan chooses it
        chosen = own.changed({"game": self._state.orders.game, "rules": rules} | seated(range(6)))
        if game_called(chosen.game).deck.taught != game_called(own.game).deck.taught:
            chosen = chosen.changed({"deck": ""})
        deal = dealing.dealt(chosen, pads.tie_ms, dealing.deck_of(chosen))
        if not deal.game.counts_cards:
            raise BadInputError("a table of an event needs a camera. Choose one.")
        firsts, calibrated = usual_pads(deal), pads.calibration.seats if pads.calibration else ()
        if deal.pads_each == 1 and len(calibrated) >= len(firsts):
            firsts = [Pad(seat.pad - 1) for seat in calibrated[: len(firsts)]]
        owners = pad_map(deal, firsts)
        if max(owners) >= len(pads.device.piezos or range(MAX_PADS)):
            raise BadInputError(f"this game needs {len(owners)} pads. Connect more.")
        self.chosen = chosen.changed(seated(firsts))
        return PadCheck([(game.players[s], pad) for pad, (s, _) in owners.items()], self._outputs)

    def begin(self, match: Match) -> None:
        game, state = self.game, self._state
        assert game
        self._officials.lock()
        self._called_off = ""
        self._over_at, self.challenges = NEVER, Challenges(match, game, state, self._outputs)
        if not match.started:
            about = {"event": state.orders.event, "table": self.ticket.table, "game": game.id}
            match.journal.note(
                "event", json.dumps(about | {"match": game.match, "title": game.title})
            )
            match.journal.note("pad-check", json.dumps({"pads": [*match.pads]}))
            state.playing, state.number = game, match.number
            self._store()

    def is_finished(self, match: Match, now: int) -> bool:
        """Whether the game is over and past challenging, or the desk has taken it back."""
        stopped = self.challenges and self.challenges.hold_play()
        self._over_at = min(self._over_at, now) if match.referee.done and not stopped else NEVER
        withdrawn = not match.started and self._state.next_game != self.game
        return withdrawn or self._is_called_off(match) or now - self._over_at >= LAST_WORD

    def _is_called_off(self, match: Match) -> bool:
        due = (game.id for game in self._state.orders.games)
        return bool(self.game and match.started and self.game.id not in due)

    def finish(self, match: Match) -> None:
        """Keep a closed match's result. If it was not over, the game is played again."""
        game, state, path = self.game, self._state, match.journal.path
        if called_off := game and self._is_called_off(match):
            told = state.orders.called_off
            why = told.why if told and game and told.game == game.id else "The desk took it back"
            self._called_off = f"The game is called off. {why}."
            self._outputs.hush()
            self._outputs.tell(f"Stop! {self._called_off}")
        if game and match.table.over:
            digest, order = "", places(match.table, journal.read_match(path))
            try:
                digest = record.write(path, uploads.records_folder() / f"{game.id}.slapref")
            except BadInputError as error:
                self._outputs.warn(str(error))
            with logged(OSError):
                uploads.prune(uploads.records_folder())
            result = Result(game=game.id, places=order, hands=match.table.hands, digest=digest)
            state.results, state.played = [*state.results, result], [*state.played[-200:], game.id]
        if match.table.over or (match.started and not called_off):  # the desk may yet undo that
            state.playing, state.owed = None, ""
            state.challenges = [challenge for challenge in state.challenges if challenge.ruling]
        self.game = self.challenges = self.chosen = None
        self._store()

    def authorise(self, command: Signed, words: Sequence[str], now: int) -> None:
        """Refuse all but an official with a reason, and write down who and why."""
        by, challenges = self._officials.signed(command, self._state.orders, now), self.challenges
        assert challenges
        if words[0] in ("resume", "confirm"):
            challenges.play_on()
        elif words[0] == "pause":
            challenges.held = True
        else:
            challenges.note("correction", by=by, reason=reason_in(command), words=words)

    def unlock(self, command: object, now: int) -> None:
        """Refuse a change to the table unless an official makes it."""
        self._officials.unlock(command, self._state.orders, now)

    def allow_leaving(self, command: Join | Leave, now: int) -> None:
        """As `unlock`, but a box with no game and no desk has been taken home, and needs no PIN."""
        if self.game or not self.link.trouble:
            self.unlock(command, now)

    def obey(self, command: ChallengeCall | RuleOnChallenge, now: int) -> None:
        assert self.challenges
        if isinstance(command, ChallengeCall):
            self.challenges.ask(command.seat)
            return
        by = self._officials.signed(command, self._state.orders, now)
        if challenge := self.challenges.open:
            upheld, reason = command.upheld, reason_in(command)
            self.challenges.rule(
                Ruling(challenge=challenge.id, upheld=upheld, reason=reason, by=by)
            )

    def exchange(
        self, now: int, address: str, match: Match | None, troubles: Sequence[str]
    ) -> None:
        """Send the desk this table's news, and take its orders."""
        if now - self._sent_at < NEWS_APART:
            return
        self._sent_at, state = now, self._state
        news = News(
            address=address,
            score=self._score(match),
            results=tuple(state.results[:100]),
            challenges=tuple(state.challenges[-50:]),
            troubles=tuple(trouble[:300] for trouble in (*troubles, self._trouble) if trouble),
            owed=self.challenges.news() if self.challenges else None,
        )
        self.link.show(self.challenges.for_the_desk if self.challenges else None)
        if (orders := self.link.exchange(news)) and orders != state.orders:
            state.orders, self._unstored = orders, True
            state.results = [result for result in state.results if result.game not in orders.stored]
        if self.challenges and self.challenges.open:
            for ruling in state.orders.rulings:
                self.challenges.rule(ruling)
        if self.challenges:
            for correction in state.orders.corrections:
                self.challenges.correct(correction)
        if self._unstored and not match:  # since a slow disk must hold up no call
            self._store()

    def _store(self) -> None:
        self._unstored = False
        self._state.store(self._outputs.warn)

    def _score(self, match: Match | None) -> Score | None:
        if not self.game:
            return None
        if not match:
            return Score(game=self.game.id, phase="pad-check")
        paused = match.phase == "play" and match.table.paused
        return Score(
            game=self.game.id, phase="paused" if paused else match.phase,
            hands=match.table.hands, left_s=match.seconds_left,
        )  # fmt: skip

    def view(self, now: int) -> TableEventView:
        left = self._over_at + LAST_WORD - now
        return TableEventView(
            name=self._state.orders.event,
            table=self.ticket.table,
            title=self.game.title if self.game else None,
            check=self._check.view() if self._check else None,
            challenges=self.challenges.view() if self.challenges else None,
            final_in_s=None if self._over_at == NEVER else left // SECOND,
            unsent=len(self._state.results),
            trouble=self._trouble,
            link_trouble=self.link.trouble,
            called_off=self._called_off,
            locked=self._officials.is_locked(self._state.orders, now),
        )


def places(table: Table, stored: StoredMatch) -> tuple[int, ...]:
    """Rank the winner, then by cards, then by who stayed in longer. Level players share a place."""
    calls = map(json.loads, stored.bodies("call"))
    out_at = {call["player"]: call["t"] for call in calls if call["call"] == Kind.OUT}
    sign = -1 if table.deal.game.fewest_win else 1
    merits = [
        (seat == table.winner, sign * cards, 0 if cards else out_at.get(name, 0))
        for seat, (name, cards) in enumerate(zip(table.deal.players, table.hands, strict=True))
    ]
    if table.winner is None:  # the last two drew, whichever ran out first
        merits = [min(merit, sorted(merits)[-2]) for merit in merits]
    return tuple(1 + sum(other > merit for other in merits) for merit in merits)
