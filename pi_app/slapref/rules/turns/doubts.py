"""Unsure flips: the readings of a pile that they allow, and the question when those disagree.

The table follows the flips as they were seen, and each other reading has a table of its own. An
observation is first tried on them all. If they disagree about something that matters, it is held:
it joins the pile's history, but is not judged until the answer has the pile ruled again.
"""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace

from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import MatchTime
from slapref.core.observations import NO_CARD, Award, Clear, Flip, Observation, Seat
from slapref.rules.turns.table import Reading, TurnsState, TurnsTable

MOST_UNSURE = 4  # in a pile. Past that no readings are kept, and every call that matters is asked.
MATTER = (Kind.PILE, Kind.SLIP_SLAP, Kind.TIE, Kind.OUT, Kind.WINNER)
REMARKS = (Kind.TOO_LATE, Kind.OUT_OF_TURN, Kind.REMINDER, Kind.HEAL)  # only if all readings agree


def is_unsure(observation: Observation) -> bool:
    return isinstance(observation, Flip) and observation.rival is not None


def may_be_nothing(observation: Observation) -> bool:
    return isinstance(observation, Flip) and observation.rival == NO_CARD


def without_idle_rival(table: TurnsTable, observation: Observation) -> Observation:
    """Drop a rival that could change nothing, such as the same rank in another suit."""
    if not isinstance(observation, Flip) or observation.rival is None:
        return observation
    alike = observation.rival != NO_CARD and (
        table.role(observation.rival) == table.role(observation.card)
    )
    return replace(observation, rival=None) if alike or table.over else observation


def read(observation: Observation, as_rival: bool) -> Observation | None:
    """The observation with its doubt settled one way; None if then nothing happened."""
    if not isinstance(observation, Flip) or observation.rival is None:
        return observation
    if as_rival and observation.rival == NO_CARD:
        return None
    card = observation.rival if as_rival else observation.card
    return replace(observation, card=card, rival=None)


def settled(since: Sequence[Observation], as_rival: Mapping[int, bool]) -> list[Observation]:
    """A pile's history with some of its unsure flips, which are numbered from 0, settled."""
    numbers = {place: number for number, place in enumerate(unsure_places(since))}
    history = (
        read(seen, as_rival[numbers[place]]) if numbers.get(place) in as_rival else seen
        for place, seen in enumerate(since)
    )
    return [seen for seen in history if seen]


def unsure_places(since: Sequence[Observation]) -> list[int]:
    return [place for place, seen in enumerate(since) if is_unsure(seen)]


def to_try(state: TurnsState) -> list[Reading]:
    """A copy of every reading, with no calls made. The first is the pile as it was seen."""
    first, *others = state.readings or (Reading((), state.table),)
    readings = [
        Reading(r.rivals, copy(r.table)) for r in (replace(first, table=state.table), *others)
    ]
    for reading in readings:
        reading.table.calls = ()
    return readings


def split(readings: list[Reading]) -> list[Reading]:
    """The readings that one more unsure flip makes of these."""
    if len(readings[0].rivals) >= MOST_UNSURE:
        return [Reading((*readings[0].rivals, False), readings[0].table)]
    both = (Reading((*r.rivals, rival), copy(r.table)) for r in readings for rival in (False, True))
    return sorted(both, key=lambda reading: sum(reading.rivals))


def are_complete(readings: Sequence[Reading]) -> bool:
    return len(readings[0].rivals) <= MOST_UNSURE


def verdict(table: TurnsTable) -> object:
    """What matters in the calls just made. How many cards a pile holds does not."""
    calls = {(call.kind, call.player, call.players) for call in table.calls if call.kind in MATTER}
    # A card may end one pile in one reading, and lead the next in another.
    return calls, table.question, has_called(table, Kind.PILE) and bool(table.pile)


def has_called(table: TurnsTable, *kinds: Kind) -> bool:
    return any(call.kind in kinds for call in table.calls)


def agree(readings: Sequence[Reading]) -> bool:
    if not are_complete(readings):
        return not has_called(readings[0].table, *MATTER)
    first = verdict(readings[0].table)
    return all(verdict(reading.table) == first for reading in readings[1:])


def deciding(readings: Sequence[Reading]) -> list[int]:
    """The numbers of the unsure flips on which the verdict hangs."""
    numbers = range(len(readings[0].rivals))
    if not are_complete(readings):
        return list(numbers)
    verdicts = {reading.rivals: verdict(reading.table) for reading in readings}
    return [
        n
        for n in numbers
        if any(verdicts[r] != verdicts[(*r[:n], False, *r[n + 1 :])] for r in verdicts)
    ]


def follow(state: TurnsState, readings: Sequence[Reading]) -> None:
    """Keep the readings, which agreed on what the table has just judged, while its pile lasts."""
    table = state.table
    table.calls = tuple(
        call for call in table.calls if call.kind not in REMARKS or is_made_by_all(call, readings)
    )
    unsure = len(unsure_places(state.since))
    if not unsure or table.won or table.over or table.question == Topic.TAKEN:
        forget(state)
        return
    gone = len(readings[0].rivals) - unsure  # with the pile that a flip has just ended
    state.readings = tuple(
        Reading(r.rivals[gone:], r.table) for r in readings if not any(r.rivals[:gone])
    )


def is_made_by_all(call: Call, readings: Sequence[Reading]) -> bool:
    return are_complete(readings) and all(has_called(r.table, call.kind) for r in readings)


def forget(state: TurnsState) -> None:
    """Let every unsure flip stand as it was seen."""
    state.since = tuple(filter(None, (read(seen, as_rival=False) for seen in state.since)))
    state.readings = ()


def hold(table: TurnsTable, flip: Flip) -> None:
    """Lay a card on the pile for the players to see, and draw no consequence of it."""
    player = table.holder_from(table.turn if flip.player is None else flip.player)
    table.start_pile()
    if table.hands[player]:
        table.give(player, -1)
        table.pile, table.flippers = (*table.pile, flip.card), (*table.flippers, player)


def flips_after_stop(state: TurnsState) -> int:
    """How many flips that may be nothing came during the question. They are not on the pile yet."""
    return len(unsure_places(state.since)) - len(state.readings[0].rivals) if state.readings else 0


def in_question(state: TurnsState) -> tuple[Flip, int]:
    """The latest flip on which the readings' verdict hangs, and its depth in the pile."""
    place = unsure_places(state.since)[deciding(state.readings)[-1]]
    flips = [seen for seen in state.since[place:] if isinstance(seen, Flip)]
    return flips[0], len(flips) - flips_after_stop(state)


def ask(
    state: TurnsState, readings: Sequence[Reading], t: MatchTime, players: tuple[Seat, ...] = ()
) -> None:
    state.readings, table = tuple(readings), state.table
    flip, depth = in_question(state)
    under = table.pile[:-depth]
    if flip.rival != NO_CARD:
        topic = Topic.UNSURE_CARD
    elif flip.card and under[-1:] == (flip.card,) and under[-2:-1] != (flip.card,):
        topic = Topic.UNSURE_TWIN
    else:
        topic = Topic.UNSURE_FLIP
    table.ask(t, topic, players, depth)


def taker(reading: Reading) -> Seat | None:
    """Who has the pile in this reading."""
    table = reading.table
    piles = (call.player for call in table.calls if call.kind == Kind.PILE)
    return next(piles, table.won.player if table.won else None)


def implied(readings: Sequence[Reading], deed: Observation) -> Reading:
    """The reading that best fits what the players did in place of naming the card."""

    def misfit(reading: Reading) -> tuple[bool, ...]:
        table = reading.table
        contested = has_called(table, Kind.PILE, Kind.TIE, Kind.ASK)
        match deed:
            case Award():
                return taker(reading) != deed.player, not contested
            case Clear():
                return table.pile_size > 0, not contested
        return (has_called(table, Kind.PILE, Kind.WINNER),)

    return min(readings, key=misfit)


def as_implied(state: TurnsState, deed: Observation) -> list[Observation]:
    """The pile's history, with the doubts settled that the players' deed answers."""
    rivals = implied(state.readings, deed).rivals
    ends_pile = isinstance(deed, Award | Clear)
    answers = {
        n: rivals[n] for n in (range(len(rivals)) if ends_pile else deciding(state.readings))
    }
    # What may have been nothing, and came after "Stop!", was nothing.
    answers |= dict.fromkeys(range(len(rivals), len(rivals) + flips_after_stop(state)), True)
    return settled(state.since, answers)
