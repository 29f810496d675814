"""Seeded random games, most of them nonsense, against what must always hold."""

import random
from dataclasses import replace

import pytest

from notation import printed
from slapref.core import observations as seen
from slapref.core.calls import Kind
from slapref.core.clock import MS, SECOND
from slapref.notation.script import parse_script, script_lines
from slapref.referee.order import PATIENCE
from slapref.referee.pad_map import pad_map, usual_pads
from slapref.referee.referee import MatchState, Referee
from slapref.rules.deal import replay
from slapref.rules.game import Deal
from slapref.rules.games import SLAMWICH
from slapref.rules.settings import Settings, with_house_rules
from slapref.rules.turns import engine

CARDS = ["egg", "egg", "jam", "ham", "cod", "thief", "muncher-1", "muncher-2", "muncher-3"]
RULES = [
    "slap_in=on", "shout=on", "tie=ask", "tie=slap-off", "muncher_match=any", "slip_turn=keep",
    "short_payer=pass", "munchers=off", "limit_s=20", "tie_ms=0", "tie_ms=200", "rest_ms=0",
    "lead_ms=0", "slap_on=ham/egg",
    "late_ms=0", "race_s=0",
]  # fmt: skip
GAPS = [0, 1, 2 * MS, 3 * MS, 40 * MS, 100 * MS, 250 * MS, 400 * MS, SECOND, SECOND, 4 * SECOND]
BATCHES = range(8)


def any_game(seed, sensors_only=False):
    rng = random.Random(seed)
    seats, healing = rng.randint(2, 6), Settings(heal=seed % 3 == 2 and not sensors_only)
    deal = Deal(
        SLAMWICH,
        tuple("ABCDEF"[:seats]),
        with_house_rules(healing, [rule for rule in RULES if rng.random() < 0.15]),
        tuple(rng.randint(0 if seat > 1 else 1, rng.choice([2, 6, 15])) for seat in range(seats)),
        () if sensors_only else tuple(rng.choices([*CARDS, None], k=rng.randint(0, 3))),
    )
    if not sensors_only and rng.random() < 0.2:
        deal = replace(deal, head_starts=(150 * MS, *rng.choices([0, 400 * MS], k=seats - 1)))
    makers = {
        lambda t: seen.Flip(t, rng.choice([*CARDS, None])): 30,
        lambda t: seen.Flip(t, rng.choice(CARDS), rng.randrange(seats)): 3 + 20 * healing.heal,
        lambda t: seen.Slap(t, rng.randrange(seats), echo=rng.random() < 0.1): 30,
        lambda t: seen.Named(t, rng.choice(CARDS)): 5,
        seen.Clear: 5,
    }
    if not sensors_only:
        makers |= {
            lambda t: seen.Award(t, rng.randrange(seats)): 2,
            lambda t: seen.Leftover(t, rng.choice([*CARDS, None])): 1,
            lambda t: seen.Timeout(t, seen.CAMERA): 1,
            lambda t: seen.Back(t, seen.CAMERA): 2,
            lambda t: seen.Fault(t, rng.choice(list(seen.Trouble)), rng.choice([0, None])): 1,
            lambda t: rng.choice([seen.Change, seen.Insert])(
                t, rng.randint(1, 5), rng.choice(CARDS)
            ): 3,
            lambda t: rng.choice([seen.Remove, seen.Penalty])(t, rng.randint(1, 5)): 2,
            lambda t: rng.choice([seen.Forgive, seen.Turn])(t, rng.randrange(seats)): 3,
            lambda t: seen.Give(t, rng.randrange(seats), rng.randrange(seats), rng.randrange(5)): 1,
            lambda t: rng.choice([seen.SitOut, seen.Leave])(t, rng.randrange(seats)): 1,
            seen.Dismiss: 2,
            seen.Pause: 1,
            seen.Resume: 5,
            seen.End: 0.1,
            seen.Undo: 4,
            seen.Shout: 3,
            seen.Wait: 2,
        }
    t, observations = 1, []
    for make in rng.choices(list(makers), list(makers.values()), k=rng.randint(0, 90)):
        t += rng.choice(GAPS) + sensors_only  # two sources never tell of the same nanosecond
        observations.append(make(t))
    if seed % 4 == 3:
        observations = [with_doubt(each, rng) for each in observations]
    return deal, observations


def with_doubt(observation, rng):
    if isinstance(observation, seen.Flip) and rng.random() < 0.25:
        return replace(observation, rival=rng.choice([seen.NO_CARD, rng.choice(CARDS)]))
    if isinstance(observation, seen.Penalty | seen.Insert) and rng.random() < 0.5:
        return seen.Confirm(observation.t, rng.randint(1, 2))
    return observation


def games(batch, count, **options):
    return (
        (seed, *any_game(seed, **options)) for seed in range(batch * count, (batch + 1) * count)
    )


@pytest.mark.parametrize("batch", BATCHES)
def test_cards_are_conserved_and_no_state_is_a_dead_end(batch):
    for seed, deal, observations in games(batch, 400):
        state, total = engine.begin(deal), sum(deal.hands) + len(deal.leftovers)
        for observation in observations:
            state, _ = engine.step(state, observation)
            table = state.table
            assert sum(table.hands) + table.pile_size == total, seed
            assert min(table.hands) >= 0, seed
            assert not any(table.hands[seat] for seat in table.out), seed
        state, _ = engine.step(state, seen.Resume(state.now))  # a Muncher waits out a pause
        table = engine.finish(state)[0].table
        assert table.over or table.question or table.hands[table.turn], seed


@pytest.mark.parametrize("batch", BATCHES)
def test_any_game_can_be_played_out_to_its_end(batch):
    for seed, deal, observations in games(batch, 100):
        start = observations[-1].t if observations else 0
        rest = [seen.Flip(start + 5 * SECOND * n, f"food-{n}") for n in range(1, 200)]
        deal = replace(deal, settings=replace(deal.settings, heal=False))  # or they would reopen it
        state, calls = replay(deal, [*observations, seen.Resume(start), *rest])
        assert state.table.over, seed
        assert [call.player for call in calls if call.kind == Kind.WINNER][-1] == state.table.winner


def test_the_random_games_reach_every_call():
    kinds = {c.kind for _, deal, played in games(0, 1200) for c in replay(deal, played)[1]}
    slams = {Kind.COUNT, Kind.ILLEGAL, Kind.TAKEN_BACK, Kind.MUST_PLAY, Kind.NO_STOCK, Kind.ROUND}
    assert kinds == set(Kind) - slams - {Kind.FIRST}


def test_a_step_leaves_the_old_state_alone(monkeypatch):
    monkeypatch.setattr(Deal, "__repr__", object.__repr__)  # it is frozen, and long to spell out
    for _, deal, observations in games(0, 100):
        state = engine.begin(deal)
        for observation in observations:
            before = repr(state)
            after, _ = engine.step(state, observation)
            assert repr(state) == before
            state = after


@pytest.mark.parametrize("batch", BATCHES)
def test_renumbering_the_seats_changes_only_the_numbers(batch):
    for seed, deal, observations in games(batch, 200):
        seats = len(deal.players)
        by = 1 + seed % (seats - 1)
        turned = replace(
            deal,
            players=deal.players[-by:] + deal.players[:-by],
            hands=deal.hands[-by:] + deal.hands[:-by],
            leader=by,
            head_starts=deal.head_starts[-by:] + deal.head_starts[:-by],
        )
        moved = [
            o if getattr(o, "player", None) is None else replace(o, player=(o.player + by) % seats)
            for o in observations
        ]
        moved = [replace(o, to=(o.to + by) % seats) if hasattr(o, "to") else o for o in moved]
        (state, calls), (other, others) = (
            replay(deal, observations),
            replay(turned, moved),
        )
        assert printed(deal, calls, state.table) == printed(turned, others, other.table), seed


@pytest.mark.parametrize("batch", BATCHES)
def test_a_script_holds_the_whole_game(batch):
    for seed, deal, observations in games(batch, 50):
        script = parse_script(script_lines(deal, observations), "test")
        assert (script.deal, script.observations) == (deal, observations), seed


def refereed(deal, observations, rng, longest_delay):
    """Each source delivers late, by a delay that changes from moment to moment."""
    journal, calls = [], []
    referee = Referee(MatchState.dealt(deal), pad_map(deal, usual_pads(deal)), None, False)
    untold = {
        seen.CAMERA: [o for o in observations if not isinstance(o, seen.Slap)],
        seen.PADS: [
            seen.Hit(o.t, o.player, o.echo) for o in observations if isinstance(o, seen.Slap)
        ],
    }
    told = dict.fromkeys(untold, 0)

    def keep(judged):
        journal.extend(judged.observations)
        calls.extend(judged.calls)

    now, end = 0, (observations[-1].t if observations else 0) + SECOND
    lag = dict.fromkeys(untold, 0)
    while now < end + longest_delay:
        now += rng.randint(1, 60 * MS)
        for source in rng.sample(list(untold), 2):
            lag[source] = rng.choice([0, *[lag[source]] * 8, rng.randint(0, longest_delay)])
            complete = told[source] = max(now - lag[source], told[source])
            referee.receive(source, [o for o in untold[source] if o.t < complete], complete)
            untold[source] = [o for o in untold[source] if o.t >= complete]
        keep(referee.advance(now))
    assert not any(untold.values())
    keep(referee.close(now))
    return referee.state.rules.table, calls, journal


@pytest.mark.parametrize("batch", BATCHES)
def test_below_the_time_out_delivery_changes_no_call(batch):
    for seed, deal, observations in games(batch, 20, sensors_only=True):
        deal = replace(deal, settings=replace(deal.settings, shout=False, tie_window=3 * MS))
        table, calls, journal = refereed(
            deal, observations, random.Random(seed), PATIENCE - 101 * MS
        )
        assert [o for o in journal if not isinstance(o, seen.Wait)] == observations, seed
        state, prompt = replay(deal, journal)
        assert (calls, table.hands) == (prompt, state.table.hands), seed


@pytest.mark.parametrize("batch", BATCHES)
def test_past_the_time_out_the_journal_still_gives_the_same_calls(batch):
    timeouts = 0
    for seed, deal, observations in games(batch, 20, sensors_only=True):
        table, calls, journal = refereed(deal, observations, random.Random(seed), 3 * SECOND)
        script = parse_script(script_lines(deal, journal), "test")
        state, again = replay(script.deal, script.observations)
        assert (calls, table.hands) == (again, state.table.hands), seed
        timeouts += sum(isinstance(o, seen.Timeout) for o in journal)
    assert timeouts
