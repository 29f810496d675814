"""What a pad means when it is not racing, so that nobody need touch a screen during a game."""

from dataclasses import dataclass

from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.observations import Award, Count, Observation, Pause, Resume, Slap
from slapref.rules.rulebook import Table
from slapref.rules.slam.table import Table as SlamTable

SETTLED = 1200 * MS  # after a call, by when the slaps of its race are over
TWICE = SECOND
OBJECTION = 8 * SECOND  # for a player who was called out
COUNTED = 3 * SECOND  # after the last slap of a count
GLORY = 3 * SECOND  # before the winner can ask for a rematch


@dataclass
class Counting:
    seat: int
    last: int
    cards: int = 0


class Gestures:
    def __init__(self) -> None:
        self.counting: Counting | None = None
        self.rematch = False
        self._called_at: dict[tuple[Kind, int | None], int] = {}
        self._last, self._paused_at = Slap(-NEVER, 0), -NEVER

    def hear(self, call: Call, now: int) -> None:
        self._called_at[call.kind, call.player] = now
        if call.kind == Kind.CORRECTION and call.reason == "pause":
            self._paused_at = now
        if call.kind == Kind.CORRECTION and call.reason in ("resume", "count"):
            self.counting = None

    def meaning(self, slap: Slap, table: Table, strict: bool) -> list[Observation]:
        """If it is `strict`, a pad may end a pause, but neither answers nor objects."""
        if slap.echo:
            return [slap]
        t, seat, last, self._last = slap.t, slap.player, self._last, slap

        def since(kind: Kind, player: int | None = None) -> int:
            return t - self._called_at.get((kind, player), -NEVER)

        twice = last.player == seat and t - last.t < TWICE
        if table.over:
            self.rematch = twice and seat == table.winner and since(Kind.WINNER, seat) > GLORY
        if isinstance(table, SlamTable):  # its steward knows the rest
            return [slap]
        if self.counting:
            if seat == self.counting.seat:
                self.counting = Counting(seat, t, self.counting.cards + 1)
            return [Resume(t)] if not self.counting.cards and seat == table.turn else []
        may_race = table.race or (table.won and since(Kind.PILE, table.won.player) < SETTLED)
        objects = seat in table.out and SETTLED < since(Kind.OUT, seat) < OBJECTION
        if objects and not may_race and not strict:
            self.counting = Counting(seat, t)
            return [Pause(t)]
        if table.paused and not table.over:
            racing = t - self._paused_at < SETTLED
            return [Resume(t)] if seat == table.turn and not racing else []
        if table.question not in (None, Topic.TAKEN) and twice and not strict:
            return [Award(t, seat)] if since(Kind.ASK) - (t - last.t) > SETTLED else [slap]
        return [slap]

    def finished(self, now: int, table: Table) -> list[Observation]:
        """The cards that were counted are taken to have been credited to the largest hand."""
        counting = self.counting
        if not counting or not counting.cards or now - counting.last < COUNTED:
            return []
        self.counting, most = None, max(table.hands)
        less = Count(now, table.hands.index(most), max(1, most - counting.cards))
        return [Count(now, counting.seat, counting.cards), less, Resume(now)]
