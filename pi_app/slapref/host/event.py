"""This table's part in an event: the desk's games, one after another, and their results."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Protocol

from slapref.core.clock import NEVER, SECOND
from slapref.core.errors import BadInputError
from slapref.core.files import home
from slapref.core.observations import Observation
from slapref.devices.pads.devices import SeatedPads
from slapref.host import dealing
from slapref.host.challenges import Challenges
from slapref.host.match import Match, has_begun
from slapref.host.officials import Officials, reason_in
from slapref.host.outlets import Outlets
from slapref.host.pad_check import PadCheck
from slapref.host.places import places
from slapref.host.preferences import Player, Preferences, changed
from slapref.link import table_state
from slapref.protocol.messages import AssignedGame, News, Orders, Result, Ruling, Score
from slapref.referee.pad_map import PadMap, pads_each
from slapref.rules.games import SLAMWICH
from slapref.storage import journal, record
from slapref.storage.journal import Record

LAST_WORD = 20 * SECOND  # after a game, in which its last call may be challenged

Fields = dict[str, Any]


class Line(Protocol):
    @property
    def trouble(self) -> str: ...

    def exchange(self, news: News) -> Orders | None: ...

    def close(self) -> None: ...


class Event:
    def __init__(self, table: int, line: Line, outlets: Outlets) -> None:
        self.table, self.line = table, line
        self.chosen: Preferences | None = None  # for the game in hand
        self.challenges: Challenges | None = None
        self.check: PadCheck | None = None
        self.trouble = ""
        self._outlets = outlets
        self._satchel, self._officials = table_state.load(outlets.warn), Officials()
        self._game: AssignedGame | None = None
        self._unstored, self._over_at = False, NEVER

    @property
    def has_a_game(self) -> bool:
        return self._game is not None

    def cut_short(self) -> Record | None:
        """The game that was being played when slapref last stopped."""
        game = self._satchel.playing
        with suppress(BadInputError, ValueError):
            stored = journal.read_record(journal.find_match(str(self._satchel.number)))
            games = [json.loads(body)["game"] for body in stored.bodies("event")]
            if game and games == [game.id] and has_begun(stored):
                self._game = game
                return stored
        return None

    def get_ready(self, own: Preferences, pads: SeatedPads, heard: list[Observation]) -> bool:
        """Between games. Returns whether the next may be dealt."""
        game, self.challenges = self._satchel.next_game, None
        if game != self._game or (game and not self.check):
            self._game, self.check, self.chosen, self.trouble = game, None, None, ""
            try:
                self.check = self._seat(game, own, pads) if game else None
            except BadInputError as error:
                self.trouble = str(error)
        if self.check:
            self.check.hear(heard)
        return bool(self.check and self.check.done)

    def _seat(self, game: AssignedGame, own: Preferences, pads: SeatedPads) -> PadCheck:
        name = self._satchel.orders.game
        same_cards = (name == SLAMWICH.name) == (own.game == SLAMWICH.name)
        players = [{"name": player, "pad": seat} for seat, player in enumerate(game.players)]
        changes = {"game": name, "rules": game.rules, "players": players}
        chosen = changed(own, changes | {"deck": own.deck * same_cards})
        deal = dealing.dealt(chosen, pads.tie_ms, dealing.deck_of(chosen))
        each, calibrated = pads_each(deal), pads.calibration.seats if pads.calibration else ()
        firsts: Sequence[int] = range(0, each * len(players), each)
        if each == 1 and len(calibrated) >= len(players):
            firsts = [seat.pad - 1 for seat in calibrated[: len(players)]]
        owners = PadMap(deal, firsts).owners
        if max(owners) >= len(pads.device.piezos):
            raise BadInputError(f"this game needs {len(owners)} pads. Connect more.")
        self.chosen = replace(chosen, players=tuple(map(Player, game.players, firsts)))
        return PadCheck([(game.players[s], pad) for pad, (s, _) in owners.items()], self._outlets)

    def begin(self, match: Match) -> None:
        game, kept = self._game, self._satchel
        assert game
        match.strict, self._over_at = True, NEVER
        self.challenges = Challenges(match, game, kept, self._outlets)
        if check := self.check:
            about = {"event": kept.orders.event, "table": self.table, "game": game.id}
            about |= {"match": game.match, "title": game.title}
            match.journal.note("event", json.dumps(about))
            match.journal.note("pad-check", json.dumps({"pads": [pad for _, pad in check.pads]}))
            kept.playing, kept.number, self.check = game, int(match.journal.path.stem), None
            self._store()

    def is_settled(self, match: Match, now: int) -> bool:
        """The game is over, and the time for a challenge has passed."""
        waiting = not match.referee.done or match.held or (self.challenges and self.challenges.busy)
        self._over_at = NEVER if waiting else min(self._over_at, now)
        return now - self._over_at >= LAST_WORD

    def is_withdrawn(self, match: Match) -> bool:
        return not match.started and self._satchel.next_game != self._game

    def finish(self, match: Match) -> None:
        """The match has been closed. If it was not over, the game is played again."""
        game, kept, path = self._game, self._satchel, match.journal.path
        if game and match.table.over:
            digest, order = "", places(match.table, journal.read_record(path))
            try:
                digest = record.write(path, home() / "records" / f"{game.id}.slapref")
            except BadInputError as error:
                self._outlets.warn(str(error))
            result = Result(game=game.id, places=order, hands=match.table.hands, digest=digest)
            kept.results, kept.played = [*kept.results, result], [*kept.played[-200:], game.id]
        kept.challenges = [challenge for challenge in kept.challenges if challenge.ruling]
        kept.playing = self._game = self.challenges = self.chosen = None
        self._store()

    def allow(self, command: Fields, match: Match | None, now: int, words: Sequence[str]) -> None:
        """Refuses all but an official with a reason, and writes down who and why."""
        by = self._officials.signed(command, self._satchel.orders, now)
        if words[0] in ("resume", "confirm") and self.challenges and self.challenges.busy:
            raise BadInputError("a challenge is open. Rule on it first.")
        if words[0] not in ("pause", "resume", "confirm", "leave"):
            fields = {"by": by, "reason": reason_in(command), "words": words}
            if match:
                match.journal.note("correction", json.dumps({"t": match.seconds} | fields))
        if match and words[0] in ("pause", "resume"):
            match.held = words[0] == "pause"

    def rule(self, command: Fields, now: int) -> None:
        by, upheld = self._officials.signed(command, self._satchel.orders, now), command["upheld"]
        if self.challenges and (challenge := self.challenges.open):
            reason = reason_in(command)
            self.challenges.rule(
                Ruling(challenge=challenge.id, upheld=upheld, reason=reason, by=by)
            )

    def exchange(self, address: str, match: Fields | None, troubles: Sequence[str]) -> None:
        kept = self._satchel
        news = News(
            address=address,
            score=self._score(match),
            results=tuple(kept.results[:100]),
            challenges=tuple(kept.challenges[-50:]),
            troubles=tuple(trouble[:300] for trouble in (*troubles, self.trouble) if trouble),
        )
        if (orders := self.line.exchange(news)) and orders != kept.orders:
            kept.orders, self._unstored = orders, True
            kept.results = [result for result in kept.results if result.game not in orders.stored]
        if self.challenges and self.challenges.open:
            for ruling in kept.orders.rulings:
                self.challenges.rule(ruling)
        if self._unstored and not match:  # since a slow disk must hold up no call
            self._store()

    def _store(self) -> None:
        self._unstored = False
        self._satchel.store(self._outlets.warn)

    def _score(self, match: Fields | None) -> Score | None:
        if not self._game:
            return None
        if not match:
            return Score(game=self._game.id, phase="pad-check")
        return Score(
            game=self._game.id,
            phase="paused" if match["paused"] and match["phase"] == "play" else match["phase"],
            hands=tuple(player["cards"] for player in match["players"]),
            left_s=match["left_s"],
        )

    def view(self, now: int) -> Fields:
        return {
            "name": self._satchel.orders.event,
            "table": self.table,
            "title": self._game and self._game.title,
            "check": self.check and {"pads": self.check.pads, "passed": self.check.passed},
            "challenges": self.challenges and self.challenges.view(),
            "final_in_s": None
            if self._over_at == NEVER
            else (self._over_at + LAST_WORD - now) // SECOND,
            "unsent": len(self._satchel.results),
            "trouble": self.trouble,
            "line": self.line.trouble,
        }
