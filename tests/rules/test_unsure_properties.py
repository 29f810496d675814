"""Seeded games with unsure flips, against the scripts that have none."""

import random
from dataclasses import replace
from itertools import count, product, takewhile

import pytest

from slapref.core import observations as seen
from slapref.core.calls import Kind
from slapref.core.clock import MS, SECOND
from slapref.notation.script import parse_correction
from slapref.notation.words import state_fields
from slapref.rules.deal import replay
from slapref.rules.game import Deal
from slapref.rules.games import RATSCREW, SLAMWICH
from slapref.rules.settings import Settings, with_house_rules
from slapref.rules.turns import doubts, engine

CARDS = {
    SLAMWICH: ["egg", "egg", "jam", "ham", "cod", "fig", "thief", "muncher-1", "muncher-2"],
    RATSCREW: ["2H", "2S", "3H", "4H", "5H", "6H", "7H", "8H", "JS", "QS"],
}
RULES = ["top_bottom=on", "runs=on", "tens=on", "slap_in=on", "slip_turn=keep", "short_payer=pass"]
GAPS = [2 * MS, 50 * MS, 200 * MS, 400 * MS, 400 * MS, SECOND, SECOND, 4 * SECOND]
QUICKEST = 150 * MS  # from one flip to the next
GRAVE = (Kind.SLIP_SLAP, Kind.OUT, Kind.WINNER, Kind.PILE)
SEEDS = 200


def unsure_game(rng, length, most_unsure):
    game, seats = rng.choice(list(CARDS)), rng.randint(2, 4)
    settings = with_house_rules(Settings(), [rule for rule in RULES if rng.random() < 0.2])
    hands = tuple(rng.choice([2, 4, 20, 20]) for _ in range(seats))
    t, flipped, observations = 0, 0, []
    for _ in range(length):
        t += rng.choice(GAPS)
        if rng.random() < 0.25:
            observations.append(seen.Slap(t, rng.randrange(seats)))
            continue
        t = flipped = max(t, flipped + QUICKEST)
        rival = None
        if most_unsure and rng.random() < 0.3:
            rival = rng.choice([seen.NO_CARD, rng.choice(CARDS[game])])
            most_unsure -= 1
        player = rng.randrange(seats) if rng.random() < 0.05 else None
        observations.append(seen.Flip(t, rng.choice(CARDS[game]), player, rival=rival))
    return Deal(game, tuple("ABCD"[:seats]), settings, hands), observations


def unsure(observations):
    return [each for each in observations if getattr(each, "rival", None)]


def clean(observations, wrong):
    """The script with no doubt in it, in which the `wrong` flips are their rivals."""
    script = []
    for each in observations:
        if each in wrong and each.rival != seen.NO_CARD:
            script.append(replace(each, card=each.rival, rival=None))
        elif each not in wrong:
            script.append(replace(each, rival=None) if isinstance(each, seen.Flip) else each)
    return script


def grave_calls(calls, first_doubt):
    """The calls that matter, up to the end of the pile that holds the first doubt."""
    found, grave = [], [call for call in calls if call.kind in GRAVE]
    for call in sorted(grave, key=lambda call: (call.t, GRAVE.index(call.kind))):
        found.append((call.kind, call.player))
        if call.kind == Kind.PILE and call.t >= first_doubt - SECOND:  # it may be on its way
            break
    return found


@pytest.mark.parametrize("most_unsure", [2, 5])
def test_no_call_is_made_that_any_reading_contradicts(most_unsure):
    questions = agreed = 0
    for seed in range(SEEDS // most_unsure):
        deal, observations = unsure_game(random.Random(seed), 6 + 2 * most_unsure, most_unsure)
        flips, calls = unsure(observations), replay(deal, observations)[1]
        if not flips:
            continue
        unasked = list(takewhile(lambda call: not call.depth, calls))
        made = grave_calls(unasked, flips[0].t)
        for rivals in product([False, True], repeat=len(flips)):
            wrong = [flip for flip, rival in zip(flips, rivals, strict=True) if rival]
            right = grave_calls(replay(deal, clean(observations, wrong))[1], flips[0].t)
            assert made == (right if unasked == calls else right[: len(made)]), seed
        questions += unasked != calls
        agreed += bool(made) and unasked == calls
    assert questions
    assert agreed


def true_answer(flip, depth, wrong):
    if flip not in wrong:
        return ("confirm", str(depth))
    return (
        ("remove", str(depth)) if flip.rival == seen.NO_CARD else ("change", str(depth), flip.rival)
    )


def test_once_every_doubt_is_answered_the_game_is_that_of_the_clean_script():
    compared = 0
    for seed in range(SEEDS):
        rng = random.Random(seed)
        deal, observations = unsure_game(rng, 20, 6)
        wrong = [flip for flip in unsure(observations) if rng.random() < 0.5]
        state, truth, answered = engine.begin(deal), engine.begin(deal), []
        for place, observation in enumerate(observations[:-1]):
            now = observations[place + 1].t - 1
            asked = [state.table.asked] if state.table.asks_about_flip else []
            for each in (observation, seen.Wait(now)):
                state, calls = engine.step(state, each)
                asked += [call for call in calls if call.depth]
            for each in clean([observation, seen.Wait(now)], wrong):
                truth, _ = engine.step(truth, each)
            if asked and not (asked == [state.table.asked] and state.table.question):
                break  # play went on before anyone could answer
            if state.queue:
                continue
            while state.readings and (state.table.asks_about_flip or rng.random() < 0.3):
                flips = [each for each in reversed(state.since) if isinstance(each, seen.Flip)]
                flips = flips[doubts.flips_after_stop(state) :]
                depth = next(n for n in count(1) if flips[n - 1].rival)
                if state.table.asks_about_flip:
                    depth = state.table.asked.depth
                assert flips[depth - 1] not in answered, seed
                words = true_answer(flips[depth - 1], depth, wrong)
                state, _ = engine.step(state, parse_correction(words, deal).at(now))
                answered.append(flips[depth - 1])
            unanswered = [each for each in wrong if each.t <= now and each not in answered]
            if any(each not in state.since or not state.readings for each in unanswered):
                break  # its pile was won with no need to ask
            if answered and not unanswered and not truth.queue:
                assert state_fields(state.table) == state_fields(truth.table), seed
                compared += 1
    assert compared > SEEDS
