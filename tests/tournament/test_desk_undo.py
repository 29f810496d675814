"""Undo, and what the log and the records say of the arbiter's changes."""

import pytest

from hall import Hall, refused
from slapref.tournament import views
from slapref.tournament.desk import Desk


def on_paper(players=4, **plan):
    hall = Hall(players, boxes=0, start=False, **plan)
    hall.desk.set_tables(paper=[1, 2])
    hall.desk.start()
    return hall


def slip(hall, number, places=(1, 2)):
    hall.desk.enter(hall.match(number)["games"][0]["id"], places, "From the slip")


def test_a_wrong_slip_is_undone_with_the_round_that_it_set_off():
    hall = on_paper()
    slip(hall, 1)
    before = hall.view
    slip(hall, 2)
    what = "Match 2 (Round 1, game 1 of 1) entered by hand as P002 1, P004 2"
    assert (hall.view["round"], views.arbiters_view(hall.desk, {})["undo"]) == (2, what)
    with refused("last action is now"):
        hall.desk.undo("P001 withdrew")
    hall.desk.undo(what)
    assert hall.view == before
    assert hall.notes("ruling") == [f"Undone: {what}"]
    assert Desk().event == hall.desk.event


def test_undo_keeps_what_other_tables_have_done_and_drops_the_round_that_they_set_off():
    hall = Hall()
    game = hall.due(1)[0]
    hall.desk.withdraw("P001")
    assert hall.desk.event.why_called_off(game.id) == "P001 withdrew"
    hall.play(2)
    assert hall.view["round"] == 2
    hall.desk.undo()
    assert (hall.due(1), hall.match(2)["places"], hall.view["rounds"]) == (
        (game,),
        (1, 2),
        ["Round 1"],
    )
    assert hall.play_out()["champions"] == ["P001"]


@pytest.mark.parametrize("system", ["swiss", "knockout"])
def test_undo_is_refused_once_play_has_begun_in_the_round_that_it_set_off(system):
    hall = Hall(system=system)
    hall.desk.decide(1, [2, 1], "Conceded")
    hall.play(2)
    hall.begin(1)
    before = hall.view
    with refused("begun in match 3"):
        hall.desk.undo()
    assert hall.view == before


def test_the_clock_begins_play_at_tables_with_no_box():
    hall = on_paper()
    slip(hall, 1)
    slip(hall, 2)
    hall.desk.set_clock(600, True)
    with refused("begun in match 3"):
        hall.desk.undo()
    hall.desk.set_clock(0, False)
    hall.desk.undo()
    assert hall.view["round"] == 1


def test_an_action_is_no_longer_offered_once_play_has_overtaken_it():
    hall = Hall()
    assert hall.desk.to_undo == "The event started"
    hall.begin(1)
    assert hall.desk.to_undo == ""


@pytest.mark.parametrize("begun", [False, True])
def test_a_reopened_match_gets_its_table_back_unless_others_have_begun_there(begun):
    hall = Hall(boxes=1)
    hall.desk.withdraw("P001")
    if begun:
        hall.begin(1)
    hall.desk.undo()
    assert [match["table"] for match in hall.view["matches"]] == ([0, 1] if begun else [1, 0])
    assert (hall.play_out()["champions"], hall.fates) == (["P001"], [])


def test_a_game_whose_result_came_while_it_was_called_off_is_played_under_a_new_id():
    hall = Hall()
    game = hall.due(1)[0]
    hall.desk.withdraw("P001")
    hall.say(1, results=(hall.result(game),))
    hall.desk.undo()
    assert hall.play(1).game != game.id
    assert hall.match(1)["places"] == (1, 2)


def test_undo_goes_back_past_the_start_but_not_into_another_event():
    hall = Hall(start=False)
    hall.desk.check_in(["P001", "P002"])
    before = hall.view
    hall.desk.start()
    hall.desk.undo()
    assert hall.view == before
    hall.desk.new_event()
    with refused("nothing to undo"):
        hall.desk.undo()


def test_saving_twice_is_one_routine_entry():
    hall = on_paper()
    for _ in range(2):
        slip(hall, 1)
        hall.desk.decide(2, [1, 2], "From the slip")
    assert (len(hall.notes("routine")), hall.notes("ruling")) == (3, [])
    slip(hall, 1, (2, 1))
    assert "in place of 1, 2" in hall.notes("ruling")[0]


def test_records_say_what_was_overruled_and_voided_until_that_is_undone():
    hall = Hall(system="knockout")
    semi = hall.play(1)
    hall.play_out()
    hall.desk.enter(semi.game, [2, 1], "Wrong seats", replay=True)
    assert hall.fates == ["a ruling voided it", "the arbiter overruled it"]
    assert hall.notes("ruling")[0].endswith("Wrong seats. That voids match 3")
    hall.desk.undo()
    assert (hall.fates, hall.view["champions"]) == ([], ["P001"])


def test_a_player_is_renamed_at_a_table_and_after_the_end():
    hall = Hall(2)
    game = hall.due(1)[0]
    hall.desk.rename("P001", "Ana")
    assert (hall.due(1)[0].id, hall.due(1)[0].players) == (game.id, ("Ana", "P002"))
    hall.play_out()
    hall.desk.rename("Ana", "Anna")
    assert hall.view["champions"] == ["Anna"]
