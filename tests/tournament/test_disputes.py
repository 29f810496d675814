"""What the desk shows of a challenge, and what it orders a table to correct or to stop."""

import pytest

from hall import Hall
from slapref.core.errors import BadInputError
from slapref.protocol.messages import Challenge, Correction, Owed, Score
from slapref.rules.screen import Screen
from slapref.tournament import disputes

UNDO = Correction(challenge="c", number=1, words=("undo",))


def owed(made):
    screen = Screen([], [], [])
    return Owed(challenge="c", made=made, deck="d", players=(), pile=0, total=52, screen=screen)


def shown(hall):
    views = disputes.views(hall.desk.event, hall.desk.news, hall.desk.heard)
    return [(bool(view["owed"]), view["waiting"]) for view in views]


def challenged(hall):
    game = hall.due(1)[0]
    challenge = Challenge(id="c", game=game.id, match=game.match, player="P001", call="Snap!")
    hall.say(1, challenges=(challenge,))
    return challenge


def test_an_upheld_challenge_shows_until_its_table_plays_on():
    challenge = challenged(hall := Hall())
    assert shown(hall) == [(False, False)]
    hall.desk.rule(1, "c", True, "Seen")
    hall.tick()
    assert shown(hall) == [(False, True)]
    ruled = (challenge.model_copy(update={"ruling": hall.orders[1].rulings[0]}),)
    hall.say(1, challenges=ruled, owed=owed(0))
    for _ in range(2):  # a double click
        hall.desk.correct(1, UNDO)
    with pytest.raises(BadInputError, match="another correction came first"):
        hall.desk.correct(1, UNDO.model_copy(update={"words": ("end",)}))
    hall.restart()
    hall.say(1, challenges=ruled, owed=owed(0))
    assert (hall.orders[1].corrections, shown(hall)) == ((UNDO,), [(True, True)])
    hall.say(1, challenges=ruled, owed=owed(1))
    assert shown(hall) == [(True, False)]
    hall.say(1, challenges=ruled)
    assert (hall.orders[1].corrections, shown(hall)) == ((), [])


@pytest.mark.parametrize("table", [1, 2, 0, 999])
def test_no_correction_is_taken_unless_one_is_owed(table):
    challenged(hall := Hall())
    with pytest.raises(BadInputError, match="owed no correction"):
        hall.desk.correct(table, UNDO)


@pytest.mark.parametrize(
    ("act", "why"),
    [
        (lambda desk, game: desk.withdraw(game.players[0]), "withdrew"),
        (lambda desk, _: desk.decide(1, [1, 2], "Agreed"), "Match 1"),
        (lambda desk, _: desk.new_event(), "new event"),
    ],
)
def test_a_table_is_told_why_its_game_is_called_off(act, why):
    challenged(hall := Hall())
    game = hall.due(1)[0]
    hall.say(1, score=Score(game=game.id, phase="play"))
    assert not hall.orders[1].called_off
    act(hall.desk, game)
    assert game not in hall.due(1)
    assert why in hall.orders[1].called_off.why
    assert not shown(hall)
