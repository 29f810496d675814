"""Simulated people who do as the page tells them, in real time. They give only moves and edges."""

import math
import multiprocessing
import queue
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from slapref.core.clock import SECOND
from slapref.core.observations import Pad
from slapref.devices.pads.edges import NewsBuffer, PadNews, Pads
from slapref.notation.words import CallView
from slapref.protocol.coaching_views import CoachView, PracticeView
from slapref.protocol.match_views import MatchView
from slapref.protocol.preferences import Preferences
from slapref.protocol.set_up_views import SetUpView
from slapref.protocol.views import View
from slapref.rules.decks import STANDARD_KINDS
from slapref.rules.game import Deal
from slapref.rules.games import USUAL, game_called
from slapref.rules.settings import Settings, with_house_rules
from slapref.simulator import deck, moves
from slapref.simulator.game import (
    FLIGHT,
    SimulatedGame,
    arm_of,
    face_of,
    one_pile_table,
    pack,
    reaction,
    ringing,
)
from slapref.simulator.moves import Arm, Move, SimulatedCamera, Steps
from slapref.simulator.stage import Sprite, Stage

AHEAD = 0.15  # seconds, for a move to reach the camera's process
THINKING = 9  # seconds before they answer a question by pad
SMEARED_FLIP = 7  # once in each game of Slamwich, so that the referee has something to ask


def lay(stage: Stage, arm: Arm, kind: str, at: complex, angle: float, under: bool) -> Steps:
    move = moves.slide_under if under else moves.flip
    return move(stage, arm, Sprite(face_of(kind), at, angle))


def agreed(stage: str, chosen: Preferences) -> Deal:
    """Return the game and rules that the page shows. Only the usual game's deck is ever taught."""
    if stage == "teach":
        return Deal(USUAL, (), Settings(), ())
    return Deal(game_called(chosen.game), (), with_house_rules(Settings(), chosen.rules), ())


def next_move(planned: "multiprocessing.Queue[Move]") -> list[Move]:
    try:
        return [planned.get_nowait()]
    except queue.Empty:
        return []


class Players(Pads):
    """People who are pads to the referee, and whose table `camera` shows."""

    def __init__(self, seed: int, people: int = 3) -> None:
        self.piezos, self._people = [True] * people, people
        self._view: View | None = None
        self._planned: multiprocessing.Queue[Move] = multiprocessing.get_context("spawn").Queue()
        self._table: Callable[[], Stage] = partial(one_pile_table, seed)
        self._rng = np.random.default_rng(seed)
        self._news = NewsBuffer()
        self._t = 1.0  # when they are next free
        self._doing: tuple[object, ...] = ()
        self._agreed = Deal(USUAL, (), Settings(), ())
        self._stock: list[str] = []
        self._pile: list[str] = []
        self._obeyed = self._flips = 0
        self._asked_at = math.inf
        self._coach: CoachView | None = None
        self._waited = False  # for a coach, who stopped play at the top card

    @property
    def camera(self) -> Callable[[], SimulatedCamera]:
        """What opens their camera, in the vision process."""
        more = partial(next_move, self._planned)
        return partial(SimulatedCamera, self._table, [], math.inf, more)

    def watch(self, view: View) -> None:
        self._view = view

    def read(self, now: int) -> PadNews:
        if self._view and self._view.paired and now / SECOND >= self._t:
            self._t = now / SECOND + AHEAD
            self._act(self._view, self._view.paired.set_up)
        return self._news.release(now)

    def close(self) -> None:
        self._planned.cancel_join_thread()

    def _act(self, view: View, set_up: SetUpView) -> None:
        stage, match = view.stage, view.match
        self._agreed = agreed(stage, set_up.preferences)
        draft = set_up.draft if stage == "teach" else None
        doing = (stage, self._agreed.game, match and match.number, draft and draft.folder)
        if self._doing != doing:
            self._doing, self._obeyed, self._flips = doing, 0, 0
            self._pick_up(0)
            self._shuffle()
            self._t += 1.2 if stage == "teach" else 0
        elif match:
            self._coach = view.coach
            self._play(match)
        elif stage == "home" and view.event and (check := view.event.check):
            for _, pad in check.pads[check.passed :][:1]:
                self._slap(pad, 0.5)
            self._t += 1.2
        elif stage in ("camera", "rules") and not self._pile:
            self._flip(0, self._either("egg", "7H"))
        elif stage == "seats":
            taken = [player.pad for player in set_up.preferences.players]
            for free in [n for n in range(self._people) if n not in taken][:1]:
                self._slap(free, 0.5)
                self._t += 1
        elif draft and not draft.deck and self._stock:  # one that is mended has its cards
            self._flip(0, self._stock.pop())
        elif view.practice:
            self._practise(view.practice)

    def _either(self, sandwich: str, standard: str) -> str:
        return sandwich if self._agreed.game.deck.taught else standard

    @property
    def _is_listening(self) -> bool:
        """Whether a coach is still explaining."""
        return bool(self._coach and self._coach.button in ("next", "resume"))

    def _practise(self, practice: PracticeView) -> None:
        if practice.wants == "slap" and practice.waiting:
            self._slap(practice.waiting[0], 0.3)
            self._t += 0.8
        elif practice.wants == "cards" and practice.lesson:
            for card in self._cards_like(practice.lesson.name):
                self._flip(0, card)
                self._t += 1

    def _cards_like(self, drill: str) -> list[str]:
        """Their own cards for a drill, since a taught deck knows them by other names."""
        deal = replace(self._agreed, hands=(0,))
        own = sorted({*pack(deal.game, deal.settings)}) if deal.game.deck.taught else STANDARD_KINDS
        lessons = (each.lesson for each in deal.game.guide(deal, own).drills)
        examples = next((lesson.examples for lesson in lessons if lesson.name == drill), ())
        return [card for example in examples[:1] for card in example.cards if card]

    def _play(self, match: MatchView) -> None:
        pads = [player.pad for player in match.players]
        calls = [number for number in match.calls if number > self._obeyed]
        self._asked_at = min(self._asked_at, self._t) if match.question else math.inf
        if self._is_listening or match.paused:
            self._waited |= match.paused and self._is_listening
        elif match.phase == "deal":
            self._deal(match, pads[0])
        elif self._waited:
            self._waited = False
            self._race(match, pads, self._t)
        elif calls:
            self._obeyed = calls[0]
            self._obey(match.calls[calls[0]], pads)
        elif match.question and self._t - self._asked_at > THINKING:
            for after in (0, 0.4):
                self._slap(pads[min(match.question.seats, default=0)], after)
            self._t += 1.5
        elif match.phase == "play" and not match.question and match.screen.owed != 0:
            self._take_turn(match, pads)

    def _deal(self, match: MatchView, leader: int) -> None:
        if len(self._pile) < match.pile:
            self._flip(leader, self._draw())
            self._t += 1.5
        else:
            self._slap(leader, 2)
            self._t += 3

    def _obey(self, call: CallView, pads: list[Pad]) -> None:
        if call.call == "pile":
            self._t += 0.5
            self._pick_up(pads[call.seats[0]])
        elif call.call == "slip-slap" and call.cards and not call.overruled:
            self._t += 0.5
            self._flip(pads[call.seats[0]], self._either("jam", "2C"), under=True)

    def _take_turn(self, match: MatchView, pads: list[Pad]) -> None:
        game = self._agreed.game
        self._flips += bool(self._pile) and not match.screen.owed
        smeared = game.deck.taught and self._flips == SMEARED_FLIP
        self._flips += smeared
        landed = self._t + FLIGHT
        self._flip(pads[match.turn or 0], deck.SMEARED if smeared else self._draw())
        self._race(match, pads, landed, smeared)

    def _race(
        self, match: MatchView, pads: list[Pad], landed: float, smeared: bool = False
    ) -> None:
        game, settings, patterns = self._agreed.game, self._agreed.settings, self._agreed.patterns
        top = [game.deck.role(kind, settings) for kind in reversed(self._pile)]
        playing = [pad for pad, player in zip(pads, match.players, strict=True) if player.cards]
        if smeared or any(pattern.shows(top) for pattern in patterns):
            for pad in pads if settings.slap_in else playing:
                if (time := reaction(self._rng, pad)) is not None:
                    self._slap(pad, landed + time - self._t)
            self._t += 1
        elif patterns and self._rng.random() < SimulatedGame.slips:
            self._slap(int(self._rng.choice(playing)), landed + 0.45 - self._t)
            self._t += 0.6
        self._t += self._rng.uniform(0.2, 0.45)

    def _draw(self) -> str:
        """Draw from one stock. They keep no hands, since the page may correct anyone's count."""
        if not self._stock:
            self._shuffle()
        return self._stock.pop()

    def _shuffle(self) -> None:
        cards = Counter(pack(self._agreed.game, self._agreed.settings))
        self._stock = list((cards - Counter(self._pile) or cards).elements())
        self._rng.shuffle(self._stock)

    def _flip(self, pad: int, kind: str, under: bool = False) -> None:
        at, angle = complex(*self._rng.normal(0, 0.09, 2)), self._rng.uniform(0, 7)
        arm = arm_of(pad, self._people)
        move = partial(lay, arm=arm, kind=kind, at=at, angle=angle, under=under)
        self._planned.put((self._t, move))
        self._pile += [] if under else [kind]
        self._t += 1.1 if under else 0.72

    def _pick_up(self, pad: int) -> None:
        if self._pile:
            self._planned.put((self._t, partial(moves.pick_up, arm=arm_of(pad, self._people))))
            self._pile, self._t = [], self._t + 1.2

    def _slap(self, pad: int, after: float) -> None:
        self._news.edges += ringing(self._rng, round((self._t + after) * SECOND), pad)
