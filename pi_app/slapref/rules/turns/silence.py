"""With `heal=on`, what a long silence says: that a player has no card, or who has the pile.

The referee first asks, and takes a second silence for the answer.
"""

from slapref.core.calls import Call, Healed, Kind, Topic
from slapref.core.clock import NEVER, SECOND, MatchTime
from slapref.core.observations import Dismiss, Fault, Give, Observation, Recount, Seat, Shout
from slapref.rules.state import Step
from slapref.rules.turns.healing import Healing, History
from slapref.rules.turns.table import Question, TurnsState, TurnsTable

PATIENCE = 12 * SECOND
FEW, MOST = 2, 10  # cards by which a count may be too high: in any game, and after many slips


class Silence(Observation):
    """Nothing has happened for a while. It follows from the times, so it is not stored."""


def due(state: TurnsState) -> int:
    return state.stirred_at + PATIENCE if state.table.deal.settings.heal else NEVER


def needed(state: TurnsState) -> int:
    """When a silence would make a call."""
    table = state.table
    says_something = table.lifted or table.question or in_doubt(state) is not None
    return min(NEVER, due(state)) if says_something and is_listening(table) else NEVER


def follow(state: TurnsState, step: Step, calls: list[Call]) -> None:
    """Start the wait again after an observation, unless there is no more to learn by waiting."""
    judged = step.observation
    answered = isinstance(judged, Dismiss) and step.before.table.question == Topic.HAS_CARD
    spoke = any(call.kind in (Kind.ASK, Kind.HEAL) for call in calls)
    noticed = any(call.kind in (Kind.ASK, Kind.HEAL, Kind.REMINDER) for call in calls)
    if isinstance(judged, Recount):
        state.slips_noticed = 0
    elif noticed and not isinstance(judged, Silence):
        state.slips_noticed += 1
    if answered or (isinstance(judged, Silence) and not spoke):
        state.stirred_at = NEVER
    elif not isinstance(judged, Shout | Fault):
        state.stirred_at = judged.t


def is_listening(table: TurnsTable) -> bool:
    unanswered = table.question not in (None, Topic.TAKEN, Topic.HAS_CARD)
    return not (table.over or table.paused or table.blind or unanswered)


def in_doubt(state: TurnsState) -> Seat | None:
    """The player whose empty hand would explain why nobody flips."""
    table = state.table
    holders = sorted(filter(table.can_flip, table.seats), key=table.hands.__getitem__)
    if len(holders) == 2 and FEW < table.hands[holders[0]] <= min(MOST, FEW + state.slips_noticed):
        return holders[0]  # the game may be over
    if table.can_flip(table.turn) and table.hands[table.turn] <= FEW:
        return table.turn
    others = [seat for seat in table.seats_from(table.turn)[1:] if table.can_flip(seat)]
    return others[0] if others and all(table.hands[seat] <= FEW for seat in others) else None


def healing_for(state: TurnsState, t: MatchTime) -> tuple[Healing | None, Question | None]:
    """What to put right after a silence, or else what to ask."""
    table, history = state.table, History(state)
    if not is_listening(table):
        return None, None
    if table.question == Topic.HAS_CARD and table.asked:
        (player,) = table.asked.players
        gift = Give(t, player, table.largest_hand(but=player), table.hands[player])
        return history.healing(Healed.NO_CARD, player, [*history.since, gift]), None
    if table.question == Topic.TAKEN and (taker := history.likeliest_taker()) is not None:
        return history.taken_by(taker, t), None
    if table.lifted and not table.question:
        return None, Question(t, Topic.TAKEN)
    doubted = in_doubt(state)
    return None, None if doubted is None else Question(t, Topic.HAS_CARD, (doubted,))
