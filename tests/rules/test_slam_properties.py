"""Seeded games of Slam, whole ones and nonsense, against what must always hold.

SLAM_GAMES is how many are played for each number of players.
"""

import os
import random
from collections import Counter
from dataclasses import replace

import pytest

from notation import printed
from slam_players import HOUSE_RULES, RANKS, Game
from slapref.core import observations as seen
from slapref.core.calls import Kind, Topic
from slapref.core.clock import MS, SECOND
from slapref.notation.script import parse_script, script_lines
from slapref.notation.words import sentence
from slapref.rules.deal import replay
from slapref.rules.slam import engine
from slapref.rules.slam.description import SLAM
from slapref.rules.slam.table import DOUBTED_SLAM

GAMES = int(os.environ.get("SLAM_GAMES", "100"))
SEATS = (2, 3, 4)
CARDS = ["2C", "3D", "3H", "4S", "AS", "KH", "JOKER"]
GAPS = [0, 1, 2 * MS, 40 * MS, 100 * MS, 400 * MS, SECOND, 4 * SECOND]


@pytest.mark.parametrize("seats", SEATS)
def test_whole_games_are_ruled_as_the_players_rule_them(seats):
    """Every game is won, every count is right, and each illegal card and no other is called."""
    events = Counter()
    for seed in range(GAMES):
        try:
            events += Game(seats, seed).play()
        except AssertionError as error:
            error.add_note(f"in Game({seats}, {seed})")
            raise
    print(", ".join(f"{event} {count}" for event, count in events.items()))
    assert events[Kind.WINNER] == GAMES
    planted = (Kind.ILLEGAL, Kind.TIE, Kind.NO_STOCK, "tie won", "early slam", "short hand")
    assert all(events[event] for event in planted), events


def nonsense(seats, seed):
    rng = random.Random(f"{seats} {seed}")
    rules = [rule for rule in [*HOUSE_RULES, "limit_s=40", "race_s=0"] if rng.random() < 0.2]
    rules += ["heal=on"] * (seed % 3 == 2)
    hands = [rng.choice([0, 1, 1, 2, 2, 3, 16, 17]) for _ in range(seats - 1)]
    hands.insert(rng.randrange(seats), 17 * seats - sum(hands))
    header = [
        "game slam",
        f"players {' '.join('ABCD'[:seats])}",
        f"hands {' '.join(map(str, hands))}",
        f"set {' '.join(rules)}",
    ]
    deal = parse_script(header, "test").deal
    if rng.random() < 0.2:
        deal = replace(deal, head_starts=(150 * MS, *rng.choices([0, 400 * MS], k=seats - 1)))

    def seat():
        return rng.randrange(seats)

    def card():
        return rng.choice(CARDS)

    def perhaps(value):
        return value if rng.random() < 0.8 else None

    makers = {
        lambda t: seen.Spit(t, tuple(rng.choices([*CARDS, None, seen.NO_CARD], k=seats))): 10,
        lambda t: seen.Play(t, perhaps(seat()), seat(), perhaps(card()), rng.random() < 0.8): 35,
        lambda t: seen.Slap(t, seat(), rng.choice([None, seat()]), rng.random() < 0.1): 20,
        lambda t: seen.Award(t, seat(), perhaps(seat())): 2,
        lambda t: rng.choice([seen.TakeBack, seen.Clear, seen.Out, seen.Allow])(t, seat()): 12,
        lambda t: rng.choice([seen.Top, seen.MustPlay])(t, seat(), card()): 3,
        lambda t: seen.Named(t, card()): 3,
        lambda t: seen.Give(t, seat(), seat(), rng.randrange(20)): 2,
        lambda t: seen.Count(t, seat(), rng.randrange(40)): 1,
        lambda t: rng.choice([seen.Timeout, seen.Back])(t, seen.CAMERA): 1,
        lambda t: seen.Fault(t, rng.choice(list(seen.Trouble)), perhaps(seat())): 1,
        lambda t: rng.choice([seen.Dismiss, seen.Doubt, seen.Shout, seen.Wait])(t): 6,
        lambda t: rng.choice([seen.NotOut, seen.MaybeOut])(t): 3,
        lambda t: seen.Missed(t, seat(), seat(), card()): 2,
        seen.Stuck: 5,
        seen.Undo: 4,
        seen.Pause: 1,
        seen.Resume: 4,
        seen.End: 0.7,
    }
    t, observations = 0, []
    for make in rng.choices(list(makers), list(makers.values()), k=rng.randint(1, 70)):
        t += rng.choice(GAPS)
        observations.append(make(t))
    return deal, observations


def in_play(table):
    return sum(table.hands) + table.pile_size


@pytest.mark.parametrize("seats", SEATS)
def test_nonsense_loses_no_card(seats):
    for seed in range(GAMES):
        deal, observations = nonsense(seats, seed)
        state = engine.begin(deal)
        for observation in (each for each in observations if not isinstance(each, seen.Count)):
            state, _ = engine.step(state, observation)
            table = state.table
            assert in_play(table) == sum(deal.hands), seed
            assert min(table.layouts + table.stocks) >= 0, seed
            assert table.race or not table.is_slammed, seed
            assert table.race or table.question not in (Topic.SHOUT, Topic.TAKEN), seed


def next_moves(table):
    """What ordinary players would do, with A always first, and holding just the right card."""
    if table.race:
        answer = [(seen.Dismiss,)] * (table.question in DOUBTED_SLAM)
        return [*answer, (seen.Shout,), *((seen.Slap, seat) for seat in table.seats)]
    for pile in sorted(table.seats, key=lambda pile: -len(table.piles[pile].cards)):
        if fitting := next((rank for rank in RANKS if table.fits(rank, pile)), None):
            return [(seen.Play, 0, pile, fitting)]
    turned = tuple("7" if pile in table.turnable() else seen.NO_CARD for pile in table.seats)
    return [(seen.Stuck,), (seen.Spit, turned)]


@pytest.mark.parametrize("seats", SEATS)
def test_after_any_nonsense_the_game_can_be_played_out(seats):
    for seed in range(GAMES):
        deal, observations = nonsense(seats, seed)
        t = observations[-1].t
        state, _ = replay(deal, [*observations, seen.Resume(t)])
        if in_play(state.table) < 16 * seats:  # miscounted, so that there may be no stock at all
            state, _ = engine.step(state, seen.Count(t, 0, 16 * seats))
            state, _ = engine.step(state, seen.Resume(t))  # it may have been won in a pause
        for _ in range(1000):
            if state.table.over:
                break
            for kind, *details in [*next_moves(state.table), (seen.Wait,)]:
                t += SECOND
                state, _ = engine.step(state, kind(t, *details))
        assert state.table.over, seed


@pytest.mark.parametrize("seats", SEATS)
def test_a_script_holds_the_whole_game(seats):
    for seed in range(50):
        deal, observations = nonsense(seats, seed)
        script = parse_script(script_lines(deal, observations), "test")
        assert (script.deal, script.observations) == (deal, observations), seed


def test_a_step_leaves_the_old_state_alone():
    for seed in range(10):
        deal, observations = nonsense(3, seed)
        state = engine.begin(deal)
        for observation in observations:
            before = repr(state)
            after, _ = engine.step(state, observation)
            assert repr(state) == before, seed
            state = after


def test_the_ticking_of_the_clock_changes_no_call():
    for seed in range(60):
        deal, observations = nonsense(2 + seed % 3, seed)
        ticked = [each for o in observations for each in (seen.Wait(o.t), o)]
        (state, calls), (other, others) = (replay(deal, o) for o in (observations, ticked))
        assert printed(deal, calls, state.table) == printed(deal, others, other.table), seed


def test_nonsense_reaches_every_call_and_each_can_be_said():
    calls = [call for seed in range(300) for call in replay(*nonsense(3, seed))[1]]
    in_turns = {Kind.SLIP_SLAP, Kind.TOO_LATE, Kind.SLAP_OFF, Kind.OUT_OF_TURN, Kind.REMINDER}
    assert {call.kind for call in calls} == set(Kind) - in_turns - {Kind.FIRST}
    assert all(sentence(call, SLAM, "ABC") for call in calls if call.kind != Kind.MARGIN)
