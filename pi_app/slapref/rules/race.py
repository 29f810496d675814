"""The slap race of every game: rest, head starts, ties, echoes, the shout and the margin.

An engine says which slaps enter a race, and what winning it is worth. This decides who won.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace

from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import MS, SECOND
from slapref.core.observations import CROSSTALK, Seat, Shout, Slap
from slapref.rules.game import Deal
from slapref.rules.state import Finish, LastSlap, State, Table

MARGIN_WINDOW = SECOND
SHOUT_WINDOW = 1500 * MS
DRUMMING = 2  # slaps in a run, before the one that counts as drumming


@dataclass(frozen=True)
class RaceResult:
    level: list[Slap]  # the best slap, and any that tie with it
    gap: int | None = None  # between the first two of a tie
    doubt: Topic | None = None  # what must be asked before anyone wins

    @property
    def players(self) -> tuple[Seat, ...]:
        return tuple(slap.player for slap in self.level)


def decide(
    state: State[Table], now: int, enters: Callable[[Slap], bool], needs_shout: bool,
    wins_ties: Seat | None = None,
) -> RaceResult | None:  # fmt: skip
    """Decide the race that the slap at the head of the queue is in; None if it must wait."""
    table, deal, earliest = state.table, state.table.deal, state.queue[0]
    assert isinstance(earliest, Slap)
    head_start = max(deal.head_starts, default=0) - deal.head_start(earliest.player)
    last_rival = earliest.t + widest_window(deal, earliest) + head_start
    last_shout = earliest.t + SHOUT_WINDOW
    slaps = [seen for seen in state.queue if isinstance(seen, Slap) and seen.t <= last_rival]
    level = leaders(table, slaps, enters)
    level = [slap for slap in level if slap.player == wins_ties] or level
    shouted = any(isinstance(seen, Shout) and seen.t <= last_shout for seen in state.queue)
    unheard = needs_shout and not shouted and len(level) == 1
    state.needed = max(last_rival, last_shout) if unheard else last_rival
    if now <= state.needed:
        return None
    # With a head start, an echo could overtake the very slap that it came from.
    if is_stray_echo(table, level[0]) or (level[0].echo and earliest not in level):
        return RaceResult(level, doubt=Topic.CROSSTALK)
    if len(level) > 1:
        return RaceResult(level, gap=counted(table, level[1]) - counted(table, level[0]))
    return RaceResult(level, doubt=Topic.SHOUT if unheard else None)


def leaders(table: Table, slaps: list[Slap], enters: Callable[[Slap], bool]) -> list[Slap]:
    """The best of the slaps that enter, and any that are level with it."""
    trial, firsts = copy(table), dict[Seat, Slap]()
    for slap in slaps:
        if enters(slap) and is_rested(trial, slap):
            firsts.setdefault(slap.player, slap)
        restart_rest(trial, slap)
    ranked = sorted(firsts.values(), key=lambda slap: counted(table, slap))
    best = ranked[0]
    behind = {slap: counted(table, slap) - counted(table, best) for slap in ranked}
    return [slap for slap in ranked if behind[slap] <= tie_window(table.deal, best, slap)]


def tie_window(deal: Deal, *slaps: Slap) -> int:
    """The gap within which slaps tie, which is that of the coarsest pad among them."""
    own = (window for slap in slaps for window in slap.tie_windows[slap.player :][:1])
    return max([deal.settings.tie_window, *own])


def widest_window(deal: Deal, slap: Slap) -> int:
    """How long after a slap any other player's could still tie with it."""
    return max([deal.settings.tie_window, *slap.tie_windows])


def counted(table: Table, slap: Slap) -> int:
    """A slap's time, less its player's head start."""
    return slap.t - table.deal.head_start(slap.player)


def is_rested(table: Table, slap: Slap) -> bool:
    """Whether the player's last slap was long enough ago for this one to count."""
    last = table.last_slaps[slap.player]
    # A neighbour's drumming, felt through the table, must not cost a player their slap.
    carried = not slap.echo and last.run >= DRUMMING
    rest = slap.t - (last.sure if carried else last.t)
    return rest >= table.deal.settings.rest or slap.t <= table.rested_until


def restart_rest(table: Table, slap: Slap, raced: bool = False) -> None:
    slaps, last = list(table.last_slaps), table.last_slaps[slap.player]
    run = 0 if slap.t - last.t >= table.deal.settings.rest else last.run + 1
    if slap.t > table.rested_until:
        last = LastSlap(slap.t, last.sure if slap.echo else slap.t, run)
    slaps[slap.player] = replace(last, raced=raced)
    table.last_slaps = tuple(slaps)


def is_stray_echo(table: Table, slap: Slap) -> bool:
    """Whether it may be the echo of a slap that was in no race, and so should win nothing."""
    causes = (last for last in table.last_slaps if 0 < slap.t - last.t <= CROSSTALK)
    # Drumming casts no doubt: had the table carried it, this pad would not be rested.
    return slap.echo and any(cause.run < DRUMMING and not cause.raced for cause in causes)


def await_runner_up(table: Table, winner: Slap, rivals: set[Seat]) -> None:
    call_margin(table)
    others = frozenset(rivals - {winner.player})
    table.finish = Finish(winner.t, counted(table, winner), winner.player, others)


def note_runner_up(table: Table, slap: Slap) -> None:
    """Call the last race's margin, if this slap came second in it."""
    if table.finish and slap.player in table.finish.rivals and is_rested(table, slap):
        call_margin(table, max(0, counted(table, slap) - table.finish.counted))


def call_margin(table: Table, margin: int | None = None) -> None:
    if finish := table.finish:
        table.say(Call(finish.t, Kind.MARGIN, "runner-up", finish.winner, margin=margin))
        table.finish = None
