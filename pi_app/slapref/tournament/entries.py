"""Changes to an event's players. Each function gives a new event, or refuses."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from slapref.core.errors import BadInputError
from slapref.protocol.desk_setup import Player
from slapref.tournament import bracket, rounds
from slapref.tournament.checks import MOST_ROUNDS, check_room, checked_label, unused_name, within
from slapref.tournament.event import Event, EventMatch
from slapref.tournament.scoring import settled


def entered(event: Event, player: Player) -> Event:
    """Add a player. After the start they join a division that is under way."""
    if event.over:
        raise BadInputError("this event is over. Make a new event.")
    everyone = (*event.players, *event.absent)
    check_room(everyone)
    name, division = unused_name(player.name, everyone), checked_label("division", player.division)
    player = replace(player, name=name, division=division, late=event.started)
    if not event.started:
        return replace(event, players=(*event.players, player))
    if not division and len(event.divisions) == 1:
        (division,) = event.divisions
    joined = event.division(division)
    if any(match.in_cut for match in joined.bracket):
        raise BadInputError("the cut has been made, so it is too late. Enter them next time.")
    sizes = Counter(event.players[other].group for other in joined.players)
    group = min(sorted(sizes), key=sizes.__getitem__)
    here = any(other.here for other in event.players)
    player = replace(player, division=division, group=group, here=here)
    event = replace(event, players=(*event.players, player))
    return bracket.with_late_entry(event) if event.plan.system == "knockout" else event


def late_entry_warning(event: Event) -> str:
    """Return what the arbiter should know before entering somebody now."""
    if not event.started or event.plan.system == "knockout":
        return ""
    last = [d.name for d in event.divisions.values() if 0 < d.plan.rounds <= d.last_round]
    if not last:
        return ""
    where = f" in {' and '.join(last)}" if any(last) else ""
    return (
        f"The last round has been paired{where}. A late entry plays no match, and is ranked last."
    )


def edited(event: Event, name: str, edit: Callable[[Player], Player]) -> Event:
    """Change a player, whether or not they were there at the start."""
    if any(player.name == name for player in event.absent):
        return replace(event, absent=tuple(edit(p) if p.name == name else p for p in event.absent))
    number = event.player(name)
    player = edit(event.players[number])
    return event if player == event.players[number] else event.with_player(number, player)


def renamed(event: Event, old: str, new: str) -> Event:
    others = [player for player in (*event.players, *event.absent) if player.name != old]
    return edited(event, old, lambda player: replace(player, name=unused_name(new, others)))


def in_division(event: Event, name: str, division: str) -> Event:
    division = checked_label("division", division)
    changed = edited(event, name, lambda player: replace(player, division=division))
    if event.started and changed.players != event.players:
        raise BadInputError(
            f"{name} has been paired in their division. Undo the start to move them."
        )
    return changed


def checked_in(event: Event, name: str, here: bool) -> Event:
    """Check a player in or out. One who comes after the start is a late entry."""
    for player in event.absent:
        if player.name == name and here:
            return entered(unlisted(event, name), player)
    if event.started and not here and any(player.name == name for player in event.players):
        raise BadInputError(f"play has started. Withdraw {name}, or have them miss a round.")
    return edited(event, name, lambda player: replace(player, here=here))


def unlisted(event: Event, name: str) -> Event:
    return replace(event, absent=tuple(player for player in event.absent if player.name != name))


def skipping(event: Event, name: str, number: int, skip: bool) -> Event:
    """Have a player miss a round that has yet to be paired, or play it after all."""
    division = event.division_of(event.player(name))
    if event.plan.system == "knockout" or division.bracket:
        raise BadInputError(
            "no round of a knockout can be missed. Mark them absent, or withdraw them."
        )
    if 0 < number <= division.last_round:
        raise BadInputError(f"round {number} has been paired. Mark {name} absent in its match.")
    if 0 < division.plan.rounds <= division.last_round:
        raise BadInputError(f"no round is left to pair. Mark {name} absent in their match.")
    within("the round", number, division.last_round + 1, division.plan.rounds or MOST_ROUNDS)

    def edit(player: Player) -> Player:
        skips = {*player.skips, number} if skip else {*player.skips} - {number}
        return replace(player, skips=tuple(sorted(skips)))

    return edited(event, name, edit)


def withdrawn(event: Event, name: str, earlier: Event | None = None) -> Event:
    """Withdraw a player. `earlier` is the event as it was before the desk's last action."""
    if any(player.name == name for player in event.absent):
        return unlisted(event, name)
    number = event.player(name)
    if not event.started:
        return replace(event, players=event.players[:number] + event.players[number + 1 :])
    if event.players[number].withdrawn:
        return event
    event = event.with_player(number, replace(event.players[number], withdrawn=True))
    if walkover := unearned_walkover(event, number, earlier):
        event = event.with_match(settled(event, replace(walkover, gone=(*walkover.gone, number))))
        later = event.division_of(number).after(walkover.round)
        if event.is_knockout(walkover):
            event = bracket.filled(event, replay=True)
        elif later and not any(map(event.has_begun, later)):
            event = rounds.paired_again(event, later)
    for match in event.matches:
        if match.is_open and number in match.present:
            event = event.with_match(settled(event, replace(match, gone=(*match.gone, number))))
    return event


def unearned_walkover(event: Event, player: int, earlier: Event | None) -> EventMatch | None:
    """Return a walkover that one who now withdraws has only just been given: neither side came."""
    division = event.division_of(player)
    own = [match for match in division.matches if player in match.players]
    walkovers = [m for m in own if m.is_walkover and m.gone and player not in m.gone]
    if not walkovers or event.scoring == 1:
        return None
    match = walkovers[-1]
    if any(later.has_play for later in own if later.round > match.round):
        return None
    just_given = earlier and any(m.number == match.number and m.is_open for m in earlier.matches)
    current = event.is_knockout(match) or match.round == division.last_round
    return match if just_given or current else None


def returned(event: Event, name: str, earlier: Event | None = None) -> Event:
    """Bring a player back. What was paired without them is paired again, if it has not begun."""
    number = event.player(name)
    if not event.players[number].withdrawn:
        return event
    event = event.with_player(number, replace(event.players[number], withdrawn=False))
    division = event.division_of(number)
    if event.plan.system == "knockout":
        return event
    if earlier and any(p.name == name and not p.withdrawn for p in earlier.players):
        # The withdrawal was the last action, so even a table with no box has not begun.
        later = division.after(earlier.divisions[division.name].last_round)
        if later and not any(match.has_play for match in later):
            return rounds.paired_again(event, later)
    later = rounds.latest_round(division)
    if any(event.has_begun(match) or number in match.players for match in later):
        return event
    return rounds.paired_again(event, later)
