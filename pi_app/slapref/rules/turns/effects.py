"""What each observation but a slap does to the table."""

from dataclasses import replace

from slapref.core import observations as seen
from slapref.core.observations import CAMERA, Observation
from slapref.rules.state import Rewind
from slapref.rules.turns import cards, corrections
from slapref.rules.turns.outcomes import settle
from slapref.rules.turns.table import Ignored, Question, TurnsTable

AFTER_THE_END = seen.Count | seen.Recount | seen.Give | seen.Overrule | Rewind
MATCHED = 2  # flips, for which a card can be part of a pattern


def apply(table: TurnsTable, observation: Observation) -> None:
    if table.over and not isinstance(observation, AFTER_THE_END):
        return
    t = observation.t
    match observation:
        case seen.Correction():
            corrections.correct(table, observation)
        case seen.Flip():
            cards.flip(table, observation)
        case seen.Clear():
            cards.pick_up(table, t)
        case seen.Award():
            cards.arbiter_awards(table, t, observation.player)
        case seen.Overrule():
            corrections.overrule(table, observation)
        case seen.Leftover() if table.pile and table.flipped_at is None:
            table.pile = (*table.pile[1:], observation.card)
        case seen.Shout() if table.race:
            table.race = replace(table.race, shouted=True)
        case seen.Timeout() | seen.Fault():
            table.blind |= isinstance(observation, seen.Timeout) and observation.source == CAMERA
            table.report(observation)
        case seen.Back() if observation.source == CAMERA:
            table.blind = False
        case Ignored():
            table.shaky = MATCHED
        case Question():
            table.ask(t, observation.topic, observation.players)
        case Rewind():
            t = observation.now
            rewind(table, observation)
    settle(table, t)


def rewind(table: TurnsTable, undone: Rewind) -> None:
    table.catch_up(undone)
    if table.over:  # so that its winner is called again
        table.reopen()
    elif undone.cleared:
        table.paused = False
        cards.pick_up(table, undone.now)
        table.paused = undone.paused
