"""What a slap is worth, once it is known which pile it was aimed at."""

from collections.abc import Sequence
from dataclasses import replace

from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.observations import CROSSTALK, Slap
from slapref.rules.patterns import THIEF
from slapref.rules.turns.outcomes import ask, award
from slapref.rules.turns.table import Finish, LastSlap, Slip, Table

MARGIN_WINDOW = SECOND
SHOUT_WINDOW = 1500 * MS
DRUMMING = 2  # slaps in a run, before the one that counts as drumming
AFTER_SLIP = 500 * MS  # a card may still be on its way


def is_rested(table: Table, slap: Slap) -> bool:
    """A neighbour's drumming, felt through the table, must not cost a player their slap."""
    last = table.last_slaps[slap.player]
    carried = not slap.echo and last.run >= DRUMMING
    return slap.t - (last.sure if carried else last.t) >= table.deal.settings.rest


def is_in_doubt(table: Table, slap: Slap) -> bool:
    """It may be the echo of a slap that was in no race, and so should win nothing.

    Drumming casts no doubt: had the table carried it, this pad would not be rested.
    """
    causes = (last for last in table.last_slaps if 0 < slap.t - last.t <= CROSSTALK)
    return slap.echo and any(cause.run < DRUMMING for cause in causes)


def may_race(table: Table, slap: Slap) -> bool:
    in_play = slap.player not in table.out or table.deal.settings.slap_in
    return in_play and is_rested(table, slap)


def in_race(table: Table, slap: Slap) -> bool:
    race = table.race
    if not race or not race.patterns or table.question or not may_race(table, slap):
        return False
    return slap.t >= race.beep and (not race.rivals or slap.player in race.rivals)


def needs_shout(table: Table) -> bool:
    race = table.race
    unheard = race and THIEF.name in race.patterns and not race.shouted and not race.rivals
    return bool(table.deal.settings.shout and unheard)


def note(table: Table, slap: Slap) -> None:
    """Every slap restarts its player's rest, and may be the runner-up of the last race."""
    finish = table.finish
    if finish and slap.player in finish.rivals and is_rested(table, slap):
        close_finish(table, max(0, counted(table, slap) - finish.counted))
    slaps = list(table.last_slaps)
    last = slaps[slap.player]
    run = 0 if slap.t - last.t >= table.deal.settings.rest else last.run + 1
    slaps[slap.player] = LastSlap(slap.t, last.sure if slap.echo else slap.t, run)
    table.last_slaps = tuple(slaps)


def close_finish(table: Table, margin: int | None) -> None:
    if table.finish:
        table.say(
            Call(table.finish.t, Kind.MARGIN, "runner-up", table.finish.winner, margin=margin)
        )
        table.finish = None


def counted(table: Table, slap: Slap) -> int:
    return slap.t - table.deal.head_start(slap.player)


def catch_up(table: Table, slap: Slap) -> int:
    """How long after it another slap could still tie or win."""
    longest = max(table.deal.head_starts, default=0)
    return table.deal.settings.tie_window + longest - table.deal.head_start(slap.player)


def leaders(table: Table, slaps: Sequence[Slap]) -> list[Slap]:
    """The best slap in the race, and any that are level with it."""
    firsts: dict[int, Slap] = {}
    for slap in slaps:
        if in_race(table, slap):
            firsts.setdefault(slap.player, slap)
    rivals = firsts.values()
    best = min(counted(table, slap) for slap in rivals)
    level = [s for s in rivals if counted(table, s) - best <= table.deal.settings.tie_window]
    return sorted(level, key=lambda slap: counted(table, slap))


def decide_race(table: Table, earliest: Slap, level: Sequence[Slap], shouted: bool) -> None:
    assert table.race
    first, players = level[0], tuple(slap.player for slap in level)
    # With a head start, an echo could overtake the very slap that it came from.
    if is_in_doubt(table, first) or (first.echo and earliest not in level):
        ask(table, first.t, Topic.CROSSTALK, players)
    elif len(level) > 1:
        tie(table, first.t, players, counted(table, level[1]) - counted(table, first))
    elif needs_shout(table) and not shouted:
        ask(table, first.t, Topic.SHOUT, players)
    else:
        close_finish(table, None)
        barred = {first.player, *(() if table.deal.settings.slap_in else table.out)}
        rivals = frozenset(range(len(table.hands))) - barred
        table.finish = Finish(first.t, counted(table, first), first.player, rivals)
        award(table, first.t, first.player, table.race.patterns[0], table.race.patterns)


def tie(table: Table, t: int, players: tuple[int, ...], margin: int) -> None:
    assert table.race
    table.say(Call(t, Kind.TIE, table.race.patterns[0], players=players, margin=margin))
    table.quiet_until = NEVER
    if table.deal.settings.tie == "slap-off":
        # The tie's own microseconds vary the wait, so nobody can time the beep.
        beep = t + SECOND + table.deal.settings.tie_window + t // 1000 % 1000 * MS
        table.race = replace(table.race, beep=beep, rivals=players)
        table.beep_due = beep
        return
    table.race = None
    if table.deal.settings.tie == "ask":
        ask(table, t, Topic.TIE, players)


def judge_stray(table: Table, slap: Slap) -> None:
    """A slap that is in no race."""
    if not may_race(table, slap):
        return
    if table.question == Topic.TAKEN:
        if not slap.echo:
            award(table, slap.t, slap.player, "arbiter")
        return
    if table.question or table.flipped_at is None or not table.deal.patterns:
        return
    race, covered = table.race, table.covered
    if covered and slap.t - covered.t > table.deal.settings.late:
        covered = None
    may_win = race is not None and not race.patterns
    if slap.t <= table.quiet_until:
        return
    if (slap.player in table.out or slap.echo) and not may_win:
        return
    if covered and covered.patterns:
        late = slap.t - covered.t
        table.say(Call(slap.t, Kind.TOO_LATE, covered.patterns[0], slap.player, margin=late))
    elif may_win or covered:
        ask(table, slap.t, Topic.UNREAD, (slap.player,))
    elif table.blind:
        ask(table, slap.t, Topic.UNSEEN, (slap.player,))
    elif slap.player not in table.offenders:
        slip_slap(table, slap, slap.t - table.flipped_at)


def slip_slap(table: Table, slap: Slap, after: int) -> None:
    paid = min(1, table.hands[slap.player])
    table.give(slap.player, -paid)
    table.penalties += paid
    about_to_flip = table.turn
    slip = Slip(paid, about_to_flip)
    table.slips = tuple(slip if s == slap.player else old for s, old in enumerate(table.slips))
    if not table.debt:
        if not table.offenders and table.deal.settings.slip_turn == "left":
            table.turn = slap.player + 1
        table.turn = table.holder_from(table.turn)
        if not table.offenders:
            table.on_its_way = (slap.t + AFTER_SLIP, about_to_flip)
    table.offenders |= {slap.player}
    turn = table.turn if table.hands[table.turn] else None
    table.say(
        Call(slap.t, Kind.SLIP_SLAP, "no-pattern", slap.player, cards=paid, after=after, turn=turn)
    )
