"""Whatever the arbiter does, in whatever order, the event stays sound and can be finished."""

import random
from contextlib import suppress

import pytest

from hall import Hall
from slapref.core.errors import BadInputError
from slapref.protocol.desk_setup import Player
from slapref.tournament import spreadsheet, views
from slapref.tournament.desk import Desk


def meddle(hall, chance):
    desk, table = hall.desk, chance.randint(1, 3)
    match, name = chance.choice(desk.event.matches), chance.choice(desk.event.players).name
    game, replay = chance.choice(match.games or [match]), chance.random() < 0.5

    def places(of):
        return [chance.randint(1, 2) for _ in of.players]

    acts = [
        lambda: hall.due(table) and hall.begin(table),
        lambda: match.games and desk.enter(game.id, places(game), "why", replay),
        lambda: desk.decide(match.number, places(match), "why", replay),
        lambda: desk.play_again(match.number, "why", replay),
        lambda: desk.move(match.number, table),
        lambda: desk.withdraw(name),
        lambda: desk.bring_back(name),
        lambda: desk.add_players([Player(f"Late {chance.randrange(3)}")]),
        *[lambda: hall.due(table) and hall.play(table, lambda _: chance.randrange(3))] * 4,
    ]
    with suppress(BadInputError):
        chance.choice(acts)()


@pytest.mark.parametrize("system", ["swiss", "knockout", "round-robin"])
@pytest.mark.parametrize("seed", range(6))
def test_a_muddled_event(system, seed):
    chance = random.Random(seed)
    seats = 2 + seed % 3
    plan = {"system": system, "seats": seats, "games": 1 + seed % 2, "advance": seats // 2}
    hall = Hall(chance.randint(5, 9), boxes=3, **plan)
    for _ in range(60):
        meddle(hall, chance)
        playing = [match for match in hall.desk.event.matches if match.table and match.is_open]
        seated = [player for match in playing for player in match.players]
        assert len(seated) == len(set(seated))
        assert len(views.scores(hall.desk)) == len(playing)
    assert hall.play_out()["champions"]
    assert Desk().event == hall.desk.event
    assert b"match" in spreadsheet.results_csv(hall.desk.event)
