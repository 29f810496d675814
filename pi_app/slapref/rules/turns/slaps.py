"""The slaps that win nothing: ties, late slaps and Slip Slaps."""

from dataclasses import replace

from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import MS, NEVER, SECOND, MatchTime
from slapref.core.observations import Seat, Slap
from slapref.rules.turns.table import Slip, TurnsTable

AFTER_SLIP = 500 * MS  # a card may still be on its way


def tie(table: TurnsTable, t: MatchTime, players: tuple[Seat, ...], margin: int) -> None:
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
        table.ask(t, Topic.TIE, players)


def judge_stray(table: TurnsTable, slap: Slap) -> None:
    """Judge a slap that is in no race."""
    if table.question == Topic.TAKEN:
        if not slap.echo:
            table.award(slap.t, slap.player, "arbiter")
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
        table.ask(slap.t, Topic.UNREAD, (slap.player,))
    elif table.blind or table.shaky:
        table.ask(slap.t, Topic.UNSEEN, (slap.player,))
    elif slap.player not in table.offenders:
        slip_slap(table, slap, slap.t - table.flipped_at)


def slip_slap(table: TurnsTable, slap: Slap, after: int) -> None:
    paid = min(1, table.hands[slap.player])
    table.give(slap.player, -paid)
    table.unseen += paid
    about_to_flip = table.turn
    slip = Slip(slap.t, paid, about_to_flip)
    table.slips = tuple(slip if s == slap.player else old for s, old in enumerate(table.slips))
    if not table.debt:
        if not table.offenders and table.deal.settings.slip_turn == "left":
            table.turn = table.seats_from(slap.player)[1]
        table.turn = table.holder_from(table.turn)
        if not table.offenders:
            table.on_its_way = (slap.t + AFTER_SLIP, about_to_flip)
    table.offenders |= {slap.player}
    turn = table.turn if table.can_flip(table.turn) else None
    table.say(
        Call(slap.t, Kind.SLIP_SLAP, "no-pattern", slap.player, cards=paid, after=after, turn=turn)
    )
