"""Properties of whole events with random results, and pairing against brute force."""

import random
from collections import Counter
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hall import names
from slapref.protocol.desk_setup import Plan, Player
from slapref.tournament import bracket, entries, pairing, planning, rounds, rulings
from slapref.tournament.event import Event
from slapref.tournament.scoring import ranked
from slapref.tournament.standings import standings


def begun(players, **plan):
    event = Event("e", "", (), Plan(**plan), tuple(map(Player, names(players))), hold=True)
    return rounds.moved_on(planning.started(event))


def played(event, chance):
    """Play every open match, with random results that include draws."""
    for number in [match.number for match in event.matches if match.is_open]:
        while due := [game for game in event.match(number).games if not game.places]:
            places = ranked([chance.randrange(5) for _ in due[0].players])
            event = rulings.with_game_result(event, due[0].id, places, "test")
    return rounds.moved_on(event)


def tables_of(event, number):
    return [match.players for match in event.matches if match.round == number]


def seatings(players, sizes):
    if not players:
        yield []
    for size in set(sizes):
        left = list(sizes)
        left.remove(size)
        for others in combinations(players[1:], size - 1):
            for rest in seatings([p for p in players[1:] if p not in others], left):
                yield [(players[0], *others), *rest]


def rematches(tables, met):
    return sum(met[pair] for table in tables for pair in combinations(sorted(table), 2))


@settings(max_examples=40)
@given(st.integers(2, 11), st.integers(2, 6), st.integers(0, 999))
def test_swiss_has_as_few_rematches_as_brute_force_finds(players, seats, seed):
    event, chance = begun(players, seats=seats, rounds=7), random.Random(seed)
    while not (event := played(event, chance)).over:
        before = [match.players for match in event.matches]
        met, byes = pairing.meetings(before), Counter(t[0] for t in before if len(t) == 1)
        fewest = min(byes[player] for player in range(players))
        fair = (
            seating
            for seating in seatings(list(range(players)), pairing.sizes(players, seats))
            if all(len(table) > 1 or byes[table[0]] == fewest for table in seating)
        )
        event = rounds.with_next_round(event, "")
        ours = rematches(tables_of(event, event.last_round), met)
        assert ours == 0 or ours == min(rematches(seating, met) for seating in fair)
    assert event.last_round == 7


def has_schedule(players, unmet, count):
    """Whether some `count` rounds have no rematch, by trying every pairing."""

    def pairings(left):
        if not left:
            yield frozenset()
        for other in left[1:]:
            if (pair := (left[0], other)) in unmet:
                yield from (rest | {pair} for rest in pairings([p for p in left[1:] if p != other]))

    def some(options, count):
        return not count or any(
            some([other for other in options[index + 1 :] if other.isdisjoint(first)], count - 1)
            for index, first in enumerate(options)
        )

    return some(list(pairings(players)), count)


@settings(max_examples=60)
@given(st.integers(2, 12), st.integers(0, 4), st.integers(0, 999))
def test_a_swiss_has_no_rematch_where_a_schedule_avoids_it(players, spare, seed):
    count = max(1, players - 1 + players % 2 - spare)  # a round robin shows that there is one
    event, met = robin(begun(players, rounds=count), seed)
    assert (event.last_round, max(met.values())) == (count, 1)
    assert max(row.byes for row in standings(event, event.division(""))) <= 1


@settings(max_examples=40)
@given(st.sampled_from([6, 8, 10]), st.integers(1, 4), st.integers(2, 4), st.integers(0, 999))
def test_after_withdrawals_a_rematch_comes_only_if_no_schedule_avoids_it(players, done, left, seed):
    event, chance = begun(players, rounds=done + left), random.Random(seed)
    for _ in range(done - 1):
        event = rounds.with_next_round(played(event, chance), "")
    event = played(event, chance)
    for name in chance.sample(names(players), 2):
        event = entries.withdrawn(event, name)
    present = [number for number, player in enumerate(event.players) if not player.withdrawn]
    met = pairing.meetings([match.players for match in event.matches])
    avoidable = has_schedule(present, set(combinations(present, 2)) - set(met), left)
    _, met = robin(event, seed)
    assert (max(met.values()) == 1) == avoidable


@settings(max_examples=25)
@given(st.integers(4, 45), st.integers(2, 6), st.integers(0, 999))
def test_all_are_seated_once_a_round_as_players_come_and_go(players, seats, seed):
    event, chance = begun(players, seats=seats, rounds=4), random.Random(seed)
    while not (event := played(event, chance)).over:
        event = entries.withdrawn(event, chance.choice(event.players).name)
        for late in range(chance.randrange(1, 3)):
            event = entries.entered(event, Player(f"Late {event.last_round}{late}"))
        event = rounds.with_next_round(event, "")
        tables = tables_of(event, event.last_round)
        present = [number for number, player in enumerate(event.players) if not player.withdrawn]
        assert sorted(player for table in tables for player in table) == present
        lengths = [len(table) for table in tables]
        assert max(lengths) <= seats
        assert max(lengths) - min(lengths) <= 1
        assert lengths.count(1) == (seats == 2 and len(present) % 2)
    assert event.last_round == 4


@settings(max_examples=15)
@given(st.sampled_from([3, 5, 7, 9]), st.integers(0, 999))
def test_nobody_has_a_second_bye_before_all_have_had_one(players, seed):
    event, chance = begun(players, rounds=2 * players), random.Random(seed)
    while not (event := played(event, chance)).over:
        event = rounds.with_next_round(event, "")
        byes = [row.byes for row in standings(event, event.division(""))]
        assert max(byes) - min(byes) <= 1
    assert {row.byes for row in standings(event, event.division(""))} == {2}


@pytest.mark.parametrize("seats", range(2, 7))
def test_two_hundred_players_never_meet_twice_in_a_usual_swiss(seats):
    event, chance = begun(200, seats=seats), random.Random(seats)
    while not (event := played(event, chance)).over:
        event = rounds.with_next_round(event, "")
    assert event.last_round == 8
    assert max(pairing.meetings([match.players for match in event.matches]).values()) == 1


def test_swiss_opens_top_half_against_bottom_half_with_the_bye_for_the_last_seed():
    assert tables_of(begun(9), 1) == [(0, 4), (1, 5), (2, 6), (3, 7), (8,)]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_equal_scores_sit_together(seats):
    scores = {player: player % 3 for player in range(3 * seats)}
    tables = pairing.swiss(scores, Counter(), {}, seats)
    assert [{scores[player] for player in table} for table in tables] == [{2}, {1}, {0}]


def robin(event, seed=1):
    chance = random.Random(seed)
    while not (event := played(event, chance)).over:
        event = rounds.with_next_round(event, "")
    return event, pairing.meetings([match.players for match in event.matches])


@pytest.mark.parametrize(
    ("players", "seats", "least"),
    [(2, 2, 1), (7, 2, 7), (8, 2, 7), (21, 2, 21), (9, 3, 4), (16, 4, 5), (25, 5, 6), (5, 6, 1)],
)
def test_a_round_robin_has_all_meet_once_in_the_fewest_rounds(players, seats, least):
    event, met = robin(begun(players, seats=seats, system="round-robin"))
    assert met == Counter(combinations(range(players), 2))
    assert event.last_round == least


@pytest.mark.parametrize(("players", "seats"), [(8, 3), (10, 4), (13, 6), (7, 2), (8, 2)])
def test_a_round_robin_with_a_late_entry_goes_on_until_all_have_met(players, seats):
    event = entries.entered(begun(players, seats=seats, system="round-robin"), Player("Late"))
    event, met = robin(event)
    assert set(met) == set(combinations(range(players + 1), 2))
    assert event.last_round <= players + 2
    for number in range(2, event.last_round + 1):
        assert sorted(sum(tables_of(event, number), ())) == list(range(players + 1))


@settings(max_examples=60)
@given(st.integers(2, 70), st.integers(2, 6), st.integers(1, 3), st.integers(0, 999))
def test_a_knockout_ends_with_one_champion_and_only_winners_go_on(players, seats, advance, seed):
    advance, chance = min(advance, seats // 2), random.Random(seed)
    event = begun(players, seats=seats, advance=advance, system="knockout")
    for _ in range(event.last_round):
        event = played(event, chance)
    assert event.over
    still_in = list(range(players))
    for number in range(1, event.last_round + 1):
        assert sorted(sum(tables_of(event, number), ())) == sorted(still_in)
        matches = [match for match in event.matches if match.round == number]
        assert all(len(match.players) <= seats for match in matches)
        still_in = [player for match in matches for player in match.order[:advance]]
    assert [
        row.player for row in standings(event, event.division("")) if row.rank == 1
    ] == still_in[:1]


def test_the_top_seeds_get_the_byes_and_are_kept_apart():
    assert bracket.first_round(6, 2) == [[0], [3, 4], [1], [2, 5]]
    assert bracket.first_round(7, 4) == [[0, 3, 4], [1, 2, 5, 6]]
    semis = begun(16, seats=4, advance=2, system="knockout").matches[4:6]
    assert semis[0].feeds == ((1, 0), (2, 0), (3, 1), (4, 1))


def test_seeds_come_before_ratings_and_ratings_before_the_rest():
    players = (Player("d"), Player("c", rating=900), Player("b", rating=1500), Player("a", seed=1))
    event = planning.started(replace(Event("e", "", ()), players=players))
    assert event.names([0, 1, 2, 3]) == ("a", "b", "c", "d")
