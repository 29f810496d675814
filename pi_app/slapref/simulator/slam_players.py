"""Simulated people play Slam in real time. Their game is planned ahead, and can be paused."""

from collections import deque
from functools import partial

from slapref.core.calls import Kind, Topic
from slapref.core.clock import SECOND
from slapref.core.observations import Pad
from slapref.devices.pads.edges import Edge
from slapref.protocol.match_views import MatchView
from slapref.rules.deal import even_deal
from slapref.simulator import slam_stage
from slapref.simulator.moves import Move
from slapref.simulator.players import AHEAD, Players
from slapref.simulator.slam_game import SPOTS, SlamGame, slam_table
from slapref.simulator.slam_stage import Lying
from slapref.vision.mat import Mat

LAYOUTS = [f"{seat}/{place}" for seat in (0, 1) for place in range(-1, 5)]  # only two are in view
LAYING_OUT = 5  # seconds, between rounds


class SlamPlayers(Players):
    def __init__(self, seed: int, mat: Mat) -> None:
        super().__init__(seed, people=mat.players)
        self.piezos = [True] * 4  # for four players, or two with a pad for each pile
        self._table = partial(slam_table, mat, seed)
        self._mat, self._seed = mat, seed
        self._game: SlamGame | None = None
        self._moves: deque[Move] = deque()
        self._slaps: deque[Edge] = deque()
        self._rounds: deque[float] = deque()  # when each ends
        self._played = self._last = 0.0  # how far into their game they are, and when that was

    def _flip(self, pad: int, kind: str, under: bool = False) -> None:
        self._set_out([("pile 0", [Lying(kind, SPOTS[self._people][0], 0.1)])])
        self._pile, self._t = [kind], self._t + 0.7

    def _pick_up(self, pad: int) -> None:
        piles = [f"pile {pile}" for pile in range(self._people)]
        self._set_out([(name, []) for name in piles + LAYOUTS])
        self._pile, self._game, self._t = [], None, self._t + 1.2

    def _set_out(self, heaps: list[slam_stage.Heap]) -> None:
        self._planned.put((self._t, partial(slam_stage.set_out, heaps=heaps)))

    def _play(self, match: MatchView) -> None:
        pads = [player.pad for player in match.players]
        if self._is_listening:
            return
        if not self._game:
            self._deal_out(match)
        elif match.question and match.question.reason == Topic.WHO_OUT:
            self._own_up(self._game, pads)
        if not match.paused and match.phase != "over":
            self._go_on(pads)
        self._last = max(self._last, self._t)
        self._t -= AHEAD / 2

    def _deal_out(self, match: MatchView) -> None:
        names = [player.name for player in match.players]
        deal = even_deal(self._agreed.game, names, self._agreed.settings)
        self._game = game = SlamGame(deal, self._mat, self._seed + match.number - 1)
        self._moves = deque(sorted(game.moves, key=lambda move: move[0]))
        self._slaps = deque(sorted(game.edges))
        self._rounds = deque(c.t / SECOND + 1.6 for c in game.calls if c.kind == Kind.ROUND)
        self._played, self._last = 0, self._t + LAYING_OUT

    def _own_up(self, game: SlamGame, pads: list[Pad]) -> None:
        outs = (call for call in game.calls if call.kind == Kind.OUT)
        out = next((c.player for c in outs if 1 < self._played - c.t / SECOND < 2), None)
        if out is not None and self._last <= self._t:
            for after in (2, 2.4):
                self._slap(pads[out], after)
            self._played, self._last = self._played + 0.2, self._t + 4

    def _go_on(self, pads: list[Pad]) -> None:
        """Do whatever has come due, as far apart as it was planned."""
        if self._t <= self._last:
            return
        late, self._played = self._last - self._played, self._played + self._t - self._last
        while self._moves and self._moves[0][0] < self._played:
            t, move = self._moves.popleft()
            self._planned.put((t + late + AHEAD, move))
        while self._slaps and self._slaps[0].t < self._played * SECOND:
            edge = self._slaps.popleft()
            pad = edge.pad if self._agreed.settings.pile_pads else pads[edge.pad]
            self._news.add_edge(edge.t + round((late + AHEAD) * SECOND), pad)
        if self._rounds and self._played > self._rounds[0]:
            self._rounds.popleft()
            self._last = self._t + LAYING_OUT
