"""Whatever the arbiter does, in any order, the event stays sound, and can be undone or finished."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest

from hall import Hall
from slapref.core.errors import BadInputError
from slapref.tournament import spreadsheet, views
from slapref.tournament.desk import Desk

SYSTEMS = ["swiss", "knockout", "round-robin"]


def begun(system, seed, chance):
    seats = 2 + seed % 3
    plan = {"system": system, "seats": seats, "games": 1 + seed % 2, "advance": seats // 2}
    plan |= {"cut": chance.choice([0, 4]), "groups": chance.choice([1, 2]), "third_place": True}
    hall = Hall(chance.randint(8, 11), boxes=3, start=False, rounds=chance.choice([0, 2]), **plan)
    for player in hall.desk.event.players[:4] if seed % 4 > 1 else ():
        hall.desk.set_player(player.name, "Juniors")
    hall.desk.set_tables(paper=chance.choice([[], [4]]))
    hall.desk.start()
    return hall


def arbiters_acts(hall, chance):
    desk, table, event = hall.desk, chance.randint(1, 4), hall.desk.event
    match, (player, other) = chance.choice(event.matches), chance.sample(event.players, 2)
    game, replay = chance.choice(match.games or [match]), chance.random() < 0.5
    plan = replace(event.plan, rounds=chance.randint(1, 4), cut=chance.choice([0, 2, 4]))

    def places(of):
        return [chance.randint(1, 2) for _ in of.players]

    return [
        lambda: match.games and desk.enter(game.id, places(game), "why", replay),
        lambda: desk.decide(match.number, places(match), "why", replay),
        lambda: desk.play_again(match.number, "why", replay),
        lambda: desk.absent(match.number, event.names(match.players[: chance.randint(1, 2)])),
        lambda: desk.move(match.number, table),
        lambda: desk.swap_tables(table, chance.randint(1, 4)),
        lambda: desk.swap_players(player.name, other.name),
        lambda: desk.withdraw(player.name),
        lambda: desk.bring_back(player.name),
        lambda: desk.skip_round(player.name),
        lambda: desk.add_names([f"Late {chance.randrange(3)}"], player.division),
        lambda: desk.pair_again(player.division),
        lambda: desk.set_plan(replace(plan, third_place=replay)),
        hall.settle_ties,
    ]


def tables_acts(hall, chance):
    table = chance.randint(1, 3)
    return [
        lambda: hall.due(table) and hall.begin(table),
        *[lambda: hall.due(table) and hall.play(table, lambda _: chance.randrange(3))] * 7,
    ]


def attempt(acts, chance):
    with suppress(BadInputError):
        chance.choice(acts)()


def but_for_ids(event):
    """Leave out the ids of games to come, which change whenever a match leaves its table."""
    matches = tuple(
        replace(m, games=tuple(g if g.places else replace(g, id="") for g in m.games))
        for m in event.matches
    )
    return replace(event, matches=matches, called_off=())


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("seed", range(8))
def test_a_muddled_event(system, seed):
    chance = random.Random(seed)
    hall = begun(system, seed, chance)
    hall.desk.steps.clear()
    for _ in range(80):
        undo = [hall.desk.undo] * 3
        attempt(arbiters_acts(hall, chance) + tables_acts(hall, chance) + undo, chance)
        playing = [match for match in hall.desk.event.matches if match.table and match.is_open]
        seated = [player for match in playing for player in match.players]
        assert len(seated) == len(set(seated))
        assert len(views.scores(hall.desk)) == len(playing)
    assert "this table was not given that game" not in hall.fates
    hall.desk.set_tables()
    while not hall.decide_all()["over"]:
        hall.settle_ties()
    assert Desk().event == hall.desk.event
    assert b"match" in spreadsheet.results_csv(hall.desk.event)


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("seed", range(12))
def test_undo_restores_the_event(system, seed):
    chance = random.Random(seed)
    hall, undone = begun(system, seed, chance), 0
    for _ in range(25):
        attempt(arbiters_acts(hall, chance) + tables_acts(hall, chance) * 2, chance)
        hall.desk.steps.clear()
        states = {}
        for _ in range(4):
            states[len(hall.desk.steps)] = (but_for_ids(hall.desk.event), hall.fates)
            attempt(arbiters_acts(hall, chance), chance)
        while hall.desk.steps:
            hall.desk.undo()
            undone += 1
            assert (but_for_ids(hall.desk.event), hall.fates) == states[len(hall.desk.steps)]
    assert undone > 10
    assert Desk().event == hall.desk.event
